package client

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/handoff/handoff/relay/api"
)

const unknownProject = `{"error":{"code":"invalid_argument","message":"\"project\" is not an argument of this tool, which takes call_id"}}`

func TestAnOlderRelayGetsOnlyTheArgumentsThatItKnows(t *testing.T) {
	bodies := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- string(body)
		switch {
		case strings.Contains(string(body), `"project"`):
			say(http.StatusBadRequest, unknownProject)(w, r)
		case len(bodies) == 2:
			ok(pendingCall)(w, r)
		default:
			ok(`{"decision":"allow","request_ids":["r1"]}`)(w, r)
		}
	}))
	defer server.Close()
	c, err := New(server.URL, "key")
	if err != nil {
		t.Fatal(err)
	}
	call := api.ToolCall{Source: api.SourceGate, ToolName: "Bash", Input: []byte(`{"command":"ls"}`), Cwd: "/app/web", Project: "/app"}
	verdict, err := c.Permit(t.Context(), call, time.Minute, nil)
	if err != nil || verdict.Decision != api.DecisionAllow || len(bodies) != 3 {
		t.Fatalf("got %+v and %v after %d calls, want an allow after 3", verdict, err, len(bodies))
	}
	for range 3 {
		if body := <-bodies; !strings.Contains(body, `"source":"gate","tool_name":"Bash","input":{"command":"ls"},"cwd":"/app/web"`) {
			t.Errorf("a released argument was lost: %s", body)
		}
	}
}

func TestOnlyAnUnknownArgumentIsTriedAgainAndOnlyOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for refusal, want := range map[string][]string{
			unknownProject: {permit, permit, withdraw},
			`{"error":{"code":"invalid_argument","message":"project is too long"}}`: {permit, withdraw},
		} {
			s := play(t, say(http.StatusBadRequest, refusal))
			s.denies(t.Context(), t, time.Minute, "project")
			if !slices.Equal(s.paths, want) {
				t.Errorf("after %s the relay saw %q, want %q", refusal, s.paths, want)
			}
		}
	})
}
