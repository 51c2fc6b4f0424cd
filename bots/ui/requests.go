package ui

import "net/http"

func (s *server) waiting(*http.Request) (view, error) {
	return problem("Waiting", "List the open requests with handoff requests list."), nil
}
