package main

import (
	"testing"

	"github.com/handoff/handoff/relay"
)

func TestAskTakesOneStatusOfEachKindForYes(t *testing.T) {
	t.Parallel()
	for _, kind := range relay.Kinds() {
		var yeses []relay.Status
		for _, status := range []relay.Status{
			relay.StatusPending, relay.StatusCodeReady, relay.StatusApproved, relay.StatusDone,
			relay.StatusDenied, relay.StatusExpired, relay.StatusCancelled, relay.StatusWouldRequest, "",
		} {
			if outcomeOf(kind, relay.Result{Status: status, Code: "007311"}) == nil {
				yeses = append(yeses, status)
			}
		}
		if len(yeses) != 1 {
			t.Errorf("%s: yes is %q, want one status", kind, yeses)
		}
	}
	for kind, statuses := range map[relay.Kind][]relay.Status{
		relay.KindApproval: {relay.StatusDone},
		relay.KindCode:     {relay.StatusDone, relay.StatusCodeReady}, // each without a code
		relay.KindManual:   {relay.StatusApproved},
	} {
		for _, status := range statuses {
			if outcomeOf(kind, relay.Result{Status: status}) == nil {
				t.Errorf("%s: %s was taken for a yes", kind, status)
			}
		}
	}
}
