package relay

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/record"
)

// reportLateNo tells everybody who was asked that a person refused a request which had
// already let its agent go on, once for each person. It adds that to their refusal.
func (t *tx) reportLateNo(rec *record.Record, by api.Actor, refusal error) error {
	verb, deciders := "answered", api.Actor{Name: rec.AnsweredBy, Via: rec.AnsweredVia}.Shown()
	switch api.Status(rec.Status) {
	case api.StatusApproved:
		if verb = "approved"; len(rec.Approvers) > 1 {
			deciders = strings.Join(rec.Approvers, ", ")
		}
	case api.StatusDone, api.StatusCodeReady:
	default:
		return refusal
	}
	if late, ok := errors.AsType[*api.Error](refusal); ok {
		late.Message += " Your no came too late to stop the agent, so everybody who was asked is told of it."
	}
	// Only a holder of the request's lock makes this claim, so it is outside the lock order.
	switch err := t.claim(api.User{Via: "late"}, rec.ID+" "+by.Name); {
	case errors.Is(err, api.ErrHandled):
		return refusal
	case err != nil:
		return err
	}
	if err := rec.LoadPrompts(t.DB); err != nil {
		return err
	}
	reached := slices.DeleteFunc(t.noticeTargets(rec), func(p models.Delivery) bool { return p.State == api.StateSkipped })
	text := fmt.Sprintf("A no from %s came too late. The request was already %s by %s, and the agent may have gone ahead.", by.Shown(), verb, deciders)
	if _, err := t.queueNotice(reached, "", text); err != nil {
		return err
	}
	return refusal
}
