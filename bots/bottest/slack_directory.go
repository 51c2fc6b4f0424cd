package bottest

import (
	"slices"
	"strings"
)

// A SlackIDState is what a look-up says of a channel or a user.
type SlackIDState int

// The ways in which an id can differ from an active person, or from a public
// channel that the bot is in.
const (
	SlackUnknown   SlackIDState = iota + 1 // no such channel or user
	SlackRetired                           // an archived channel or a deactivated user
	SlackNotJoined                         // a channel that the bot is not in
	SlackPrivate                           // a private channel
	SlackExternal                          // a channel shared with another organisation
	SlackBot                               // a bot's user
)

// SetID sets what look-ups say of a channel or a user. Posts are not affected.
func (s *Slack) SetID(id string, state SlackIDState) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ids[id] = state
}

// SetScopes sets the scopes that the bot token reports, and that look-ups need.
func (s *Slack) SetScopes(scopes ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scopes = strings.Join(scopes, ",")
}

// SetBotApp makes the bot token that of another app than the app-level token's.
func (s *Slack) SetBotApp(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.app = id
}

// The methods below need the lock.

func (s *Slack) scoped(scope string, result slackResult) slackResult {
	if !slices.Contains(strings.Split(s.scopes, ","), scope) {
		return slackResult{Error: "missing_scope"}
	}
	return result
}

func (s *Slack) userInfo(id string) slackResult {
	state := s.ids[id]
	if state == SlackUnknown {
		return slackResult{Error: "user_not_found"}
	}
	return slackResult{User: slackUser{ID: id, Name: strings.ToLower(id), Deleted: state == SlackRetired, IsBot: state == SlackBot}}
}

func (s *Slack) channelInfo(id string) slackResult {
	state := s.ids[id]
	if state == SlackUnknown {
		return slackResult{Error: "channel_not_found"}
	}
	return slackResult{Channel: slackChannel{
		ID: id, Name: strings.ToLower(id), Archived: state == SlackRetired, Member: state != SlackNotJoined,
		Private: state == SlackPrivate, External: state == SlackExternal,
	}}
}
