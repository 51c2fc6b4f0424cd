package slack

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/handoff/handoff/relay/api"
)

// refusalRest is how long the bot waits to list a group again, after a refusal that
// only an admin can mend.
const refusalRest = 30 * time.Second

// Members returns the user ids in a user group. A refusal of the token says nothing
// about the group, so it is not [api.Permanent].
func (b *Bot) Members(ctx context.Context, group string) ([]string, error) {
	ids, err := b.api.GetUserGroupMembersContext(ctx, group)
	err = b.forRelay(api.LimitMethod, err)
	if why, ok := errors.AsType[*failure](err); ok && why.permanent && !why.noGroup {
		return nil, api.LimitAddress.RetryAfter(refusalRest, why)
	}
	return ids, err
}

// noteGroupChange tells the relay if the event is a change of a group's members.
func (b *Bot) noteGroupChange(event json.RawMessage) {
	var change struct {
		Type    string   `json:"type"`
		Group   string   `json:"subteam_id"`
		Added   []string `json:"added_users"`
		Removed []string `json:"removed_users"`
	}
	if json.Unmarshal(event, &change) == nil && change.Type == eventGroupChanged {
		b.desk.GroupChanged(via, change.Group, change.Added, change.Removed)
	}
}

// DiagnoseGroup checks that the bot can list a user group, and returns its members.
func DiagnoseGroup(ctx context.Context, cfg Config, group string) ([]string, api.Finding) {
	b := New(cfg, nil, nil)
	defer b.http.CloseIdleConnections()
	subject := "the user group " + group
	ids, err := b.api.GetUserGroupMembersContext(ctx, group)
	if err == nil && len(ids) == 0 {
		return nil, api.Finding{Severity: api.Problem, Text: subject + " has no members", Fix: "add people to it in Slack"}
	} else if err == nil {
		return ids, api.Finding{Text: fmt.Sprintf("%s can be listed; members: %d", subject, len(ids))}
	}
	why := explain(err, botTokenSetting)
	finding := api.Finding{Severity: api.Warning, Text: subject + " cannot be listed: " + why.text, Fix: cmp.Or(why.fix, "try again in a minute")}
	if why.permanent {
		finding.Severity = api.Problem
	}
	if why.code == "missing_scope" {
		finding.Fix = "the bot needs the scope " + scopeGroups + "; paste the output of `handoff manifest` into the app's App Manifest page, and reinstall the app"
	}
	return nil, finding
}
