package slacktest

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
)

const slackMaxView = 250_000 // bytes

// OpenHome has user open the app's Home tab, and waits for the acknowledgement.
func (s *Server) OpenHome(ctx context.Context, user string) error {
	_, err := s.emit(ctx, "events_api", slackCallback[slackHomeOpened]{
		Type: "event_callback", TeamID: slackTeam,
		Event: slackHomeOpened{Type: "app_home_opened", User: user, Channel: "D" + user[1:], Tab: "home"},
	})
	return err
}

// Home waits for a user's Home tab to show text. It returns the tab as a message
// with no channel, whose buttons can be pressed like any others.
func (s *Server) Home(ctx context.Context, user, text string) (home Message, err error) {
	err = s.await(ctx, "home of "+user, func() bool {
		home = s.homes[user]
		return strings.Contains(home.Shown, text)
	})
	if err != nil {
		return home, fmt.Errorf("the Home tab of %s does not show %q: %w", user, text, err)
	}
	return home, nil
}

// publish needs the lock.
func (s *Server) publish(args url.Values) slackResult {
	user, raw := args.Get("user_id"), args.Get("view")
	var view slackNode
	if err := json.Unmarshal([]byte(raw), &view); err != nil {
		return s.violate("invalid_arguments", err.Error())
	}
	var l slackLayout
	l.require(view.Type == "home" && user != "", "not somebody's Home tab")
	l.within("bytes of a view", len(raw), 1, slackMaxView)
	if l.blocks(view.Blocks, 100); l.breach() != "" {
		return s.violate("invalid_arguments", l.breach())
	}
	s.homes[user] = Message{
		User: slackBotUser, OnlyFor: user, Shown: strings.Join(l.shown, "\n"), Markup: strings.Join(l.markup, "\n"), Buttons: l.buttons,
	}
	s.signal("home of " + user)
	return slackResult{}
}
