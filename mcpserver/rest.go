package mcpserver

import (
	"net/http"
	"slices"
	"strings"

	"github.com/handoff/handoff/relay"
)

// rest serves each tool as a POST: its arguments in, its result out.
func (s *server) rest() agentHandler {
	table := tools()
	var names []string
	for _, t := range table {
		names = append(names, t.name)
	}
	return func(w http.ResponseWriter, r *http.Request, agent *relay.Agent, body []byte) {
		i := slices.Index(names, r.PathValue("tool"))
		if i < 0 {
			s.writeError(w, r, &relay.Error{Code: relay.NotFound, Message: "there is no such tool: use one of " + strings.Join(names, ", ")})
			return
		}
		result, err := table[i].run(r.Context(), agent, body)
		if err != nil {
			s.writeError(w, r, err)
			return
		}
		writeJSON(w, http.StatusOK, result)
	}
}

type freeKey struct {
	Key           string `json:"key" jsonschema:"Shown only here."`
	SigningSecret string `json:"signing_secret" jsonschema:"Signs this key's callbacks."`
	Plan          string `json:"plan" jsonschema:"Always free."`
	Name          string `json:"name" jsonschema:"What the relay's operator knows the key by."`
}

func (s *server) signUp(w http.ResponseWriter, r *http.Request) {
	credentials, err := s.relay.SignUp(r.Context(), s.clientAddress(r))
	if err != nil {
		s.writeError(w, r, err)
		return
	}
	writeJSON(w, http.StatusOK, freeKey{credentials.Key, credentials.SigningSecret, "free", credentials.Name})
}
