package webhook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/handoff/handoff/bots/internal/chat"
	"github.com/handoff/handoff/relay/api"
)

// maxWait keeps one response from silencing a webhook for days.
const maxWait = time.Hour

// transportError says why no response came.
func transportError(err error) error {
	if errors.Is(err, api.ErrPrivateAddress) {
		return api.Permanent(errors.New("the webhook is at a private address; the operator can admit it under outbound.allow"))
	}
	return errors.New(chat.ExplainNoAnswer("the webhook", err))
}

// statusError judges a response by its status. The body from a URL that an agent
// chose is never read, since the agent sees the error.
func statusError(response *http.Response, agentSupplied bool) error {
	status := response.StatusCode
	err := fmt.Errorf("the webhook answered HTTP %d", status)
	switch {
	case status/100 == 2:
		return nil
	case status/100 == 3:
		return api.Permanent(fmt.Errorf("%w, and redirects are not followed; use the final URL", err))
	case status == http.StatusTooManyRequests, status == http.StatusRequestTimeout, status/100 == 5:
		if wait := retryAfter(response.Header.Get("Retry-After")); wait > 0 {
			return api.LimitAddress.RetryAfter(wait, err)
		}
		return err
	}
	if !agentSupplied {
		err = fmt.Errorf("%w%s", err, reason(response.Body))
	}
	return api.Permanent(fmt.Errorf("%w; check that its URL is right and still in use", err))
}

// reason returns Slack's word or Discord's code for a refusal. It repeats
// nothing else, as a body may quote the message and its link.
func reason(body io.Reader) string {
	text, _ := io.ReadAll(io.LimitReader(body, 1<<16)) // the status stands without it
	switch word := string(text); word {
	case "invalid_payload", "invalid_blocks", "invalid_token", "no_text", "no_service", "no_service_id", "no_team", "no_active_hooks",
		"team_disabled", "action_prohibited", "channel_is_archived", "channel_not_found", "posting_to_general_channel_denied":
		return " (" + word + ")"
	}
	var discord struct {
		Code int `json:"code"`
	}
	if json.Unmarshal(text, &discord) == nil && discord.Code != 0 {
		return fmt.Sprintf(" (code %d)", discord.Code)
	}
	return ""
}

// retryAfter reads seconds, which Discord may give with a fraction, or a date.
func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, maxWait.Seconds()) * float64(time.Second))
	}
	if at, err := http.ParseTime(header); err == nil {
		return min(time.Until(at), maxWait)
	}
	return 0
}
