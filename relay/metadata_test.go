package relay_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

const jobMetadata = `{"job":"job-7731","n":[12345678901234567890,1.50,1E400,-0]}`

func TestMetadataComesBackAndIsNotShown(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent, hook, ask := w.agent("default"), newReceiver(t), manual
		ask.Metadata, ask.CallbackURL, ask.IdempotencyKey = json.RawMessage(jobMetadata), hook.URL, "k"
		id, m := w.ask(agent, ask)
		equal(t, "shown", strings.Contains(string(must(json.Marshal(m))), "job-7731"), false)
		for _, result := range []api.Result{
			must(agent.Ask(t.Context(), ask)),
			w.check(agent, id),
			must(agent.Cancel(t.Context(), api.Cancel{RequestID: id})),
			hook.await(t, 1)[0].Data,
			must(w.as(w.key(relay.KeyOptions{Plan: "free"}).Key).Ask(t.Context(), ask)),
		} {
			equal(t, "metadata when "+string(result.Status), string(result.Metadata), jobMetadata)
		}
		ask.Metadata = json.RawMessage(`{"job":2}`)
		refused(t, errOf(agent.Ask(t.Context(), ask)), api.Conflict, id)
		ask.Metadata = json.RawMessage(`{"a":"` + strings.Repeat("x", 4089) + `"}`)
		refused(t, errOf(agent.Ask(t.Context(), ask)), api.InvalidArgument, "metadata has 4097 bytes")
	})
}

func TestAFrameworkHearsOfItsToolCallByCallback(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.as(w.key(relay.KeyOptions{Policy: []byte("default: allow\ntools: {refund: {action: require_approval, editable: [amount]}}")}).Key)
		hook, call := newReceiver(t), toolCall("refund", `{"amount":620}`)
		call.Source, call.AcceptsEdits = api.SourceSDK, true
		call.Task, call.CallbackURL, call.Metadata = "It came broken", hook.URL, json.RawMessage(jobMetadata)
		m := w.prompted(agent, call)
		equal(t, "task", m.Request.Task, call.Task)
		check(w.act(ana, m, editTo(0, "580")))
		event, verdict := hook.await(t, 1)[0], w.permit(agent, call)
		equal(t, "callback", []string{event.Type, string(event.Data.Action), string(event.Data.Metadata)}, []string{"request.approved", `{"amount":580}`, jobMetadata})
		equal(t, "the checked input", string(w.check(agent, event.Data.RequestID).Action), `{"amount":580}`)
		equal(t, "verdict", []string{string(verdict.Decision), string(verdict.Metadata)}, []string{"allow", jobMetadata})

		call.Task = "Another reason"
		refused(t, errOf(agent.Permit(t.Context(), call)), api.Conflict, event.Data.RequestID)

		// As behind the gate, a call that the policy lets pass is allowed, whatever its name.
		call.CallID, call.ToolName = "another", "AskUserQuestion"
		verdict = w.permit(agent, call)
		equal(t, "a call that passes", []string{string(verdict.Decision), string(verdict.Metadata)}, []string{"allow", jobMetadata})
		call.CallbackURL = "nowhere"
		refused(t, errOf(agent.Permit(t.Context(), call)), api.InvalidArgument, "callback_url")
	})
}
