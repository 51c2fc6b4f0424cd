package ui

import (
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/handoff/handoff/bots/card"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/history"
)

type requestList struct {
	Requests []history.RequestRow
	Pager    pager
}

func (s *server) listRequests(r *http.Request, filter history.RequestFilter) (requestList, error) {
	filter.Before = r.URL.Query().Get("before")
	page, err := s.operator.Requests(r.Context(), filter)
	return requestList{page.Requests, newPager(r, page.Next)}, err
}

func (s *server) waiting(r *http.Request) (view, error) {
	list, err := s.listRequests(r, history.RequestFilter{})
	return view{Template: "waiting", Title: "Waiting", Section: "/", Fresh: true, Data: list}, err
}

type historyPage struct {
	requestList
	Filter       history.RequestFilter
	From, To     string // dates, as the form has them
	Filtered     bool
	Statuses     []api.Status
	RequestKinds []api.Kind
}

func (s *server) history(r *http.Request) (view, error) {
	query := r.URL.Query()
	field := func(name string) string { return strings.TrimSpace(query.Get(name)) }
	page := historyPage{
		Filter: history.RequestFilter{All: true, Search: field("q"), Key: field("key"), Person: field("person"), Status: field("status"), Kind: field("kind")},
		From:   field("from"), To: field("to"),
		Statuses: []api.Status{
			api.StatusPending, api.StatusCodeReady, api.StatusApproved, api.StatusDenied, api.StatusDone, api.StatusExpired, api.StatusCancelled,
		},
		RequestKinds: []api.Kind{api.KindApproval, api.KindQuestion, api.KindCode, api.KindCaptcha, api.KindSignIn, api.KindManual},
	}
	var err error
	if page.Filter.Since, err = dayStart(page.From, 0); err != nil {
		return view{}, err
	}
	if page.Filter.Until, err = dayStart(page.To, 1); err != nil { // the last day counts whole
		return view{}, err
	}
	page.Filtered = page.Filter != history.RequestFilter{All: true}
	page.requestList, err = s.listRequests(r, page.Filter)
	return view{Template: "history", Title: "History", Section: "/history", Data: page}, err
}

// dayStart returns midnight UTC, some days after a date. No date is the zero time.
func dayStart(date string, daysAfter int) (time.Time, error) {
	if date == "" {
		return time.Time{}, nil
	}
	day, err := time.Parse(time.DateOnly, date)
	if err != nil {
		return time.Time{}, &api.Error{Code: api.InvalidArgument, Message: "Write a date as year, month and day, such as 2026-03-01."}
	}
	return day.AddDate(0, 0, daysAfter), nil
}

type requestPage struct {
	history.RequestDetail
	Card card.Card // its buttons and hint are not drawn
	Open bool
}

func (s *server) request(r *http.Request) (view, error) {
	detail, err := s.operator.Request(r.Context(), r.PathValue("id"))
	if err != nil {
		return view{}, err
	}
	page := requestPage{
		RequestDetail: detail,
		Card:          card.New(api.Message{Request: detail.Request, Shared: true}),
		Open:          detail.Status == api.StatusPending || detail.Status == api.StatusCodeReady,
	}
	v := view{Template: "request", Title: page.Card.Title, Section: "/history", Fresh: page.Open, Data: page}
	if page.Open {
		v.Section = "/"
	}
	for _, callback := range detail.Callbacks {
		v.Fresh = v.Fresh || callback.State == "queued"
	}
	return v, nil
}

func (s *server) cancel(r *http.Request) (outcome, error) {
	id := r.PathValue("id")
	return outcome{"/requests/" + url.PathEscape(id), "The request is cancelled."}, s.operator.Cancel(r.Context(), id)
}

func (s *server) resend(r *http.Request) (outcome, error) {
	id := r.PathValue("id")
	return outcome{"/requests/" + url.PathEscape(id), "The latest callback is queued again. A running relay sends it."}, s.operator.Resend(r.Context(), id)
}
