package ui

import (
	"net/http"

	"github.com/handoff/handoff/relay/history"
)

const grantsPerPage = 50

type grantsPage struct {
	Key    string
	Grants []history.LiveGrant
	Pager  pager
}

func (s *server) grants(r *http.Request) (view, error) {
	query := r.URL.Query()
	filter := history.GrantFilter{Key: query.Get("key"), Before: query.Get("before"), Limit: grantsPerPage + 1}
	grants, err := s.operator.Grants(r.Context(), filter)
	next := ""
	if len(grants) > grantsPerPage {
		grants, next = grants[:grantsPerPage], grants[grantsPerPage-1].ID
	}
	// The page is not kept fresh, as a row must not move under a Revoke button.
	return view{Template: "grants", Title: "Live grants", Section: "/grants", Data: grantsPage{filter.Key, grants, newPager(r, next)}}, err
}

func (s *server) revokeGrant(r *http.Request) (outcome, error) {
	return outcome{"/grants", "The grant is revoked. Calls that it covered ask again."}, s.operator.RevokeGrant(r.Context(), r.PathValue("id"))
}
