package ui

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/handoff/handoff/bots/internal/cardhtml"
)

const (
	enterPath = "/enter"
	maxForm   = 16 << 10
)

// A session belongs to the one browser that brings the token, and ends with the process.
type session struct {
	token  string
	used   atomic.Bool
	cookie http.Cookie
}

func newSession() *session {
	return &session{token: rand.Text(), cookie: http.Cookie{
		// A browser shares cookies between ports, so each process needs its own name.
		Name: "handoff_ui_" + rand.Text()[:8], Value: rand.Text(),
		Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode,
	}}
}

func (s *session) entrance() string { return enterPath + "?token=" + s.token }

// enter spends the token, if r brings it.
func (s *session) enter(r *http.Request) bool {
	return r.Method == http.MethodGet && same(r.URL.Query().Get("token"), s.token) && s.used.CompareAndSwap(false, true)
}

func (s *session) admits(r *http.Request) bool {
	cookie, err := r.Cookie(s.cookie.Name)
	return err == nil && same(cookie.Value, s.cookie.Value)
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// guard stands before every page and action.
func (s *server) guard(session *session, pages http.Handler) http.Handler {
	pages = http.MaxBytesHandler(pages, maxForm)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		cardhtml.SetHeaders(w.Header(), assets().allowed)
		entering := r.URL.Path == enterPath
		switch {
		case !loopback(r.Host):
			s.shut(w, http.StatusForbidden, "Wrong address", "These pages answer only at localhost or a loopback address. From another machine, use an SSH tunnel.")
		case !ownOrigin(r):
			s.shut(w, http.StatusForbidden, "Nothing was changed", "That came from another site. Use the buttons on these pages.")
		case entering && session.admits(r):
			http.Redirect(w, r, "/", http.StatusSeeOther)
		case entering && session.enter(r):
			http.SetCookie(w, &session.cookie)
			http.Redirect(w, r, "/", http.StatusSeeOther)
		case !session.admits(r):
			s.shut(w, http.StatusUnauthorized, "Open the address that handoff ui printed", "It works once, in one browser. If it has been used, start handoff ui again for a new one.")
		default:
			pages.ServeHTTP(w, r)
		}
	})
}

// shut turns a visitor away, with no navigation to pages that they cannot open.
func (s *server) shut(w http.ResponseWriter, status int, title, text string) {
	v := problem(title, text)
	v.Outside = true
	s.render(w, status, v)
}

// loopback stops DNS rebinding. It takes any port, as a tunnel may change it.
func loopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || err == nil && address.IsLoopback()
}

// ownOrigin compares the port too: the cookie's SameSite does not keep out a page
// on another port of this machine. Only a read may come with no Origin.
func ownOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return origin == "http://"+r.Host || origin == "" && (r.Method == http.MethodGet || r.Method == http.MethodHead)
}
