package discord

import (
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/handoff/handoff/bots/internal/chat"
)

// transport points discordgo, which has no such option, at the configured API.
// It also turns each refusal into an [apiError], as the library loses the status
// of some and quotes the body of others, and keeps clock in step with Discord's.
type transport struct {
	base  string
	next  http.RoundTripper
	clock *chat.Clock
}

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	target, err := url.Parse(t.base + strings.TrimPrefix(req.URL.RequestURI(), "/api"))
	if err != nil {
		return nil, err
	}
	req = req.Clone(req.Context())
	req.URL, req.Host = target, ""
	sent := time.Now()
	resp, err := t.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode >= http.StatusMultipleChoices {
		defer resp.Body.Close()
		return nil, readAPIError(resp)
	}
	t.readClock(resp.Header, sent)
	return resp, nil
}

// readClock goes by a response's Date, which is rounded down to the second. A
// post's own timestamp is finer but can be minutes old, as a retry is answered
// with the first try's message. So can the Date of a response from a cache.
func (t transport) readClock(header http.Header, sent time.Time) {
	if date, err := http.ParseTime(header.Get("Date")); err == nil && header.Get("Age") == "" {
		t.clock.Learn(date, sent.Add(-time.Second), time.Now())
	}
}
