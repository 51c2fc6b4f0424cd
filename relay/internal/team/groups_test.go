package team

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/models/dbtest"
	"github.com/handoff/handoff/relay/api"
)

type groupChannel struct {
	api.Channel
	err   error
	calls int
}

func (c *groupChannel) Members(context.Context, string) ([]string, error) {
	c.calls++
	return []string{"U1"}, c.err
}

func openWithGroup(t *testing.T, now func() time.Time) *Roster {
	t.Helper()
	db, err := models.OpenSQLite(t.Context(), dbtest.DataDir(t), true)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	r := NewRoster(db, now, func(destination string) string { return destination }, func() {})
	r.Configure(Config{Routes: map[string]api.Route{"oncall": {Group: &api.Group{Via: "chat", ID: "S1"}}}})
	return r
}

func TestAGroupsListIsCachedAndOutlastsAShortOutage(t *testing.T) {
	now, channel := time.Unix(1e9, 0), &groupChannel{}
	r := openWithGroup(t, func() time.Time { return now })
	down := errors.New("down")
	for i, step := range []struct {
		after  time.Duration
		err    error
		calls  int
		member bool
	}{
		{0, nil, 1, true},
		{time.Second, nil, 1, true},
		{time.Minute, api.LimitAddress.RetryAfter(2*time.Minute, down), 2, true},
		{time.Minute, down, 2, true},
		{7 * time.Minute, down, 3, true},
		{time.Minute, down, 4, false},
		{groupRetry, nil, 5, true},
		{groupRefresh, api.Permanent(errors.New("gone")), 6, false},
		{groupRefresh - time.Second, down, 6, false},
		{time.Second, nil, 7, true},
	} {
		now, channel.err = now.Add(step.after), step.err
		err := r.LoadGroups(t.Context(), map[string]api.Channel{"chat": channel})
		member := r.Team().MayAnswer("chat:U1", []string{"oncall"})
		if (err == nil) != (step.err == nil) || channel.calls != step.calls || member != step.member {
			t.Fatalf("step %d: error %v, %d calls, member %t; want %+v", i, err, channel.calls, member, step)
		}
	}
}

func TestAnAnnouncedChangeCountsWithoutALookUp(t *testing.T) {
	r := openWithGroup(t, time.Now)
	if err := r.LoadGroups(t.Context(), map[string]api.Channel{"chat": &groupChannel{}}); err != nil {
		t.Fatal(err)
	}
	r.GroupChanged("chat", "S1", []string{"U2"}, []string{"U1"})
	if people := r.Team().Routes["oncall"].People; !slices.Equal(people, []string{"chat:U2"}) {
		t.Errorf("the route's people are %v", people)
	}
}
