package mcpserver_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync/atomic"
	"testing"

	"github.com/handoff/handoff/mcpserver"
	"github.com/handoff/handoff/relay"
)

func TestAnUnlistedPeerCannotChooseItsAddress(t *testing.T) {
	s := newSite(t)
	direct := httptest.NewServer(mcpserver.New(s.relay, mcpserver.Config{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}}))
	defer direct.Close()
	s.url = direct.URL
	for i := range 5 {
		s.send("POST", "/api/key", "", "X-Forwarded-For", fmt.Sprint("192.0.2.", i)).want(t, 200, `"plan":"free"`)
	}
	s.send("POST", "/api/key", "", "X-Forwarded-For", "192.0.2.99, 10.0.0.5").want(t, 429, "for one address")
}

func TestOnlyAProKeyEarnsItsConnectionTrust(t *testing.T) {
	s := newSite(t)
	var trusted atomic.Bool
	direct := httptest.NewServer(mcpserver.New(s.relay, mcpserver.Config{Trust: func(*http.Request) { trusted.Store(true) }}))
	defer direct.Close()
	s.url = direct.URL
	for key, want := range map[string]bool{s.key: true, s.newKey(relay.KeyOptions{Plan: "free"}): false, "wrong": false, "": false} {
		var headers []string
		if key != "" {
			headers = []string{"X-API-Key", key}
		}
		s.send("POST", "/api/run/usage_and_upgrade", "{}", headers...)
		if trusted.Swap(false) != want {
			t.Errorf("the key %q is trusted: %t", key, !want)
		}
	}
}
