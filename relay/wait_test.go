package relay_test

import (
	"context"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

// startWait returns once the call is the request's newest waiter.
func (w *world) startWait(ctx context.Context, agent *relay.Agent, id string) <-chan api.Result {
	w.t.Helper()
	before, result := w.Waiters(id), make(chan api.Result, 1)
	go func() {
		got, _ := agent.Check(ctx, api.Check{RequestID: id, WaitSeconds: 45})
		result <- got
	}()
	eventually(w.t, "the call to wait", func() bool { return w.Waiters(id) > before })
	return result
}

func TestACodeGoesToTheNewestConnectedWaiter(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{}).Key
		for range 5 {
			id, m := w.ask(w.as(key), api.Ask{Kind: api.KindCode})
			oldest, retry := w.startWait(t.Context(), w.as(key), id), w.startWait(t.Context(), w.as(key), id)
			cancelled := w.as(key)
			cancelled.NameCall("7")
			uncertain := w.startWait(t.Context(), cancelled, id)
			check(w.as(key).CancelCall(t.Context(), "7"))
			ctx, disconnect := context.WithCancel(t.Context())
			gone := w.startWait(ctx, w.as(key), id)
			disconnect()

			check(w.act(ana, m, api.Input{Action: api.ActionCode, Text: "407319"}))
			first := <-oldest
			equal(t, "codes", []string{first.Code, (<-retry).Code, (<-uncertain).Code, (<-gone).Code}, []string{"", "407319", "", ""})
			equal(t, "the oldest's status", first.Status, api.StatusDone)
		}
	})
}

// It measures the whole heap, so it does not run in parallel.
func TestAWaitKeepsNoCopyOfTheToolInput(t *testing.T) {
	defer catch(t)
	const waits, size = 20, 512 << 10
	heap := func() int {
		runtime.GC()
		runtime.GC() // the second empties the pools
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	w := newWorld(t, "")
	agent := w.agent("")
	call := func(waitSeconds float64) api.ToolCall {
		return api.ToolCall{
			CallID: "same", Source: api.SourcePermissionRequest, ToolName: "upload", WaitSeconds: waitSeconds,
			Input: []byte(`{"content":"` + strings.Repeat("x", size) + `"}`),
		}
	}
	id := must(agent.Permit(t.Context(), call(0))).RequestIDs[0]
	m := w.posted(id, 1)[0]

	before := heap()
	var calls sync.WaitGroup
	t.Cleanup(calls.Wait)
	for range waits / 2 {
		calls.Go(func() {
			defer catch(t)
			equal(t, "status", must(agent.Check(t.Context(), api.Check{RequestID: id, WaitSeconds: 45})).Status, api.StatusApproved)
		})
		calls.Go(func() {
			defer catch(t)
			equal(t, "decision", must(agent.Permit(t.Context(), call(45))).Decision, api.DecisionAllow)
		})
	}
	eventually(t, "the calls to wait", func() bool { return w.Waiters(id) == waits })
	if grown := heap() - before; grown > 5*size {
		t.Errorf("%d waits on an input of %d bytes keep %d bytes", waits, size, grown)
	}
	check(w.act(ana, m, approve))
	calls.Wait()
}

func TestAWaitSeesAnAnswerThatCameJustBeforeIt(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		id, m := w.ask(w.agent("default"), api.Ask{})
		ctx, giveUp := context.WithTimeout(t.Context(), time.Minute)
		defer giveUp()
		status := must(w.WaitAfter(ctx, id, func() { check(w.act(ana, m, approve)) }))
		equal(t, "status", status, api.StatusApproved)
	})
}

func TestACallThatWasCancelledOnAnotherReplicaLeavesTheCode(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key, other := w.key(relay.KeyOptions{}).Key, w.replica()
		call := func(id string) *relay.Agent {
			agent := w.as(key)
			agent.NameCall(id)
			return agent
		}
		id, m := w.ask(w.as(key), api.Ask{Kind: api.KindCode})
		waiting := w.startWait(t.Context(), call("7"), id)
		check(other.as(key).CancelCall(t.Context(), "7"))
		check(w.act(ana, m, api.Input{Action: api.ActionCode, Text: "407319"}))
		got := <-waiting
		equal(t, "the cancelled call", string(got.Status)+got.Code, "code_ready")

		w.pass(time.Second)
		later := call("7") // ids start again in each client
		check(other.agent("default").CancelCall(t.Context(), "7"))
		equal(t, "a later call, which only another key has cancelled", w.check(later, id).Code, "407319")
	})
}
