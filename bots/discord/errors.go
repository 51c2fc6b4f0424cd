package discord

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/handoff/handoff/bots/internal/network"
	"github.com/handoff/handoff/relay"
)

// The JSON error codes that the bot tells apart. One code can come with several
// HTTP statuses.
const (
	codeUnknownChannel     = 10003
	codeUnknownMember      = 10007
	codeUnknownMessage     = 10008
	codeUnknownUser        = 10013
	codeUnknownInteraction = 10062
	codeExplicitContent    = 20009
	codeTooManyEdits       = 30046
	codeOpeningDMsTooFast  = 40003
	codeTooLarge           = 40005
	codeAlreadyAnswered    = 40060
	codeDMsClosed          = 50007
	codeInvalidRecipient   = 50033
	codeInvalidForm        = 50035
	codeNoSharedServer     = 50278
)

var errNotDiscord = errors.New("the response was not one of Discord's; check discord.api_url")

// An apiError is a refusal by Discord's REST API. It keeps none of the
// response's text, which may quote ids and what was sent.
type apiError struct {
	status     int
	code       int
	retryAfter time.Duration // set for a rate limit
	global     bool          // the limit covers all of the bot's calls
}

func readAPIError(resp *http.Response) *apiError {
	var body struct {
		Code       int     `json:"code"`
		RetryAfter float64 `json:"retry_after"`
		Global     bool    `json:"global"`
	}
	// A proxy in front of Discord answers in HTML, which leaves the status and
	// the headers to go by.
	_ = json.NewDecoder(io.LimitReader(resp.Body, 1<<16)).Decode(&body)
	e := &apiError{status: resp.StatusCode, code: body.Code, global: body.Global}
	if e.status == http.StatusTooManyRequests {
		header, _ := strconv.Atoi(resp.Header.Get("Retry-After"))
		seconds := body.RetryAfter
		if seconds <= 0 {
			seconds = float64(max(header, 1))
		}
		e.retryAfter = time.Duration(seconds * float64(time.Second))
	}
	return e
}

func (e *apiError) Error() string {
	if e.code == 0 {
		return fmt.Sprintf("%s (HTTP %d)", e.explain(), e.status)
	}
	return fmt.Sprintf("%s (code %d)", e.explain(), e.code)
}

func (e *apiError) explain() string {
	switch e.code {
	case codeDMsClosed:
		return "this person does not accept DMs from the bot (closed DMs); they must unblock it, and turn on Direct Messages in the Privacy Settings of a Discord server that it is in"
	case codeNoSharedServer:
		return "this person shares no Discord server with the bot; invite it to one of theirs"
	case codeUnknownUser, codeInvalidRecipient:
		return "Discord knows no such user; correct this person's discord id in the relay's config"
	case codeUnknownChannel, codeUnknownMessage:
		return "the Discord message is gone"
	}
	switch {
	case e.status == http.StatusUnauthorized:
		return "Discord refused discord.bot_token; put the bot's current token in the relay's config"
	case e.retryAfter > 0 || e.code == codeTooManyEdits || e.code == codeOpeningDMsTooFast:
		return "Discord asked the bot to slow down"
	case e.status >= http.StatusInternalServerError:
		return "Discord is having trouble"
	}
	return "Discord refused the call; check the relay's discord settings and this person's discord id"
}

// permanent reports whether the same call would be refused again.
func (e *apiError) permanent() bool {
	if e.code == codeTooManyEdits || e.code == codeOpeningDMsTooFast || e.retryAfter > 0 {
		return false
	}
	// Without a code, the refusal may be a proxy's and not Discord's.
	return e.status == http.StatusUnauthorized || e.code != 0 && e.status < http.StatusInternalServerError
}

// hasCode reports whether err is a refusal with one of these codes.
func hasCode(err error, codes ...int) bool {
	refusal, ok := errors.AsType[*apiError](err)
	return ok && slices.Contains(codes, refusal.code)
}

// classify marks err for the relay's retries.
func classify(err error) error {
	switch refusal, ok := errors.AsType[*apiError](err); {
	case ok && refusal.retryAfter > 0 && refusal.global:
		return relay.LimitChannel.RetryAfter(refusal.retryAfter, err)
	case ok && refusal.retryAfter > 0:
		return relay.RetryAfter(refusal.retryAfter, err)
	case ok && refusal.permanent():
		return relay.Permanent(err)
	}
	return err
}

// withoutAddress restates the error of a call or a dial. The original names the
// URL, which holds ids and, for an interaction, its token.
func withoutAddress(err error) error {
	if refusal, ok := errors.AsType[*apiError](err); ok {
		return refusal
	}
	if errors.Is(err, context.Canceled) {
		return context.Canceled
	}
	return fmt.Errorf("could not reach Discord: %s; check the relay's network and discord.api_url", network.Explain("the server", err))
}
