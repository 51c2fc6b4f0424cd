package relay

import (
	"net/url"
	"slices"
	"strings"

	"github.com/handoff/handoff/relay/internal/address"
)

// parseURL parses the argument called name, and refuses a URL with a misleading host.
func parseURL(name, raw string) (*url.URL, error) {
	if err := checkText(name, raw, address.MaxURL); err != nil {
		return nil, err
	}
	u, err := address.ParseURL(raw)
	if err != nil {
		return nil, invalid("%s %v", name, err)
	}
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
	site, err := address.ParseSite(raw)
	if err != nil {
		return "", invalid("%s %v", name, err)
	}
	return site, nil
}

// checkSite sets the site that people are shown, and checks it against the key's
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
		if !address.Within(host, d.Site) {
			return invalid("site contradicts url, whose host is %s: leave site out, or correct one of them", host)
		}
	}
	restricted := len(a.key.AllowSites) > 0 && ask.Kind.rules().signsIn
	if restricted && !slices.ContainsFunc(a.key.AllowSites, func(site string) bool { return address.Within(host, site) }) {
		return refuse(Forbidden, "this key may ask for a %s only with a url or site within %s: ask the relay's operator to allow another",
			ask.Kind, strings.Join(a.key.AllowSites, ", "))
	}
	return nil
}
