package relay_test

import (
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/handoff/handoff/models/dbtest"
	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

func TestOutcomesCanBeReadWhileNothingCanBeWritten(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		ctx := t.Context()
		key := w.key(relay.KeyOptions{Policy: []byte(`{"default": "allow", "tools": {"pay": {"action": "require_approval"}, "read": {"action": "allow"}, "drop": {"action": "deny"}}}`)}).Key
		barredKey := w.key(relay.KeyOptions{Policy: []byte(`{"default": "allow", "tools": {"check_request": {"action": "deny"}}}`)}).Key
		deploy, pay := api.Ask{Kind: api.KindApproval, Task: "Deploy", IdempotencyKey: "once"}, toolCall("pay", `{}`)
		approved, m := w.ask(w.as(key), deploy)
		check(w.act(ana, m, approve))
		check(w.act(ana, w.prompted(w.as(key), pay), approve))
		coded, m := w.ask(w.as(key), api.Ask{Kind: api.KindCode, Site: "example.com"})
		check(w.act(ana, m, api.Input{Action: api.ActionCode, Text: "123456"}))
		barred, _ := w.ask(w.as(barredKey), api.Ask{})
		late, m := w.ask(w.as(key), api.Ask{TTLSeconds: new(60.0)})

		w.stop()
		w.Relay = w.open()
		readOnly, agent := w.ReadOnlySwitch(), w.as(key)
		used := must(agent.Usage(ctx)).CallsToday
		check(w.Ready(ctx))
		readOnly.Store(true)

		result := w.check(agent, approved)
		equal(t, "status", result.Status, api.StatusApproved)
		equal(t, "has a receipt", result.Receipt != "", true)
		refused(t, w.Ready(ctx), api.Internal, "cannot be written")
		equal(t, "a repeated ask", must(agent.Ask(ctx, deploy)).Status, api.StatusApproved)
		equal(t, "a repeated tool call", w.permit(agent, pay).Decision, api.DecisionAllow)
		equal(t, "a denied tool", w.permit(agent, toolCall("drop", `{}`)).Decision, api.DecisionDeny)
		check(errOf(agent.Inbox(ctx, api.InboxQuery{})))
		refused(t, errOf(agent.Check(ctx, api.Check{RequestID: barred})), api.NotFound, "no request")
		refused(t, errOf(w.as(barredKey).Check(ctx, api.Check{RequestID: barred})), api.Forbidden, "policy denies")
		for what, err := range map[string]error{
			"a new request":        errOf(agent.Ask(ctx, api.Ask{Kind: api.KindApproval, Task: "Other"})),
			"an unaudited allow":   errOf(agent.Permit(ctx, toolCall("read", `{}`))),
			"an answer":            w.act(ana, m, approve),
			"a code left in place": errOf(agent.Check(ctx, api.Check{RequestID: coded})),
		} {
			if err == nil {
				t.Errorf("%s was acknowledged", what)
			}
		}
		w.pass(61 * time.Second)
		equal(t, "past its deadline", w.check(agent, late).Status, api.StatusExpired)

		readOnly.Store(false)
		eventually(t, "readiness", func() bool { return w.Ready(ctx) == nil })
		if got := must(agent.Usage(ctx)).CallsToday; got > used {
			t.Errorf("%d calls are counted, want %d", got, used)
		}
		equal(t, "the code", w.check(agent, coded).Code, "123456")
	})
}

func TestACancellationOutlastsALockTimeout(t *testing.T) {
	defer catch(t)
	t.Parallel()
	ctx, w := t.Context(), newWorld(t, dbtest.Postgres(t))
	agent := w.agent("default")
	id, _ := w.ask(agent, api.Ask{})
	w.recorded(agent, id)
	frozen := must(pgx.Connect(ctx, w.cfg.DatabaseURL))
	defer frozen.Close(ctx)
	must(frozen.Exec(ctx, "SET idle_in_transaction_session_timeout = '2s'; BEGIN; SELECT 1 FROM requests FOR UPDATE"))
	equal(t, "status", must(agent.Cancel(ctx, api.Cancel{RequestID: id})).Status, api.StatusCancelled)
}
