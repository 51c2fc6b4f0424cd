package ui

import (
	"net/http"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/history"
)

type unaskedPage struct {
	Filter   history.UnaskedFilter
	Keys     []relay.Key
	Sessions []history.UnaskedSession
	Pager    pager
}

func (s *server) unasked(r *http.Request) (view, error) {
	query := r.URL.Query()
	filter := history.UnaskedFilter{Key: query.Get("key"), Session: query.Get("session"), Before: query.Get("before")}
	page, err := s.operator.Unasked(r.Context(), filter)
	if err != nil {
		return view{}, err
	}
	keys, err := s.operator.Keys(r.Context())
	return view{
		Template: "unasked", Title: "Calls that asked nobody", Section: "/unasked",
		Data: unaskedPage{filter, keys, page.Sessions, newPager(r, page.Next)},
	}, err
}
