package relay

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

const (
	maxURL = 8000
	// maxHost leaves room over the 253 characters of DNS for those that IDNA drops or
	// joins. Encoding takes quadratic time, so this is checked first.
	maxHost = 512
)

var (
	hostShape = regexp.MustCompile(`^[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*$`)
	// endsInNumber finds the old ways to write an address, such as 127.1 or 0x7f000001.
	endsInNumber = regexp.MustCompile(`(^|\.)([0-9]+|0x[0-9a-f]*)$`)
	// hostNames maps a name as browsers do, which admit underscores.
	hostNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))
)

// asciiHost returns a host as the network sees it, so that look-alike letters
// show as punycode.
func asciiHost(host string) (string, bool) {
	if utf8.RuneCountInString(host) > maxHost {
		return "", false
	}
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.String(), addr.Zone() == ""
	}
	ascii, err := hostNames.ToASCII(strings.TrimSuffix(host, "."))
	return ascii, err == nil && len(ascii) <= 253 && hostShape.MatchString(ascii) && !endsInNumber.MatchString(ascii)
}

// parseURL admits only a URL whose host a reader cannot mistake.
func parseURL(name, raw string) (*url.URL, error) {
	if err := checkText(name, raw, maxURL); err != nil {
		return nil, err
	}
	u, err := url.Parse(strings.TrimSpace(raw))
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" {
		return nil, invalid("%s must be a whole http or https URL, such as https://example.com/page", name)
	}
	if u.User != nil {
		return nil, invalid("%s has a user name before its host, which can disguise the host: leave out the part up to the @", name)
	}
	host, ok := asciiHost(u.Hostname())
	if _, err := strconv.ParseUint(cmp.Or(u.Port(), "0"), 10, 16); !ok || err != nil {
		return nil, invalid("%s has no valid host and port: check their spelling", name)
	}
	u.Host = strings.TrimSuffix(net.JoinHostPort(host, u.Port()), ":")
	return u, nil
}

// parseOutbound is parseURL for a URL that the relay itself will call.
func (r *Relay) parseOutbound(name, raw string) (*url.URL, error) {
	u, err := parseURL(name, raw)
	if err == nil && r.guard.Check(u) != nil {
		return nil, refuse(Forbidden, "%s points at a private address: use a public one, or have the relay's operator add it to outbound.allow", name)
	}
	return u, err
}

func parseSite(name, raw string) (string, error) {
	site, ok := asciiHost(strings.TrimSpace(raw))
	if !ok {
		return "", invalid("%s must be a host name alone, such as example.com", name)
	}
	return strings.TrimPrefix(site, "www."), nil
}

// within reports whether host is site or below it. Nothing is below a suffix
// that strangers share, such as com or github.io.
func within(host, site string) bool {
	if host == site {
		return true
	}
	hostOwner, err := publicsuffix.EffectiveTLDPlusOne(host)
	return err == nil && strings.HasSuffix(host, "."+site) && len(site) >= len(hostOwner)
}

// checkSite settles the site that people are shown, and holds the key to its
// allowed sites.
func (a *Agent) checkSite(d *draft, ask Ask) (err error) {
	if ask.Site != "" {
		if d.Site, err = parseSite("site", ask.Site); err != nil {
			return err
		}
	}
	host := d.Site
	if ask.URL != "" {
		page, err := parseURL("url", ask.URL)
		if err != nil {
			return err
		}
		d.URL, host = page.String(), strings.TrimPrefix(page.Hostname(), "www.")
		if d.Site == "" {
			d.Site = host
		}
		if !within(host, d.Site) {
			return invalid("site contradicts url, whose host is %s: leave site out, or correct one of them", host)
		}
	}
	confined := len(a.key.AllowSites) > 0 && ask.Kind.rules().signsIn
	if confined && !slices.ContainsFunc(a.key.AllowSites, func(site string) bool { return within(host, site) }) {
		return refuse(Forbidden, "this key may ask for a %s only with a url or site within %s: ask the relay's operator to allow another",
			ask.Kind, strings.Join(a.key.AllowSites, ", "))
	}
	return nil
}
