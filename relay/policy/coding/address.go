package coding

import (
	"net/netip"
	"net/url"
	"path"
	"strings"

	"github.com/handoff/handoff/relay/policy/shell"
)

// kindHost judges the name of a host that is fetched from, and is not this machine.
const kindHost role = "fetched_host"

// address judges a URL, or a host with or without a port.
func (j *judgment) address(use role, word string) {
	if file, ok := strings.CutPrefix(word, "file://"); ok {
		if j.path(roleRead, file); use == roleSend {
			j.path(roleWrite, file)
		}
		return
	}
	host := hostOf(word)
	ip, err := netip.ParseAddr(host)
	if host == "localhost" || strings.HasSuffix(host, ".localhost") || err == nil && (ip.IsLoopback() || ip.IsUnspecified()) {
		return
	}
	file, _, _ := strings.Cut(word, "?")
	j.fetches, j.downloads = true, append(j.downloads, path.Base(file))
	switch {
	case use == roleSend:
		j.danger("it changes, or sends data to, a remote system")
	case shell.Computed(word) || host == "":
		j.opaque("it contacts an address that is computed or malformed")
	case err == nil && ip.Unmap().IsLinkLocalUnicast():
		j.danger("it reads a cloud's metadata service, which holds secrets")
	case err == nil:
		j.ask("it contacts a host that may not be public", j.Prefix)
	default:
		j.value(kindHost, host)
	}
}

// hostOf returns the host of an address, or nothing if that is not sure.
func hostOf(address string) string {
	if scheme, rest, ok := strings.Cut(address, "://"); ok && !strings.ContainsAny(scheme, "/?#") {
		address = rest
	}
	if end := strings.IndexAny(address, "/?#"); end >= 0 {
		address = address[:end]
	}
	if address == "::1" {
		return address
	}
	// A port may be a harmless word, and HTTPie reads :3000 as this machine's.
	if address = strings.Replace(address, ":"+shell.Some, ":1", 1); strings.HasPrefix(address, ":") {
		address = "localhost" + address
	}
	parsed, err := url.Parse("//" + address)
	if err != nil {
		return ""
	}
	return strings.TrimSuffix(strings.ToLower(parsed.Hostname()), ".")
}
