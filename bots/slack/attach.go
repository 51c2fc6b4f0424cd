package slack

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/slack-go/slack"

	"github.com/handoff/handoff/bots/card"
	"github.com/handoff/handoff/bots/internal/blockkit"
	"github.com/handoff/handoff/relay/api"
)

// textsPerMessage keeps a message clear of Slack's unpublished limit on the size
// of all its blocks.
const textsPerMessage = 3

// HasAttachments reports whether there is a screenshot, or the prompt had to be
// cut.
func (b *Bot) HasAttachments(m api.Message) bool {
	_, cut := card.New(m).Fit(maxText, nil)
	return cut || len(m.Screenshot) > 0
}

// Attach puts in the prompt's thread the whole of a text that was cut, and then
// the screenshot.
func (b *Bot) Attach(ctx context.Context, prompt api.Ref, m api.Message) error {
	c := card.New(m)
	if _, cut := c.Fit(maxText, nil); cut {
		var sent map[string]bool
		if len(m.Screenshot) > 0 { // This may be a retry for its sake alone.
			sent = b.sentUnder(ctx, prompt)
		}
		if err := b.attachText(ctx, prompt, card.FullTextFile(m.Request), c.FullText(), sent); err != nil {
			return b.forRelay(api.LimitMethod, err)
		}
	}
	if len(m.Screenshot) == 0 {
		return nil
	}
	return b.forRelay(api.LimitMethod, b.attachScreenshot(ctx, prompt, m.Screenshot))
}

// sentUnder returns the file names and texts that a prompt's author has put in
// its thread. If that cannot be read, the worst that follows is a duplicate.
func (b *Bot) sentUnder(ctx context.Context, prompt api.Ref) map[string]bool {
	sent := map[string]bool{}
	first, _ := b.fetch(ctx, methodReplies, url.Values{"channel": {prompt.Place}, "ts": {prompt.ID}})
	thread := first.messages(prompt.Place)
	for _, m := range thread {
		if m.User != thread[0].User { // the prompt comes first
			continue
		}
		sent[m.Text] = true
		for _, file := range m.Files {
			sent[file.Name] = true
		}
	}
	return sent
}

// attachText sends a file or, where the bot may not upload, messages.
func (b *Bot) attachText(ctx context.Context, prompt api.Ref, file, text string, sent map[string]bool) error {
	if sent[file] {
		return nil
	}
	refused, err := b.upload(ctx, prompt, slack.UploadFileParameters{
		Filename: file, Title: "The whole request", SnippetType: "text", Content: text, FileSize: len(text),
	})
	if refused == nil {
		return err
	}
	return b.postAsMessages(ctx, prompt, text, sent)
}

// attachScreenshot sends the picture or, where the bot may not upload, says that
// there is one to be missed.
func (b *Bot) attachScreenshot(ctx context.Context, prompt api.Ref, image []byte) error {
	refused, err := b.upload(ctx, prompt, slack.UploadFileParameters{
		Filename: "screenshot." + strings.TrimPrefix(http.DetectContentType(image), "image/"),
		Title:    "The agent's screenshot",
		AltTxt:   "A screenshot that the agent supplied",
		Reader:   bytes.NewReader(image),
		FileSize: len(image),
	})
	if refused == nil {
		return err
	}
	note := "The agent sent a screenshot, which could not be uploaded. " + refused.Error() + "."
	_, _, err = b.api.PostMessageContext(ctx, prompt.Place, slack.MsgOptionTS(prompt.ID), inert(blockkit.Escape(note)))
	return err
}

// upload returns a permanent refusal apart from an error that is worth a retry.
func (b *Bot) upload(ctx context.Context, prompt api.Ref, file slack.UploadFileParameters) (refused *failure, err error) {
	file.Channel, file.ThreadTimestamp = prompt.Place, prompt.ID
	if _, err = b.api.UploadFileContext(ctx, file); err != nil {
		if why := b.failed(err); why.permanent {
			b.log.Warn("could not upload a file", "file", file.Filename, "error", why)
			return why, nil
		}
	}
	return nil, err
}

// postAsMessages waits out rate limits, as a retry would start again from the top and
// meet the same limit.
func (b *Bot) postAsMessages(ctx context.Context, prompt api.Ref, text string, sent map[string]bool) error {
	messages := slices.Collect(slices.Chunk(card.Split(text, maxText), textsPerMessage))
	for i, pieces := range messages {
		label := fmt.Sprintf("The whole request, %d of %d", i+1, len(messages))
		if sent[label] {
			continue
		}
		err := retryRateLimited(ctx, func() error {
			_, _, err := b.api.PostMessageContext(ctx, prompt.Place,
				slack.MsgOptionTS(prompt.ID), inert(label), slack.MsgOptionBlocks(blockkit.Quoted(label, true, pieces...)))
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
