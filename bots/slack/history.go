package slack

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"github.com/handoff/handoff/bots/internal/chat"
	"github.com/handoff/handoff/relay/background"
)

const (
	methodHistory = "conversations.history"
	methodReplies = "conversations.replies"
	pageSize      = 200
)

// Slack allows 50 calls a minute of each method. The catch-up stays below that,
// so that there are calls left for a person who is answering now.
const (
	paceBurst    = 40
	paceInterval = time.Minute / 45
)

// A pacer spaces out the catch-up's calls. It holds, by method, when a full burst
// is allowed again. The nil pacer, for live events, holds nothing back.
type pacer map[string]time.Time

func (p pacer) wait(ctx context.Context, method string) {
	if p == nil {
		return
	}
	owed := max(time.Until(p[method]), 0) + paceInterval
	p[method] = time.Now().Add(owed)
	background.Sleep(ctx, owed-paceBurst*paceInterval)
}

// refused gives up the burst, which leaves the first call after the wait to a
// live event.
func (p pacer) refused(method string, wait time.Duration) {
	if p != nil {
		p[method] = time.Now().Add(wait + paceBurst*paceInterval)
	}
}

// A page is one response of either method.
type page struct {
	OK       bool              `json:"ok"`
	Error    string            `json:"error"`
	Needed   string            `json:"needed"`
	Messages []json.RawMessage `json:"messages"`
	Metadata struct {
		Next string `json:"next_cursor"`
	} `json:"response_metadata"`
}

func (p page) messages(place string) (all []message) {
	for _, raw := range p.Messages {
		if m, ok := decodeMessage(raw); ok {
			m.Channel = place
			all = append(all, m)
		}
	}
	return all
}

// Read returns the messages of every page.
func (p platform) Read(ctx context.Context, q chat.Query) (all []chat.Message, err error) {
	method, args := methodReplies, url.Values{"channel": {q.Place}, "ts": {q.Thread}}
	if q.Thread == "" {
		method, args = methodHistory, url.Values{"channel": {q.Place}, "oldest": {timestamp(q.From)}}
	}
	var pace pacer
	if q.Background {
		pace = p.pacer
	}
	for {
		var got page
		err := retryRateLimited(ctx, func() (err error) {
			if err := p.identify(ctx); err != nil {
				return err
			}
			pace.wait(ctx, method)
			if got, err = p.fetch(ctx, method, args); err != nil {
				if wait := explain(err, botTokenSetting).wait; wait > 0 {
					pace.refused(method, wait)
				}
			}
			return err
		})
		if err != nil {
			return nil, p.forListener("look for replies that may have been missed", err)
		}
		for _, m := range got.messages(q.Place) {
			all = append(all, p.typed(m))
		}
		if got.Metadata.Next == "" {
			return all, nil
		}
		args.Set("cursor", got.Metadata.Next)
	}
}

// fetch makes the call itself, and fails as the library would. The library drops
// a message's app_id, and gives up on a whole page over one odd attachment.
func (b *Bot) fetch(ctx context.Context, method string, args url.Values) (got page, err error) {
	args.Set("limit", strconv.Itoa(pageSize))
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, b.cfg.APIURL+method, strings.NewReader(args.Encode()))
	if err != nil {
		return got, err
	}
	req.Header.Set("Authorization", "Bearer "+b.cfg.BotToken)
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	resp, err := b.http.Do(req)
	if err != nil {
		return got, err
	}
	defer resp.Body.Close()
	if seconds, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil && resp.StatusCode == http.StatusTooManyRequests {
		return got, &slack.RateLimitedError{RetryAfter: time.Duration(seconds) * time.Second}
	}
	if resp.StatusCode != http.StatusOK {
		return got, slack.StatusCodeError{Code: resp.StatusCode, Status: resp.Status}
	}
	if err = json.NewDecoder(resp.Body).Decode(&got); err == nil && !got.OK {
		err = slack.SlackErrorResponse{Err: got.Error, Needed: got.Needed}
	}
	return got, err
}
