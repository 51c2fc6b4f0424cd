package main

import (
	"testing"

	"github.com/handoff/handoff/relay/api"
)

func TestAskTakesOneStatusOfEachKindForYes(t *testing.T) {
	t.Parallel()
	for _, kind := range api.Kinds() {
		var yeses []api.Status
		for _, status := range []api.Status{
			api.StatusPending, api.StatusCodeReady, api.StatusApproved, api.StatusDone,
			api.StatusDenied, api.StatusExpired, api.StatusCancelled, api.StatusWouldRequest, "",
		} {
			if outcomeOf(kind, api.Result{Status: status, Code: "007311"}) == nil {
				yeses = append(yeses, status)
			}
		}
		if len(yeses) != 1 {
			t.Errorf("%s: yes is %q, want one status", kind, yeses)
		}
	}
	for kind, statuses := range map[api.Kind][]api.Status{
		api.KindApproval: {api.StatusDone},
		api.KindCode:     {api.StatusDone, api.StatusCodeReady}, // each without a code
		api.KindManual:   {api.StatusApproved},
	} {
		for _, status := range statuses {
			if outcomeOf(kind, api.Result{Status: status}) == nil {
				t.Errorf("%s: %s was taken for a yes", kind, status)
			}
		}
	}
}
