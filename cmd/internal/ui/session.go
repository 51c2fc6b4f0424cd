package ui

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/handoff/handoff/bots/card/cardhtml"
)

const (
	enterPath = "/enter"
	maxForm   = 16 << 10
)

// A session belongs to the one browser that brings the token, and ends with the process.
//
// A browser sends a cookie to every port of its host. So the pages lie under a secret
// path, to which the cookie is confined, and a request needs both. Only the reply that
// spends the token names that path, and the pages send no referrer to another port.
type session struct {
	token  string
	used   atomic.Bool
	root   string // the secret path, with no final slash
	cookie http.Cookie
}

func newSession() *session {
	root := "/" + rand.Text()
	return &session{token: rand.Text(), root: root, cookie: http.Cookie{
		Name: "handoff_ui", Value: rand.Text(), Path: root, HttpOnly: true, SameSite: http.SameSiteLaxMode,
	}}
}

func (s *session) entrance() string { return enterPath + "?token=" + s.token }

// enter spends the token, if r brings it.
func (s *session) enter(r *http.Request) bool {
	return r.Method == http.MethodGet && r.URL.Path == enterPath && same(r.URL.Query().Get("token"), s.token) && s.used.CompareAndSwap(false, true)
}

func (s *session) admits(r *http.Request) bool {
	start := r.URL.Path[:min(len(r.URL.Path), len(s.root)+1)]
	// A server on another port can set a cookie of the same name.
	return same(start, s.root+"/") && slices.ContainsFunc(r.CookiesNamed(s.cookie.Name), func(c *http.Cookie) bool { return same(c.Value, s.cookie.Value) })
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// guard stands before every page and action.
func (s *server) guard(pages http.Handler) http.Handler {
	pages = http.MaxBytesHandler(http.StripPrefix(s.session.root, pages), maxForm)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		cardhtml.SetHeaders(w.Header(), s.assets.allowed)
		switch {
		case !loopback(r.Host):
			s.shut(w, http.StatusForbidden, "Wrong address", "These pages answer only at localhost or a loopback address. From another machine, use an SSH tunnel.")
		case !ownOrigin(r):
			s.shut(w, http.StatusForbidden, "Nothing was changed", "That came from another site. Use the buttons on these pages.")
		case s.session.enter(r):
			http.SetCookie(w, &s.session.cookie)
			http.Redirect(w, r, s.session.root+"/", http.StatusSeeOther)
		case !s.session.admits(r):
			s.shut(w, http.StatusUnauthorized, "Open the address that handoff ui printed", "It works once, in one browser. If it has been used, go back to the pages through that browser's history, or start handoff ui again for a new address.")
		default:
			pages.ServeHTTP(w, r)
		}
	})
}

// shut turns a visitor away. It draws no navigation, whose links hold the secret path.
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
