package slack_test

import (
	"bytes"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/handoff/handoff/bots/slack/slacktest"
	"github.com/handoff/handoff/relay/api"
)

// illustrated posts a prompt that is cut and has a screenshot.
func (o *office) illustrated() (api.Ref, api.Message) {
	o.Helper()
	var picture bytes.Buffer
	o.must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))))
	m := pendingMessage()
	m.Request.Task, m.Screenshot = strings.Repeat("word ", 700), picture.Bytes()
	ref, err := o.bot.Post(o.Context(), m)
	o.must(err)
	return ref, m
}

func TestARetryForTheScreenshotLeavesTheTextAlone(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inRoom)
	prompt, m := o.illustrated()
	// Somebody else's words do not pass for the bot's file.
	o.must(o.slack.Type(t.Context(), slacktest.Reply{User: stranger, Channel: room, Thread: prompt.ID, Text: "request.txt", Missed: true}))
	o.slack.Fail("files.completeUploadExternal", slacktest.Fault{}, slacktest.Fault{Status: 500})
	if err := o.bot.Attach(t.Context(), prompt, m); err == nil {
		t.Fatal("a failed upload was not reported")
	}
	o.must(o.bot.Attach(t.Context(), prompt, m))

	var files []string
	for _, sent := range o.slack.Messages() {
		if sent.FileName != "" && sent.Thread == prompt.ID {
			files = append(files, sent.FileName)
		}
	}
	if want := []string{"request.txt", "screenshot.png"}; !slices.Equal(files, want) {
		t.Errorf("the thread holds %q, want %q", files, want)
	}
	o.said(string(m.Screenshot))
}

func TestARefusedScreenshotLeavesANote(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inRoom)
	prompt, m := o.illustrated()
	o.slack.Fail("files.getUploadURLExternal", slacktest.Fault{Error: "file_uploads_disabled", Always: true})
	o.slack.Fail("chat.postMessage", slacktest.Fault{}, slacktest.Fault{Status: 500})
	if err := o.bot.Attach(t.Context(), prompt, m); err == nil {
		t.Fatal("a failed note was not reported")
	}
	o.must(o.bot.Attach(t.Context(), prompt, m))
	if note := o.said("screenshot, which could not be uploaded"); note.Thread != prompt.ID || !strings.Contains(note.Shown, "workspace admin") {
		t.Errorf("the note is %+v", note)
	}
	if n := o.timesSaid("The whole request, 1 of 1"); n != 1 {
		t.Errorf("the text was spelt out %d times", n)
	}
}
