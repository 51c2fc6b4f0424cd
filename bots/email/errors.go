package email

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/textproto"
	"strings"

	"github.com/wneessen/go-mail"

	"github.com/handoff/handoff/bots/internal/chat"
	"github.com/handoff/handoff/relay/api"
)

// explain says what went wrong in words of its own. The library's hold the
// server's name and its replies, and those repeat mailboxes.
func explain(ctx context.Context, err error) error {
	var (
		send      *mail.SendError
		reply     *textproto.Error
		plainText tls.RecordHeaderError
	)
	// The library has no error values for these causes.
	says := func(words string) bool { return strings.Contains(err.Error(), words) }
	switch {
	case errors.As(err, &send) && send.ErrorCode() != 0:
		return refusal(send.ErrorCode(), refusedPart(send.Reason))
	case errors.As(err, &reply) && says("SMTP AUTH failed"):
		return refusal(reply.Code, "the user name or password")
	case errors.As(err, &reply):
		return refusal(reply.Code, "the connection")
	case ctx.Err() != nil:
		return fmt.Errorf("the mail server did not answer in time: %w", ctx.Err())
	case says("does not support STARTTLS"):
		return api.Permanent(errors.New("the mail server does not offer STARTTLS, which is required except on loopback; try smtps:// or another port"))
	case says("does not support SMTP AUTH"), errors.Is(err, mail.ErrNoSupportedAuthDiscovered):
		return api.Permanent(errors.New("the mail server offers no way to log in with a password; try another port, or leave the login out of the SMTP URL"))
	case errors.As(err, &plainText):
		return api.Permanent(errors.New("the mail server does not speak TLS on that port; try smtp:// or another port"))
	}
	return errors.New(chat.ExplainNoAnswer("the mail server", err))
}

func refusal(code int, what string) error {
	if code/100 == 5 {
		return api.Permanent(fmt.Errorf("the mail server refused %s (SMTP %d)", what, code))
	}
	return fmt.Errorf("the mail server cannot accept %s for now (SMTP %d)", what, code)
}

func refusedPart(reason mail.SendErrReason) string {
	switch reason {
	case mail.ErrSMTPMailFrom:
		return "the sender"
	case mail.ErrSMTPRcptTo:
		return "the recipient"
	default:
		return "the message"
	}
}
