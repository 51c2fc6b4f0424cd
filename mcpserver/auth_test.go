package mcpserver_test

import (
	"fmt"
	"net/http/httptest"
	"net/netip"
	"testing"

	"github.com/handoff/handoff/mcpserver"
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
