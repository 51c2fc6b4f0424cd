package relay_test

import (
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/history"
)

// backlog is several batches of open requests.
const backlog = 120

// withoutBackgroundWork leaves a relay that takes calls and does nothing else.
func (w *world) withoutBackgroundWork() {
	w.stop()
	w.Relay = w.open()
}

func (w *world) askMany(key string, n int) {
	agent := w.as(key)
	together(n, func(int) api.Result {
		return must(agent.Ask(w.t.Context(), api.Ask{Kind: api.KindApproval, Task: "Deploy"}))
	})
}

func (w *world) storedAsOpen() int { return must(w.Operator().Backlog(w.t.Context())).OpenRequests }

func (w *world) countEvents(name string) int {
	return count(w.events(history.AuditFilter{}), func(event string) bool { return strings.HasPrefix(event, name) })
}

func TestAPauseHoldsBeforeItsRequestsAreCancelledAndAcrossARestart(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{})
		check(w.act(ana, w.prompted(w.as(key.Key), toolCall("Bash", `{"command": "make"}`)), api.Input{Action: api.ActionGrantSame}))
		codeID := w.codeReady(w.as(key.Key), "407319")
		w.withoutBackgroundWork()
		w.askMany(key.Key, backlog)
		prompts, _, err := w.Desk().Waiting(t.Context(), ana, 3)
		check(err)

		check(w.act(ana, prompts[0], api.Input{Action: api.ActionPause}))
		equal(t, "requests that the click left for later", w.storedAsOpen(), backlog)
		refused(t, w.act(ana, prompts[1], approve), api.Conflict, "cancelled")

		check(w.act(ana, prompts[0], api.Input{Action: api.ActionResume}))
		refused(t, w.act(ana, prompts[2], approve), api.Conflict, "cancelled")
		code := w.check(w.as(key.Key), codeID)
		equal(t, "the unread code", string(code.Status)+code.Code, "cancelled")
		equal(t, "the granted call", w.permit(w.as(key.Key), toolCall("Bash", `{"command": "make"}`)).Decision, api.DecisionPending)
		fresh, total, err := w.Desk().Waiting(t.Context(), ana, 3)
		check(err)
		equal(t, "requests waiting after the resume", total, 1)

		w.start()
		eventually(t, "the grant to end", func() bool { return w.countEvents("grant.revoked") == 1 })
		equal(t, "open requests", w.storedAsOpen(), 1)
		equal(t, "cancellations", w.countEvents("request.cancelled"), backlog+1)
		check(w.act(ana, fresh[0], approve))
	})
}

func TestPausingOrRevokingCancelsWithNoRelayRunning(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		w.withoutBackgroundWork()
		paused, revoked, other := w.key(relay.KeyOptions{}), w.key(relay.KeyOptions{}), w.key(relay.KeyOptions{})
		w.askMany(paused.Key, backlog)
		w.askMany(revoked.Key, backlog)
		w.askMany(other.Key, 1)
		check(w.Operator().PauseKey(t.Context(), paused.Name))
		equal(t, "open after the pause", w.storedAsOpen(), backlog+1)
		check(w.Operator().RevokeKey(t.Context(), revoked.Name))
		equal(t, "open after the revocation", w.storedAsOpen(), 1)
	})
}

func TestAPauseDividesRequestsByOrderWhateverTheClocksSay(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{})
		agent := w.as(key.Key)
		w.pass(time.Minute)
		earlier := must(agent.Ask(t.Context(), manual)).RequestID
		w.pass(-time.Minute)
		check(w.Operator().PauseKey(t.Context(), key.Name))
		check(w.Operator().ResumeKey(t.Context(), key.Name))
		later := must(agent.Ask(t.Context(), manual)).RequestID
		equal(t, "the earlier request", w.check(agent, earlier).Status, api.StatusCancelled)
		equal(t, "the later request", w.check(agent, later).Status, api.StatusPending)
	})
}
