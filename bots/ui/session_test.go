package ui_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/handoff/handoff/relay"
)

func TestTheTokenWorksOnceAndBecomesACookie(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	id, _ := w.ask(relay.Ask{Kind: relay.KindApproval, Task: "Deploy checkout?"})
	for _, path := range []string{"/", "/history", "/requests/" + id, "/enter", w.entrance + "X"} {
		w.get(path).says(http.StatusUnauthorized, "handoff ui").lacks("checkout")
	}
	w.post("/requests/" + id + "/cancel").says(http.StatusUnauthorized)
	w.send(http.MethodHead, w.entrance, nil).says(http.StatusUnauthorized)
	w.send(http.MethodGet, w.entrance, map[string]string{"Host": "other.example"}).says(http.StatusForbidden)

	w.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	cookie, err := http.ParseSetCookie(w.get(w.entrance).says(http.StatusSeeOther).header.Get("Set-Cookie"))
	w.must(err)
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || strings.Contains(w.entrance, cookie.Value) {
		t.Errorf("the cookie is %v", cookie)
	}
	w.get("/").says(http.StatusOK, "Deploy checkout?")
	w.get(w.entrance).says(http.StatusSeeOther)

	w.client = &http.Client{}
	w.get(w.entrance).says(http.StatusUnauthorized)
	w.send(http.MethodGet, "/", map[string]string{"Cookie": cookie.Name + "=wrong"}).says(http.StatusUnauthorized)
	w.is(id, relay.StatusPending)
}

func TestHostAndOriginAreChecked(t *testing.T) {
	t.Parallel()
	w := entered(t)
	id, _ := w.ask(relay.Ask{Kind: relay.KindApproval, Task: "Deploy checkout?"})
	for _, host := range []string{"other.example", "localhost.other.example", "127.0.0.1.other.example:80"} {
		w.send(http.MethodGet, "/", map[string]string{"Host": host}).says(http.StatusForbidden, "Wrong address").lacks("checkout")
	}
	cancel := "/requests/" + id + "/cancel"
	w.send(http.MethodPost, cancel, nil).says(http.StatusForbidden)
	for _, origin := range []string{"null", "https://other.example", "http://127.0.0.1:1"} {
		w.send(http.MethodPost, cancel, map[string]string{"Origin": origin}).says(http.StatusForbidden)
		w.send(http.MethodGet, "/", map[string]string{"Origin": origin}).says(http.StatusForbidden)
	}
	w.get(cancel).says(http.StatusNotFound)
	w.is(id, relay.StatusPending)

	header := w.get("/").says(http.StatusOK).header
	policy := header.Get("Content-Security-Policy")
	if header.Get("Cache-Control") != "no-store" || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the headers are %v", header)
	}
}
