package slack

import (
	"context"
	"fmt"
	"slices"
	"unicode/utf16"

	"github.com/slack-go/slack"

	"github.com/handoff/handoff/bots/internal/blockkit"
	"github.com/handoff/handoff/bots/internal/card"
	"github.com/handoff/handoff/relay"
)

// textsPerMessage keeps a message clear of Slack's unpublished limit on the size
// of all its blocks.
const textsPerMessage = 3

// HasAttachments reports whether the prompt had to be cut.
func (b *Bot) HasAttachments(m relay.Message) bool {
	_, cut := card.New(m).Fit(maxText, nil)
	return cut
}

// Attach puts the whole text in the prompt's thread: as a file or, where the
// bot may not upload, as messages.
func (b *Bot) Attach(ctx context.Context, prompt relay.Ref, m relay.Message) error {
	text := card.New(m).FullText()
	_, err := b.api.UploadFileContext(ctx, slack.UploadFileParameters{
		Channel:         prompt.Place,
		ThreadTimestamp: prompt.ID,
		Filename:        "request.txt",
		Title:           "The whole request",
		SnippetType:     "text",
		Content:         text,
		FileSize:        len(text),
	})
	if err == nil {
		return nil
	}
	why := explain(err, botTokenSetting)
	if !why.permanent {
		return forRelay(err)
	}
	b.log.Warn("could not upload a long request, so it goes as messages", "error", why)
	return forRelay(b.spellOut(ctx, prompt, text))
}

// spellOut sits out rate limits, as a retry would start again from the top and
// meet the same limit.
func (b *Bot) spellOut(ctx context.Context, prompt relay.Ref, text string) error {
	messages := slices.Collect(slices.Chunk(split(text, maxText), textsPerMessage))
	for i, pieces := range messages {
		label := fmt.Sprintf("The whole request, %d of %d", i+1, len(messages))
		err := patiently(ctx, func() error {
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

// split cuts text into pieces of at most limit UTF-16 units, after a space or a
// line where there is one in the second half.
func split(text string, limit int) (pieces []string) {
	for text != "" {
		end, afterSpace, width := len(text), 0, 0
		for i, r := range text {
			if width += utf16.RuneLen(r); width > limit {
				end = i
				if afterSpace > 0 {
					end = afterSpace
				}
				break
			}
			if (r == ' ' || r == '\n') && width > limit/2 {
				afterSpace = i + 1
			}
		}
		pieces, text = append(pieces, text[:end]), text[end:]
	}
	return pieces
}
