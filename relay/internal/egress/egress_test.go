package egress

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func guard(t *testing.T, allow ...string) *Guard {
	t.Helper()
	g, err := New(allow)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// These addresses are only values: nothing dials them.
func TestLiteralAddresses(t *testing.T) {
	g := guard(t, "10.1.0.0/16", "192.168.0.7", "127.0.0.1:8443")
	for host, want := range map[string]bool{
		"93.184.216.34:8080": true, "[2606:2800:220:1::1]": true, "example.com": true,
		"10.1.2.3": true, "192.168.0.7:99": true, "127.0.0.1:8443": true, "[::ffff:10.1.2.3]": true,
		"127.0.0.1": false, "127.0.0.1:8444": false, "localhost": false, "a.localhost": false, "0.0.0.0": false, "10.2.0.1": false,
		"192.168.0.8": false, "172.16.0.1": false, "169.254.169.254": false, "100.64.0.1": false,
		"[::1]": false, "[::]": false, "[fe80::1]": false, "[fd00::1]": false, "[::ffff:127.0.0.1]": false, "[64:ff9b::7f00:1]": false,
	} {
		if err := g.Check(&url.URL{Scheme: "http", Host: host}); (err == nil) != want {
			t.Errorf("%s: got %v, want admitted = %t", host, err, want)
		}
	}
}

func TestTheDialerJudgesWhatANameResolvesTo(t *testing.T) {
	server := httptest.NewServer(http.RedirectHandler("/again", http.StatusFound))
	defer server.Close()
	byName := strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	get := func(g *Guard) (int, error) {
		response, err := g.Client().Get(byName) //nolint:noctx // the client has a timeout
		if err != nil {
			return 0, err
		}
		return response.StatusCode, response.Body.Close()
	}
	for _, g := range []*Guard{guard(t), guard(t, "localhost:1")} {
		if _, err := get(g); !errors.Is(err, ErrPrivate) {
			t.Errorf("got %v, want the guard's refusal", err)
		}
	}
	for _, allow := range []string{"127.0.0.0/8", strings.TrimPrefix(byName, "http://")} {
		if status, err := get(guard(t, allow)); status != http.StatusFound {
			t.Errorf("allowing %s: got %d, %v, want the redirect itself", allow, status, err)
		}
	}
	if guard(t).Client().Transport.(*http.Transport).Proxy != nil {
		t.Error("the client would use a proxy, which the guard cannot see past")
	}
}
