package relay_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/history"
)

// TestMain makes the model test repeatable and quick, and runs more tests at once
// than there are cores, as many wait for the relay's next poll. The command line is
// read later, so -rapid.seed and -rapid.checks still explore further.
func TestMain(m *testing.M) {
	check(flag.Set("test.parallel", "6"))
	check(errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "40"), flag.Set("rapid.steps", "20"), flag.Set("rapid.nofailfile", "true")))
	os.Exit(m.Run())
}

// A model is what the package comment's diagram says of one request.
type model struct {
	kind      api.Kind
	needed    int // 0 on the route that has only ana
	hoursLeft int
	approvers string
	history   string // its statuses after pending
}

func (m model) status() string {
	statuses := strings.Fields("pending " + m.history)
	return statuses[len(statuses)-1]
}

func (m model) open() bool { return m.status() == "pending" || m.status() == "code_ready" }

func (m model) become(status string) model {
	m.history += " " + status
	return m
}

// step returns the model after an operation, and what its caller should see.
func (m model) step(op string) (model, string) {
	verb, who, _ := strings.Cut(op, " by ")
	switch {
	case verb == "hour":
		if m.hoursLeft--; m.status() == "code_ready" || (m.open() && m.hoursLeft == 0) {
			return m.become("expired"), ""
		}
		return m, ""
	case verb == "read" && m.status() == "code_ready":
		return m.become("done"), "code_ready123456"
	case verb == "cancel" && m.open():
		return m.become("cancelled"), "cancelled"
	case verb == "read", verb == "cancel":
		return m, m.status()
	case who == "stranger", who == "bo" && m.needed == 0:
		return m, "forbidden"
	case m.status() != "pending":
		return m, "conflict"
	case verb == "deny":
		return m.become("denied"), "ok"
	case verb == "code" && m.kind == api.KindCode:
		return m.become("code_ready"), "ok"
	case verb == "done" && m.kind == api.KindManual:
		return m.become("done"), "ok"
	case verb != "approve" || m.kind != api.KindApproval:
		return m, "invalid_argument"
	case strings.Contains(m.approvers, who):
		return m, "conflict"
	}
	if m.approvers += " " + who; len(strings.Fields(m.approvers)) >= m.needed {
		return m.become("approved"), "ok"
	}
	return m, "ok"
}

// explain returns the models that some order of the operations leads to, among
// the orders in which each caller sees what it did see.
func (m model) explain(ops, seen []string) (ends []model) {
	if len(ops) == 0 {
		return []model{m}
	}
	for i, op := range ops {
		if next, want := m.step(op); want == seen[i] {
			ends = append(ends, next.explain(slices.Delete(slices.Clone(ops), i, i+1), slices.Delete(slices.Clone(seen), i, i+1))...)
		}
	}
	return ends
}

// A subject is a real request beside its model.
type subject struct {
	model
	prompt api.Message
}

func (w *world) perform(s *subject, agent *relay.Agent, op string) string {
	verb, who, _ := strings.Cut(op, " by ")
	switch id := s.prompt.Request.ID; verb {
	case "read":
		result := w.check(agent, id)
		return string(result.Status) + result.Code
	case "cancel":
		result := must(agent.Cancel(w.t.Context(), api.Cancel{RequestID: id}))
		return string(result.Status) + result.Code
	}
	user := map[string]api.User{"ana": ana, "bo": bo, "stranger": stranger}[who]
	err := w.act(user, s.prompt, api.Input{Action: api.Action(verb), Text: "123456"})
	if refusal, ok := errors.AsType[*api.Error](err); ok {
		return string(refusal.Code)
	}
	check(err)
	return "ok"
}

// audited returns a request's statuses after pending, as its audit trail has them.
func (w *world) audited(s *subject) (statuses string) {
	for event, err := range w.Operator().Audit(w.t.Context(), history.AuditFilter{RequestID: s.prompt.Request.ID}) {
		if check(err); event.Status != "pending" {
			statuses += " " + event.Status
		}
	}
	return statuses
}

func TestTheRelayBehavesAsItsModelUnderRaces(t *testing.T) {
	defer catch(t)
	operation := rapid.SampledFrom([]string{
		"read", "read", "read", "cancel", "approve by ana", "approve by ana", "approve by bo", "approve by stranger",
		"deny by ana", "code by ana", "code by ana", "code by bo", "done by ana",
	})
	each(t, func(t *testing.T, w *world) {
		replicas, hook := []*world{w, w.replica()}, newReceiver(t)
		keys := map[int]string{0: w.key(relay.KeyOptions{}).Key, 2: w.key(relay.KeyOptions{Route: "pair"}).Key}
		var all []*subject

		rapid.Check(t, func(t *rapid.T) {
			var subjects []*subject
			ask := func(t *rapid.T) {
				s := &subject{model: model{
					kind:      rapid.SampledFrom([]api.Kind{api.KindApproval, api.KindCode, api.KindManual}).Draw(t, "kind"),
					needed:    rapid.SampledFrom([]int{0, 2}).Draw(t, "approvals"),
					hoursLeft: rapid.IntRange(1, 3).Draw(t, "hours"),
				}}
				_, s.prompt = w.ask(w.as(keys[s.needed]), api.Ask{Kind: s.kind, TTLSeconds: new(float64(s.hoursLeft * 3600)), CallbackURL: hook.URL})
				subjects, all = append(subjects, s), append(all, s)
			}
			// An hour passes while the operations run, if passes is set.
			race := func(t *rapid.T, passes bool) {
				s := subjects[len(subjects)-1-rapid.IntRange(0, min(1, len(subjects)-1)).Draw(t, "request")]
				ops := rapid.SliceOfN(operation, 1, 4).Draw(t, "operations")
				seen := together(len(ops)+1, func(i int) string {
					if i < len(ops) {
						return replicas[i%2].perform(s, replicas[i%2].as(keys[s.needed]), ops[i])
					}
					if passes {
						w.pass(time.Hour)
					}
					return ""
				})
				if !passes {
					seen = seen[:len(ops)]
				} else {
					ops = append(ops, "hour")
					for _, other := range all {
						if other != s {
							other.model, _ = other.step("hour")
						}
					}
				}
				must(w.Desk().View(w.t.Context(), ana, s.prompt.DeliveryID)) // so that a passed deadline is on record
				ends, history := s.explain(ops, seen), w.audited(s)
				i := slices.IndexFunc(ends, func(m model) bool { return m.history == history })
				if i < 0 {
					t.Fatalf("from %+v, no order of %q gives %q and the statuses%s", s.model, ops, seen, history)
				}
				s.model = ends[i]
			}
			ask(t)
			t.Repeat(map[string]func(*rapid.T){
				"ask":            ask,
				"race":           func(t *rapid.T) { race(t, false) },
				"race the clock": func(t *rapid.T) { race(t, true) },
			})
		})

		// In the end every change has been called back.
		w.pass(24 * time.Hour)
		endings := map[string]bool{}
		for _, s := range all {
			if s.open() {
				s.model = s.become("expired")
			}
			endings[s.history] = true
			eventually(t, fmt.Sprintf("the callbacks of %+v", s.model), func() bool {
				var called []string
				for _, p := range hook.got() {
					if p.Data.RequestID == s.prompt.Request.ID {
						called = append(called, string(p.Data.Status))
					}
				}
				return slices.Equal(slices.Compact(slices.Sorted(slices.Values(called))), slices.Sorted(strings.FieldsSeq(s.history)))
			})
			equal(t, "audit trail", w.audited(s), s.history)
		}
		for _, path := range []string{" approved", " denied", " done", " expired", " cancelled", " code_ready done", " code_ready expired"} {
			equal(t, "a request ended as"+path, endings[path], true)
		}
	})
}
