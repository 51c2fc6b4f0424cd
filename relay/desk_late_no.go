package relay

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/handoff/handoff/models"
)

// reportLateNo tells everybody who was asked that a person refused a request which had
// already let its agent go on, once for each person. It adds that to their refusal.
func (t *tx) reportLateNo(rec *record, by actor, refusal error) error {
	verb, deciders := "answered", actor{name: rec.AnsweredBy, via: rec.AnsweredVia}.shown()
	switch rec.status() {
	case StatusApproved:
		if verb = "approved"; len(rec.Approvers) > 1 {
			deciders = strings.Join(rec.Approvers, ", ")
		}
	case StatusDone, StatusCodeReady:
	default:
		return refusal
	}
	if late, ok := errors.AsType[*Error](refusal); ok {
		late.Message += " Your no came too late to stop the agent, so everybody who was asked is told of it."
	}
	// Only a holder of the request's lock makes this claim, so it is outside the lock order.
	switch err := t.claim(User{Via: "late"}, rec.ID+" "+by.name); {
	case errors.Is(err, ErrHandled):
		return refusal
	case err != nil:
		return err
	}
	if err := rec.loadPrompts(t.DB); err != nil {
		return err
	}
	reached := slices.DeleteFunc(t.noticeTargets(rec), func(p models.Delivery) bool { return p.State == stateSkipped })
	text := fmt.Sprintf("A no from %s came too late. The request was already %s by %s, and the agent may have gone ahead.", by.shown(), verb, deciders)
	if _, err := t.queueNotice(reached, "", text); err != nil {
		return err
	}
	return refusal
}
