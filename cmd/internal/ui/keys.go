package ui

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/handoff/handoff/relay"
)

const keysPerPage = 25

type keysPage struct {
	Keys  []keyPanel
	Only  bool // one key was asked for
	Pager pager
}

type keyPanel struct {
	relay.KeyDetail
	PolicyText string
}

// keys lists the keys by name, or shows the one that the query names.
func (s *server) keys(r *http.Request) (view, error) {
	query := r.URL.Query()
	names, next := []string{query.Get("key")}, ""
	page := keysPage{Only: names[0] != ""}
	if !page.Only {
		keys, err := s.operator.Keys(r.Context())
		if err != nil {
			return view{}, err
		}
		names = nil
		for _, key := range keys {
			if key.Name > query.Get("before") {
				names = append(names, key.Name)
			}
		}
		slices.Sort(names) // the database may collate otherwise than the cursor compares
	}
	if len(names) > keysPerPage {
		names, next = names[:keysPerPage], names[keysPerPage-1]
	}
	for _, name := range names {
		key, err := s.operator.Key(r.Context(), name)
		if err != nil {
			return view{}, err
		}
		panel := keyPanel{key, string(key.Policy)}
		var indented bytes.Buffer
		if json.Indent(&indented, key.Policy, "", "  ") == nil { // a broken policy is shown as it is stored
			panel.PolicyText = indented.String()
		}
		page.Keys = append(page.Keys, panel)
	}
	page.Pager = newPager(r, next)
	return view{Template: "keys", Title: "Keys", Section: "/keys", Data: page}, nil
}

func (s *server) pauseKey(r *http.Request) (outcome, error) {
	name := r.PathValue("name")
	return outcome{"/keys", name + " is paused. Its open requests are cancelled, and its grants have ended."}, s.operator.PauseKey(r.Context(), name)
}

func (s *server) resumeKey(r *http.Request) (outcome, error) {
	name := r.PathValue("name")
	return outcome{"/keys", name + " is resumed, and can ask again."}, s.operator.ResumeKey(r.Context(), name)
}
