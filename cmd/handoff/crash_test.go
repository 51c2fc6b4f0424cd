package main

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/handoff/handoff/bots/discord/discordtest"
	"github.com/handoff/handoff/bots/slack/slacktest"
	"github.com/handoff/handoff/models/dbtest"
)

// An errand is one request for a code, and what its callers were told about it.
type errand struct {
	task, id string
	answered bool
	codeSeen atomic.Int32
}

// A load asks for codes, enters them on the page and races to read them, on
// whichever relay is up. A step that gets no acknowledgement is not tried again.
type load struct {
	tm          *team
	callbackURL string
	relay       atomic.Pointer[process]
	steps       atomic.Int32

	mu      sync.Mutex
	errands []*errand
}

const (
	errandCode  = "918273"
	mostErrands = 150 // for each worker
)

func (l *load) work(ctx context.Context, worker int) {
	for n := 0; n < mostErrands && ctx.Err() == nil; {
		p, e := l.relay.Load(), &errand{task: fmt.Sprintf("errand%dx%dx", worker, n)}
		got, err := rest(ctx, p.url, l.tm.credentials.Key, "request_human", arguments{"kind": "2fa_code", "task": e.task, "callback_url": l.callbackURL, "idempotency_key": e.task})
		if err != nil {
			time.Sleep(10 * time.Millisecond)
			continue
		}
		n++
		e.id = got.ID
		l.mu.Lock()
		l.errands = append(l.errands, e)
		l.mu.Unlock()
		if n%4 != 0 { // the rest stay pending, and so must be prompted
			l.answer(ctx, p, e)
		}
		l.steps.Add(1)
	}
}

func (l *load) answer(ctx context.Context, p *process, e *errand) {
	link := regexp.MustCompile(e.id + `  (\S+)`)
	var match []string
	for ; match == nil; match = link.FindStringSubmatch(p.stdout.String()) {
		select {
		case <-p.exited:
			return
		case <-ctx.Done():
			return
		case <-time.After(2 * time.Millisecond):
		}
	}
	page, err := send(ctx, http.MethodPost, match[1], "button=code&text="+errandCode, "Content-Type", "application/x-www-form-urlencoded")
	e.answered = err == nil && page.status == http.StatusOK
	var readers sync.WaitGroup
	for range 3 {
		readers.Go(func() {
			if got, _ := rest(ctx, p.url, l.tm.credentials.Key, "check_request", arguments{"request_id": e.id}); got.Code != "" {
				e.codeSeen.Add(1)
			}
		})
	}
	readers.Wait()
}

func TestKillsUnderLoadLoseNothing(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, databaseURL string) {
		tm := newIdleTeam(t, databaseURL)
		tm.edit(`default: \{`, "default: {console: true, ")
		tm.edit(`\z`, "limits: {requests_per_minute: 0, open_requests: 0}\n")
		receiver := tm.recorder(accept)
		tm.start()

		l := &load{tm: tm, callbackURL: receiver.url}
		l.relay.Store(tm.relay)
		ctx, stop := context.WithCancel(t.Context())
		var workers sync.WaitGroup
		defer workers.Wait()
		defer stop()
		for worker := range 4 {
			workers.Go(func() { l.work(ctx, worker) })
		}
		for range 5 {
			before := l.steps.Load()
			eventually(t, "more errands", func() bool { return l.steps.Load() >= min(before+12, 4*mostErrands) })
			tm.relay.stop(syscall.SIGKILL)
			tm.relay = tm.serve()
			l.relay.Store(tm.relay)
		}
		stop()
		workers.Wait()

		agent, answered := tm.relay.agent(tm.credentials.Key), 0
		for _, e := range l.errands {
			got := agent.call("check_request", arguments{"request_id": e.id})
			if got.Code != "" {
				equal(t, got.Code, errandCode)
				e.codeSeen.Add(1)
			}
			switch {
			case e.codeSeen.Load() > 1:
				t.Fatalf("the code of %s was read %d times", e.task, e.codeSeen.Load())
			case got.Status == "pending":
				equal(t, e.answered, false)
				tm.slackPrompt(e.task)
				tm.discordPrompt(anaDiscord, e.task)
			default:
				answered++
				equal(t, got.AnsweredBy, "console")
				eventually(t, "the callbacks of "+e.task, func() bool {
					return receiver.count(e.id, "request.code_ready") > 0 && receiver.count(e.id, "request.done") > 0
				})
			}
		}
		if answered == 0 || answered == len(l.errands) {
			t.Fatalf("%d of %d were answered, which proves nothing", answered, len(l.errands))
		}
	})
}

func TestAnAcknowledgedClickOutlivesAKill(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, databaseURL string) {
		tm := newTeam(t, databaseURL)
		for via, tap := range map[string]func(string, string){"slack": tm.tapSlack, "discord": tm.tapDiscord} {
			id := tm.agent.ask(arguments{"kind": "approval", "task": "Ship by" + via})
			tm.agent.delivered(id)
			tap("by"+via, "Approve")
			tm.relay.stop(syscall.SIGKILL)
			tm.endLeases(databaseURL)
			tm.start()
			equal(t, tm.agent.call("check_request", arguments{"request_id": id}), result{ID: id, Status: "approved", AnsweredBy: "ana", AnsweredVia: via})
		}
		tm.waitForSaid("Approved by ana", 2, 2)
	})
}

func TestSIGTERMEndsEveryWaitDespiteHungPeers(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, databaseURL string) {
		tm := newIdleTeam(t, databaseURL)
		var calls atomic.Int32
		receiver := tm.recorder(func(_ http.ResponseWriter, r *http.Request) {
			if calls.Add(1) == 1 {
				<-r.Context().Done()
			}
		})
		tm.start()
		permission := tm.agent.startTool(testContext(t), "permission_prompt", `{"tool_name":"Bash","input":{"command":"make deploy"}}`)
		tm.slackPrompt("make deploy")
		tm.discordPrompt(anaDiscord, "make deploy")

		tm.slack.Fail("chat.postMessage", slacktest.Fault{Hang: true, Always: true})
		waiting := tm.agent.start("request_human", arguments{"kind": "approval", "task": "Ship the release", "wait_seconds": 45})
		tm.discordPrompt(anaDiscord, "Ship the release")
		dropped := tm.agent.ask(arguments{"kind": "manual", "task": "Never mind", "callback_url": receiver.url})
		tm.agent.call("cancel_request", arguments{"request_id": dropped})
		eventually(t, "both calls to hang", func() bool { return calls.Load() == 1 && len(tm.slack.Calls("chat.postMessage")) > 1 })

		equal(t, tm.relay.stop(syscall.SIGTERM), 0)
		equal(t, waiting().Status, "pending")
		contains(t, permission(), `"behavior":"deny"`, "shutting down")
		lacks(t, tm.relay.stderr.String(), "level=ERROR", "in the middle of sending")

		tm.slack.Fail("chat.postMessage")
		tm.start()
		tm.promptSays("make deploy", "Cancelled")
		tm.slackPrompt("Ship the release")
		eventually(t, "the callback to be sent again", func() bool { return receiver.count(dropped) == 2 })
	})
}

func TestABadTokenStopsOneBotAlone(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		token, bad, good string
		tap              func(*team, string, string)
	}{
		{slacktest.BotToken, "slack", "discord", (*team).tapDiscord},
		{slacktest.AppToken, "slack", "discord", (*team).tapDiscord},
		{discordtest.BotToken, "discord", "slack", (*team).tapSlack},
	} {
		t.Run(c.token, func(t *testing.T) {
			t.Parallel()
			tm := newIdleTeam(t, "")
			tm.edit(c.token, c.token+"-revoked")
			p := tm.serve()
			contains(t, p.waitFor(&p.stderr, `msg="not connected".*`+c.bad+`.*\n`), "token")
			p.waitFor(&p.stderr, `msg=connected.*`+c.good)
			ready := get(t, p.url+"/readyz")
			contains(t, ready, `"`+c.good+`":{"connected":true`)
			contains(t, regexp.MustCompile(`"`+c.bad+`":\{[^}]*`).FindString(ready), `"connected":false`, "token")

			agent := p.agent(tm.credentials.Key)
			id := agent.ask(arguments{"kind": "approval", "task": "Ship the release"})
			c.tap(tm, "Ship the release", "Approve")
			equal(t, agent.wait(id).AnsweredVia, c.good)
			equal(t, strings.Contains(ready+p.stderr.String(), c.token), false)
		})
	}
}
