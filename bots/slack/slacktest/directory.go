package slacktest

import (
	"slices"
	"strings"
)

// An IDState is what a look-up says of a channel or a user.
type IDState int

// The ways in which an id can differ from an active person, or from a public
// channel that the bot is in.
const (
	Unknown   IDState = iota + 1 // no such channel or user
	Retired                      // an archived channel or a deactivated user
	NotJoined                    // a channel that the bot is not in
	Private                      // a private channel
	External                     // a channel shared with another organisation
	Bot                          // a bot's user
)

// SetID sets what look-ups say of a channel or a user. Posts are not affected.
func (s *Server) SetID(id string, state IDState) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ids[id] = state
}

// SetScopes sets the scopes that the bot token reports, and that look-ups need.
func (s *Server) SetScopes(scopes ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scopes = strings.Join(scopes, ",")
}

// SetBotApp makes the bot token that of another app than the app-level token's.
func (s *Server) SetBotApp(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.app = id
}

// The methods below need the lock.

func (s *Server) scoped(scope string, result slackResult) slackResult {
	if !slices.Contains(strings.Split(s.scopes, ","), scope) {
		return slackResult{Error: "missing_scope"}
	}
	return result
}

func (s *Server) userInfo(id string) slackResult {
	state := s.ids[id]
	if state == Unknown {
		return slackResult{Error: "user_not_found"}
	}
	return slackResult{User: slackUser{ID: id, Name: strings.ToLower(id), Deleted: state == Retired, IsBot: state == Bot}}
}

func (s *Server) channelInfo(id string) slackResult {
	state := s.ids[id]
	if state == Unknown {
		return slackResult{Error: "channel_not_found"}
	}
	return slackResult{Channel: slackChannel{
		ID: id, Name: strings.ToLower(id), Archived: state == Retired, Member: state != NotJoined,
		Private: state == Private, External: state == External,
	}}
}
