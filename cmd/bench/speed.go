package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/handoff/handoff/bots/bottest"
)

// roundTrip times a call until its Slack post, then a click until each waiter has
// returned.
func (si *site) roundTrip(out, back *series, waiters ...agent) {
	var m bottest.SlackMessage
	var asked func() (string, error)
	out.time(func() (err error) {
		m, asked, err = si.prompt()
		return err
	})
	if out.err != nil {
		return
	}
	id, _ := asked() // if the call failed after all, the waits say so
	var outcomes []<-chan error
	for _, waiter := range waiters {
		outcomes = append(outcomes, waiter.waitForApproval(id))
	}
	acknowledged := make(chan error, 1)
	back.time(func() (err error) {
		go func() { acknowledged <- si.approve(m) }()
		for _, outcome := range outcomes {
			err = cmp.Or(err, <-outcome)
		}
		return err
	})
	if back.err == nil {
		back.err = <-acknowledged
	}
}

func latency(s *stage) ([]row, error) {
	floor, floorErr := s.floor()
	si, err := s.site()
	if err := cmp.Or(floorErr, err); err != nil {
		return nil, err
	}
	var base, out, back series
	for range s.size(400) {
		base.time(func() error {
			_, err := floor.ask("the api")
			return err
		})
		si.roundTrip(&out, &back, si.agent)
	}
	if err := cmp.Or(base.err, out.err, back.err); err != nil {
		return nil, err
	}
	return []row{
		atMostTimes("MCP call to Slack post, p50", out.median(), base.median(), 2.5),
		atMostTimes("Click to the waiting agent's return, p50", back.median(), base.median(), 2.5),
	}, nil
}

// replicas starts a waiting call on each of two relays, and times the later to return.
// Slack gives the click to just one of them.
func replicas(s *stage) ([]row, error) {
	if !s.onPostgres {
		return nil, nil
	}
	si, err := s.site()
	if err != nil {
		return nil, err
	}
	other, err := si.replica()
	if err != nil {
		return nil, err
	}
	var out, back series
	for range s.size(200) {
		si.roundTrip(&out, &back, si.agent, other.agent)
	}
	if err := cmp.Or(out.err, back.err); err != nil {
		return nil, err
	}
	return []row{within("Click to a waiter on another replica, p50", back.median(), 50*time.Millisecond)}, nil
}

// throughput has the floor and the relay take bursts in turn. Each of the relay's
// is delivered in full before the next begins.
func throughput(s *stage) ([]row, error) {
	floor, floorErr := s.floor()
	si, err := s.site()
	if err := cmp.Or(floorErr, err); err != nil {
		return nil, err
	}
	db, err := openDatabase(si.source)
	if err != nil {
		return nil, err
	}
	defer db.Close()

	burst := s.size(1600)
	var base, console, slack series
	for range 5 {
		for _, turn := range []struct {
			*series
			agent
		}{{&base, floor.agent}, {&console, si.console}, {&slack, si.agent}} {
			turn.time(func() error {
				_, err := turn.askMany(burst)
				return err
			})
			if err := cmp.Or(turn.err, s.until("the prompts to be sent", noRows(db, "deliveries WHERE due_at > 0"))); err != nil {
				return nil, err
			}
		}
		s.tick()
	}
	if posts := len(si.slack.Calls("chat.postMessage")); posts != 5*burst {
		return nil, fmt.Errorf("%d requests made %d Slack posts", 5*burst, posts)
	}
	rate := func(to string, got *series) row {
		perSecond := func(s *series) float64 { return float64(burst) / s.median().Seconds() }
		ratio := perSecond(got) / perSecond(&base)
		return row{"Requests accepted a second, 32 callers, while delivered to " + to,
			fmt.Sprintf("%.2f× (%.0f against %.0f)", ratio, perSecond(got), perSecond(&base)), "at least 0.6×", ratio >= 0.6}
	}
	return []row{rate("the console", &console), rate("Slack", &slack)}, nil
}
