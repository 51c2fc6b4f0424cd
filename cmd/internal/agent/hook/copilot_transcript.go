package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"time"
)

// copilotLastMessage looks in the transcript, as a stop has no message. Copilot
// writes it a moment late, so this waits up to a second for the stop's own entry.
// Without a message the stop is still reported.
func copilotLastMessage(transcript string, timestamp json.RawMessage) string {
	for deadline := time.Now().Add(time.Second); ; time.Sleep(25 * time.Millisecond) {
		message, current, err := readCopilotTranscript(transcript, string(timestamp))
		if current || err != nil || time.Now().After(deadline) {
			return message
		}
	}
}

// readCopilotTranscript returns the last message in the transcript's end, and
// whether the stop with this timestamp is there yet.
func readCopilotTranscript(path, timestamp string) (message string, current bool, err error) {
	const tail = 1 << 20
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // to open a pipe would block
		return "", false, errors.New("there is no transcript")
	}
	file, err := os.Open(path)
	if err != nil {
		return "", false, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-tail), tail))
	for line := range bytes.Lines(content) {
		var entry struct {
			Type string
			Data struct {
				Content, HookType string
				Input             struct{ Timestamp json.RawMessage }
			}
		}
		switch {
		case json.Unmarshal(line, &entry) != nil:
		case entry.Type == "assistant.message":
			message = entry.Data.Content
		case entry.Data.HookType == "agentStop" && string(entry.Data.Input.Timestamp) == timestamp:
			return message, true, nil
		}
	}
	return message, false, err
}
