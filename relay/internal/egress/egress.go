// Package egress keeps URLs that agents supply from reaching private networks.
package egress

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
)

const (
	dialTimeout    = 5 * time.Second
	requestTimeout = 15 * time.Second
)

// ErrPrivate is the guard's refusal.
var ErrPrivate = errors.New("the address is private, and outbound.allow does not list it")

// A Guard admits public addresses, and the operator's exceptions.
type Guard struct {
	public    *ssrf.Guardian
	networks  []netip.Prefix
	endpoints []string // host:port
}

// New returns a Guard with exceptions, each a CIDR, an address or a host:port.
func New(allow []string) (*Guard, error) {
	g := &Guard{public: ssrf.New(ssrf.WithAnyPort())}
	for _, entry := range allow {
		if network, err := netip.ParsePrefix(entry); err == nil {
			g.networks = append(g.networks, network)
		} else if addr, err := netip.ParseAddr(entry); err == nil {
			g.networks = append(g.networks, netip.PrefixFrom(addr, addr.BitLen()))
		} else if _, _, err := net.SplitHostPort(entry); err == nil {
			g.endpoints = append(g.endpoints, strings.ToLower(entry))
		} else {
			return nil, fmt.Errorf("outbound.allow: %q is not a CIDR, an address or a host:port", entry)
		}
	}
	return g, nil
}

// Check refuses a URL whose host is plainly private. Names are judged when they
// are dialled, as they may resolve to something else by then.
func (g *Guard) Check(u *url.URL) error {
	host, port := u.Hostname(), u.Port()
	if port == "" {
		port = "80"
		if u.Scheme == "https" {
			port = "443"
		}
	}
	if g.listed(net.JoinHostPort(host, port)) {
		return nil
	}
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		host = "127.0.0.1"
	}
	if addr, err := netip.ParseAddr(host); err == nil {
		return g.admit(netip.AddrPortFrom(addr, portNumber(port)))
	}
	return nil
}

func portNumber(port string) uint16 {
	endpoint, _ := netip.ParseAddrPort("0.0.0.0:" + port) // a bad port matches no exception
	return endpoint.Port()
}

// Client returns a client that dials through the guard, ignores proxy settings
// and follows no redirect.
func (g *Guard) Client() *http.Client {
	return &http.Client{
		Timeout:       requestTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext:            g.dial,
			MaxIdleConns:           64,
			MaxIdleConnsPerHost:    8,
			IdleConnTimeout:        30 * time.Second,
			MaxResponseHeaderBytes: 64 << 10,
		},
	}
}

func (g *Guard) dial(ctx context.Context, network, endpoint string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: dialTimeout}
	if !g.listed(endpoint) {
		dialer.Control = func(_, resolved string, _ syscall.RawConn) error {
			to, err := netip.ParseAddrPort(resolved)
			if err != nil {
				return ErrPrivate
			}
			return g.admit(to)
		}
	}
	return dialer.DialContext(ctx, network, endpoint)
}

func (g *Guard) listed(endpoint string) bool {
	return slices.Contains(g.endpoints, strings.ToLower(endpoint))
}

func (g *Guard) admit(to netip.AddrPort) error {
	addr := to.Addr().Unmap().WithZone("")
	endpoint := netip.AddrPortFrom(addr, to.Port()).String()
	if g.listed(endpoint) || slices.ContainsFunc(g.networks, func(n netip.Prefix) bool { return n.Contains(addr) }) {
		return nil
	}
	network := "tcp6"
	if addr.Is4() {
		network = "tcp4"
	}
	if g.public.Safe(network, endpoint, nil) != nil {
		return ErrPrivate
	}
	return nil
}
