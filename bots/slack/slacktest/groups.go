package slacktest

import "context"

type slackGroupChanged struct {
	Type  string `json:"type"`
	Group string `json:"subteam_id"`
}

// SetGroup sets the members of a user group, and tells nobody.
func (s *Server) SetGroup(id string, members ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.groups[id] = members
}

// AnnounceGroup says that a group's members changed, and waits for the acknowledgement.
func (s *Server) AnnounceGroup(ctx context.Context, id string) error {
	_, err := s.emit(ctx, "events_api", slackCallback[slackGroupChanged]{
		Type: "event_callback", TeamID: slackTeam, Event: slackGroupChanged{Type: "subteam_members_changed", Group: id},
	})
	return err
}

// groupMembers needs the lock.
func (s *Server) groupMembers(id string) slackResult {
	members, ok := s.groups[id]
	if !ok {
		return slackResult{Error: "no_such_subteam"}
	}
	return slackResult{Users: members}
}
