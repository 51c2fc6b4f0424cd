package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/handoff/handoff/bots/slack/slacktest"
)

// underLimits turns on Slack's rate limits, and times what a person should not have
// to wait for while a backlog does.
func underLimits(s *stage) ([]row, error) {
	backlog := s.size(300)
	code, codeErr := codeBehindBacklog(s, backlog)
	reply, err := replyAfterReconnect(s, backlog)
	return []row{
		timing(fmt.Sprintf("Under Slack's limits, a code prompt behind %d others, slowest of %d", backlog, limitTries), code),
		timing(fmt.Sprintf("Under Slack's limits, a typed reply after a reconnect with %d pending, slowest of %d", backlog, limitTries), reply),
	}, cmp.Or(codeErr, err)
}

const limitTries = 3

func codeBehindBacklog(s *stage, backlog int) (time.Duration, error) {
	si, err := s.site(s.binary)
	if err != nil {
		return 0, err
	}
	si.slack.Limit()
	if _, err := si.askMany(backlog); err != nil {
		return 0, err
	}
	var posts series
	for range limitTries {
		posts.time(func() error {
			_, _, err := si.prompt("2fa_code")
			return err
		})
	}
	return posts.slowest(), posts.err
}

// replyAfterReconnect times a typed yes, as the bot may not take one before it has
// made sure that it missed no refusal.
func replyAfterReconnect(s *stage, backlog int) (time.Duration, error) {
	si, err := s.site(s.binary)
	if err != nil {
		return 0, err
	}
	prompts, ids := make([]slacktest.Message, limitTries), make([]string, limitTries)
	for i := range prompts {
		var asked func() (string, error)
		if prompts[i], asked, err = si.prompt("approval"); err == nil {
			ids[i], err = asked()
		}
		if err != nil {
			return 0, err
		}
	}
	if _, err := si.askMany(backlog); err != nil {
		return 0, err
	}
	if err := si.delivered(); err != nil {
		return 0, err
	}
	si.slack.Limit()
	var replies series
	for i, m := range prompts {
		outcome := si.waitForApproval(ids[i])
		si.slack.Drop()
		if err := si.slack.Connected(s.ctx); err != nil {
			return 0, err
		}
		replies.time(func() error {
			if err := si.slack.Type(s.ctx, slacktest.Reply{User: person, Channel: m.Channel, Thread: m.TS, Text: "yes"}); err != nil {
				return err
			}
			return <-outcome
		})
	}
	return replies.slowest(), replies.err
}
