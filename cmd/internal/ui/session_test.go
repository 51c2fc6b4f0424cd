package ui_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/handoff/handoff/relay/api"
)

func TestTheTokenWorksOnceAndBecomesACookie(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	id, _ := w.ask(api.Ask{Kind: api.KindApproval, Task: "Deploy checkout?"})
	for _, path := range []string{"/", "/history", "/requests/" + id, "/enter", w.entrance + "X"} {
		w.get(path).says(http.StatusUnauthorized, "handoff ui").lacks("checkout")
	}
	w.post("/requests/" + id + "/cancel").says(http.StatusUnauthorized)
	w.send(http.MethodHead, w.entrance, nil).says(http.StatusUnauthorized)
	w.send(http.MethodGet, w.entrance, map[string]string{"Host": "other.example"}).says(http.StatusForbidden)

	w.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	header := w.get(w.entrance).says(http.StatusSeeOther).header
	cookie, err := http.ParseSetCookie(header.Get("Set-Cookie"))
	w.must(err)
	home := header.Get("Location")
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Path+"/" != home || strings.Contains(w.entrance, cookie.Value) {
		t.Errorf("the cookie is %v", cookie)
	}
	w.get(home).says(http.StatusOK, "Deploy checkout?")

	// Neither the path nor the cookie is enough, and no refusal gives the path away.
	w.client = &http.Client{}
	own := cookie.Name + "=" + cookie.Value
	for _, c := range [][2]string{{home, ""}, {home, cookie.Name + "=wrong"}, {w.entrance, own}, {"/", own}, {"/history", own}} {
		w.send(http.MethodGet, c[0], map[string]string{"Cookie": c[1]}).says(http.StatusUnauthorized).lacks(cookie.Path)
	}
	w.send(http.MethodGet, home, map[string]string{"Cookie": cookie.Name + "=wrong; " + own}).says(http.StatusOK)
	w.is(id, api.StatusPending)
}

func TestHostAndOriginAreChecked(t *testing.T) {
	t.Parallel()
	w := entered(t)
	id, _ := w.ask(api.Ask{Kind: api.KindApproval, Task: "Deploy checkout?"})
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
	w.is(id, api.StatusPending)

	header := w.get("/").says(http.StatusOK).header
	policy := header.Get("Content-Security-Policy")
	if header.Get("Cache-Control") != "no-store" || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the headers are %v", header)
	}
}
