package toolcall

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/policy"
	"github.com/handoff/handoff/relay/text"
	"github.com/handoff/handoff/relay/text/secrets"
	"github.com/handoff/handoff/relay/text/words"
)

// MaxSummary is the most characters in a summary, paths aside.
const MaxSummary = 500

// Summary is the call's command, or else its input, masked and on one line. The paths
// that it names come first.
func Summary(use api.ToolUse) string { return MaskedSummary(use, new(secrets.Masker)) }

// MaskedSummary is [Summary] with the masks that m gives the rest of a request.
func MaskedSummary(use api.ToolUse, m *secrets.Masker) string {
	var paths, rest string
	// A shell call that sets more than its command, as to leave the sandbox, is shown whole.
	if same := policy.SameInput(use.Name, use.Input); bytes.HasPrefix(same, []byte(`"`)) && json.Unmarshal(same, &rest) == nil {
		paths, rest = commandSummary(m, rest, use.Paths)
	} else {
		// An agent's calls to the relay's own tools can come through its hook.
		paths, rest = inputSummary(m, use.Input, use.Paths, "live_view_url", "callback_url", "notify_webhook", "notify_email")
	}
	rest = strings.ReplaceAll(strings.TrimSpace(words.Clean(rest)), "\n", " ↵ ")
	return words.Clean(paths) + words.Shorten(strings.Join(strings.Fields(rest), " "), MaxSummary)
}

const (
	// summaryWindow is how many bytes are masked, paths aside, whatever the call's size. It is
	// far longer than a summary, so that a value is seen with what names it.
	summaryWindow = 8 << 10
	// maxSummaryPaths bounds the bytes of an input's own paths, and those of its further paths.
	maxSummaryPaths = 16 << 10
)

// commandSummary returns the further paths that a shell line reaches, and the line's start.
func commandSummary(m *secrets.Masker, command string, further []string) (paths, rest string) {
	rest = m.CommandStart(command, summaryWindow)
	if len(further) == 0 {
		return "", rest
	}
	return string(m.JSON(pathList(further))) + " ", rest
}

// inputSummary returns the start of an input's JSON, in two pieces. The first has the members
// that are paths, and then the further paths as "paths". The values of the hidden keys
// are masked whole.
func inputSummary(m *secrets.Masker, input []byte, further []string, hidden ...string) (paths, rest string) {
	first, others := splitPaths(input)
	if len(further) > 0 {
		first = append(first, slices.Concat([]byte(`"paths":`), pathList(further)))
	}
	if len(first) == 0 {
		return "", m.JSONStart(input, summaryWindow, hidden...)
	}
	// Only as much of the others is copied as the window can reach.
	object := append([]byte("{"), bytes.Join(first, []byte(","))...)
	size := len(object) + summaryWindow
	for _, member := range others {
		if len(object) <= size {
			object = append(append(object, ','), member[:min(len(member), 2*summaryWindow)]...)
		}
	}
	masked := m.JSONStart(append(object, '}'), size, hidden...)

	decoder := text.JSONDecoder([]byte(masked))
	_, _ = decoder.ReadToken()
	for range 2 * len(first) {
		_ = decoder.SkipValue() // the cut comes later
	}
	return masked[:decoder.InputOffset()], masked[decoder.InputOffset():]
}

// pathList writes paths as JSON, and counts those that do not fit.
func pathList(paths []string) []byte {
	size := 0
	for i, path := range paths {
		if size += len(path); size > maxSummaryPaths {
			paths = append(slices.Clone(paths[:i]), fmt.Sprintf("… and %d more", len(paths)-i))
			break
		}
	}
	raw, _ := json.Marshal(paths) // strings always encode
	return raw
}

// splitPaths divides an object's members into those that are paths and the others. It finds
// none in anything but a whole object.
func splitPaths(input []byte) (paths, others [][]byte) {
	decoder := text.JSONDecoder(input)
	if token, _ := decoder.ReadToken(); token.Kind() != '{' {
		return nil, nil
	}
	for room := maxSummaryPaths; decoder.PeekKind() != '}'; {
		start := decoder.InputOffset()
		key, err := decoder.ReadToken()
		if err != nil {
			return nil, nil
		}
		named := pathKey().MatchString(key.String()) && decoder.PeekKind() != '{'
		value, err := decoder.ReadValue()
		if err != nil {
			return nil, nil
		}
		member := bytes.TrimLeft(input[start:decoder.InputOffset()], ", \t\r\n")
		if named && len(member) <= room && !hasLineBreak(value) {
			compact := jsontext.Value(slices.Concat([]byte("{"), member, []byte("}")))
			_ = compact.Compact() // it was read without error
			paths, room = append(paths, compact[1:len(compact)-1]), room-len(member)
		} else if len(others) < summaryWindow/len(`"":0`) {
			others = append(others, member)
		}
	}
	return paths, others
}

// pathKey matches keys such as file_path, filePath and files, and not profile.
var pathKey = text.LazyRegexp(`^(?:source|destination|filepath)$|(?:(?:^|_)(?:path|file|filename|dir|directory)|Path|File|Dir|Directory)s?$`)

// hasLineBreak tells a file's content from its path. The \n of C:\\new is none.
func hasLineBreak(value []byte) bool {
	return bytes.Contains(bytes.ReplaceAll(value, []byte(`\\`), nil), []byte(`\n`))
}
