package mcpserver

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

// An agentHandler serves an authenticated caller, whose body has been read. A waiting
// call gives back its room, so nothing may refer to the body once it is decoded.
type agentHandler func(w http.ResponseWriter, r *http.Request, agent *relay.Agent, body []byte)

func (s *server) authenticated(next agentHandler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		agent, err := s.agent(r)
		if err != nil {
			s.writeError(w, r, err)
			return
		}
		if s.cfg.Trust != nil && agent.Vouched() {
			s.cfg.Trust(r)
		}
		body, release, err := readBody(w, r, agent)
		defer release()
		if err != nil {
			refuseBody(w, err)
			return
		}
		next(w, r, agent, body)
	}
}

// agent takes a header with no key in it for a mistake, such as an unset
// variable, and not for an anonymous call.
func (s *server) agent(r *http.Request) (*relay.Agent, error) {
	key := strings.TrimSpace(r.Header.Get("X-API-Key"))
	authorization := r.Header.Get("Authorization")
	if scheme, bearer, _ := strings.Cut(authorization, " "); key == "" && strings.EqualFold(scheme, "Bearer") {
		key = strings.TrimSpace(bearer)
	}
	if key == "" && (authorization != "" || r.Header.Values("X-API-Key") != nil) {
		return nil, &api.Error{Code: api.Unauthorized, Message: "the header holds no key: send Authorization: Bearer KEY, and check that the variable behind it is set"}
	}
	return s.relay.Agent(r.Context(), key, s.clientAddress(r))
}

// clientAddress is what a keyless caller's limits count against. It walks
// X-Forwarded-For from the right for as long as each hop is a trusted proxy.
func (s *server) clientAddress(r *http.Request) string {
	client := parseHop(r.RemoteAddr)
	hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
	for _, hop := range slices.Backward(hops) {
		trusted := slices.ContainsFunc(s.cfg.TrustedProxies, func(proxy netip.Prefix) bool { return proxy.Contains(client) })
		if !trusted || !parseHop(hop).IsValid() {
			break
		}
		client = parseHop(hop)
	}
	if client.Is6() { // one subscriber has a whole /64
		return netip.PrefixFrom(client, 64).Masked().String()
	}
	return client.String()
}

// parseHop reads an address with or without a port. It is invalid if hop is neither.
func parseHop(hop string) netip.Addr {
	addr, _ := netip.ParseAddr(hostOf(strings.TrimSpace(hop)))
	return addr.Unmap().WithZone("")
}

func hostOf(hostPort string) string {
	if host, _, err := net.SplitHostPort(hostPort); err == nil {
		hostPort = host
	}
	return strings.ToLower(strings.Trim(hostPort, "[]"))
}

// keepBrowsersOut refuses calls that a page on another site makes, and calls by
// a foreign name, which is how DNS rebinding gets a page onto our origin.
func (s *server) keepBrowsersOut(next http.Handler) http.Handler {
	listen := hostOf(s.cfg.Listen)
	names := []string{"localhost", listen}
	crossSite, publicOrigin := http.NewCrossOriginProtection(), ""
	if public, err := url.Parse(s.cfg.PublicURL); err == nil && public.Host != "" {
		names, publicOrigin = append(names, hostOf(public.Host)), public.Scheme+"://"+public.Host
		_ = crossSite.AddTrustedOrigin(publicOrigin) // a scheme and a host are an origin
	}
	// An address cannot be rebound, and behind a container's port mapping we do
	// not know our own. So any will do, unless we listen on loopback alone.
	local := listen == "localhost" || parseHop(listen).IsLoopback()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		addr, origin := parseHop(r.Host), r.Header.Get("Origin")
		ours := slices.Contains(names, hostOf(r.Host)) || addr.IsLoopback() || (addr.IsValid() && !local)
		switch {
		case !ours:
			s.writeError(w, r, &api.Error{Code: api.Forbidden, Message: "this relay does not go by that host name: call it by its public_url, or set public_url to this name"})
		case crossSite.Check(r) != nil || !slices.Contains([]string{"", publicOrigin, "http://" + r.Host, "https://" + r.Host}, origin):
			s.writeError(w, r, &api.Error{Code: api.Forbidden, Message: "pages on other sites may not call this relay: call it from a program"})
		default:
			next.ServeHTTP(w, r)
		}
	})
}
