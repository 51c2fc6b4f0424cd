package card

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/handoff/handoff/relay"
)

const neverAPassword = "Never type a password here."

// name bounds a key's or a person's name, so that our own lines fit anywhere.
func name(s string) string {
	s, _ = Cut(CleanLine(s), 64, nil)
	return s
}

func title(r relay.Request) string {
	pending, settled := titlePhrases(r)
	if r.Status == relay.StatusPending {
		return name(r.Agent) + " " + pending
	}
	return name(r.Agent) + " " + settled
}

const votedHint = "Your approval is counted. You can still deny until the request is settled."

// votedTitle is for somebody who has approved, while others have yet to.
func votedTitle(r relay.Request) string {
	return name(r.Agent) + " has your approval, and needs " + moreApprovals(r)
}

func moreApprovals(r relay.Request) string {
	return fmt.Sprintf("%d more", r.ApprovalsNeeded-len(r.Approvals))
}

// titlePhrases says what the agent wants, as it reads before and after the answer.
func titlePhrases(r relay.Request) (pending, settled string) {
	if verb := toolVerb(r); verb != "" {
		return "wants to " + verb, "asked to " + verb
	}
	view := kindOf(r)
	return view.pending, view.settled
}

// toolVerb says what a tool call would do. It is empty unless r asks to approve one.
func toolVerb(r relay.Request) string {
	if r.Tool == nil || kindOf(r).answer.action != relay.ActionApprove {
		return ""
	}
	return viewOf(r.Tool.Name).verb
}

func icon(r relay.Request) string {
	switch r.Status {
	case relay.StatusApproved, relay.StatusDone, relay.StatusCodeReady:
		return "✅"
	case relay.StatusDenied:
		return "❌"
	case relay.StatusExpired:
		return "⌛"
	case relay.StatusCancelled:
		return "🚫"
	default:
		return "✋"
	}
}

func outcome(r relay.Request) string {
	text := statusText(r)
	if r.Grant != nil {
		text += " " + grantState(*r.Grant)
	}
	if r.PausedBy != "" {
		text += fmt.Sprintf(" %s is paused by %s.", name(r.Agent), name(r.PausedBy))
	}
	return text
}

func statusText(r relay.Request) string {
	view, by := kindOf(r), answerer(r)
	codeSent := view.answer.action == relay.ActionCode && r.AnsweredBy != ""
	switch r.Status {
	case relay.StatusApproved:
		if len(r.Approvals) > 1 {
			names, _ := Cut(CleanLine(strings.Join(r.Approvals, ", ")), MaxFact, nil)
			return "Approved by " + names + "."
		}
		return "Approved" + by + "."
	case relay.StatusDenied:
		return "Denied" + by + view.deniedSuffix + "."
	case relay.StatusCodeReady:
		return "Code sent" + by + ". The agent can read it once."
	case relay.StatusDone:
		if codeSent {
			return "Code sent" + by + ", and read by the agent."
		}
		return view.done + by + "."
	case relay.StatusExpired:
		if codeSent {
			return "Code sent" + by + ", but it expired unread and was wiped."
		}
		if len(r.Approvals) > 0 {
			return fmt.Sprintf("Expired with %d of %d approvals.", len(r.Approvals), r.ApprovalsNeeded)
		}
		return "Expired with no answer."
	default:
		if codeSent && r.CancelReason == "" {
			return "Code sent" + by + ", but the request was cancelled and the code wiped unread."
		}
		return cancelledText(r.CancelReason)
	}
}

func cancelledText(reason relay.CancelReason) string {
	switch reason {
	case relay.CancelRetired:
		return "Cancelled: the agent reports that this was dealt with at its terminal."
	case relay.CancelReplaced:
		return "Replaced: a new request is waiting in its place."
	case relay.CancelAbandoned:
		return "Withdrawn: the agent has not been heard from for a minute. If it comes back, it will ask again."
	case relay.CancelEnded:
		return "Withdrawn: the agent has ended, so nothing is waiting for an answer."
	case relay.CancelPolicy:
		return "Withdrawn: the key's policy now denies this call."
	case relay.CancelLeft:
		return "Closed here: this request's route has changed, and no longer includes this conversation."
	default:
		return "Cancelled: no answer is needed."
	}
}

// answerer returns " by ana via Slack", or as much of it as is known.
func answerer(r relay.Request) string {
	if r.AnsweredBy == "" {
		return ""
	}
	by := " by " + name(r.Answerer())
	switch {
	case r.AnsweredVia == "", r.Answerer() != r.AnsweredBy:
		return by
	case r.AnsweredVia == "link":
		return by + " on the web"
	}
	first, size := utf8.DecodeRuneInString(r.AnsweredVia)
	return by + " via " + string(unicode.ToUpper(first)) + r.AnsweredVia[size:]
}

// Time writes t for a channel that cannot show the reader's own time zone.
func Time(t time.Time) string { return t.UTC().Format("2 Jan 15:04 UTC") }

func hint(m relay.Message) string {
	replies := RepliesTo(m.Request)
	if m.TypedReplies && m.Link == "" {
		text := "Use a button, or reply " + replies.Help + ". "
		if m.Request.Edits > 0 {
			text = editedHint + " "
		}
		if m.Request.Discuss {
			text += "To ask the agent something first, type your question. "
		}
		return text + neverAPassword
	}
	if replies.MayBePassword || replies.Action == relay.ActionAnswer || m.Request.AllowOther {
		return neverAPassword
	}
	return ""
}

// Reminder returns the line that follows a prompt left unanswered. It holds no
// agent text.
func Reminder(m relay.Message) string {
	r := m.Request
	pending, _ := titlePhrases(r)
	text := fmt.Sprintf("Reminder: %s still %s.", name(r.Agent), pending)
	if r.ApprovalsNeeded > 1 {
		text += fmt.Sprintf(" It has %d of %d approvals.", len(r.Approvals), r.ApprovalsNeeded)
	}
	return text
}
