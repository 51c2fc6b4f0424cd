package relay

import (
	"encoding/json"
	"net/mail"
	"net/url"
	"slices"
	"strings"
)

// The channels that carry the links which an agent asks for, and the sources
// that answers through those links are credited to.
const (
	viaWebhook    = "webhook"
	viaEmail      = "email"
	notifyWebhook = "notify_webhook"
	notifyEmail   = "notify_email"
)

// checkNotify adds the agent's own link targets. Whoever gets a link can answer,
// so each must be one that the operator has allowed for this key.
func (a *Agent) checkNotify(d *draft, ask Ask) error {
	if ask.NotifyWebhook != "" {
		hook, err := a.r.parseOutbound(notifyWebhook, ask.NotifyWebhook)
		if err != nil {
			return err
		}
		d.notify = append(d.notify, destination{Target{Via: viaWebhook, Address: hook.String(), Link: true}, notifyWebhook})
	}
	if ask.NotifyEmail != "" {
		if !isMailbox(ask.NotifyEmail) {
			return invalid("notify_email must be one plain address, such as ana@example.com")
		}
		d.notify = append(d.notify, destination{Target{Via: viaEmail, Address: ask.NotifyEmail, Link: true}, notifyEmail})
	}
	if len(d.notify) == 0 || a.watchOnly() {
		return nil
	}
	allowed, err := a.r.openAllowNotify(a.key.AllowNotify, a.key.Name)
	if err != nil {
		return err
	}
	for _, to := range d.notify {
		matches := matchesWebhook
		if to.Via == viaEmail {
			matches = matchesMailbox
		}
		if !slices.ContainsFunc(allowed, func(pattern string) bool { return matches(pattern, to.Address) }) {
			return refuse(Forbidden, "this key may not send links to that %s: leave it out, or ask the relay's operator to add it with `handoff keys update --allow-notify`", to.name)
		}
	}
	return nil
}

// isMailbox also refuses the old forms that route mail onward to another domain.
func isMailbox(text string) bool {
	if len(text) > maxMailbox {
		return false
	}
	parsed, err := mail.ParseAddress(text)
	return err == nil && parsed.Address == text && !strings.ContainsAny(text, `%!"`)
}

func matchesMailbox(pattern, address string) bool {
	if domain, wild := strings.CutPrefix(pattern, "*@"); wild {
		return strings.HasSuffix(strings.ToLower(address), "@"+strings.ToLower(domain))
	}
	return strings.ToLower(pattern) == strings.ToLower(address) //nolint:staticcheck // EqualFold equates more than mail servers do
}

func matchesWebhook(pattern, address string) bool {
	prefix, wild := strings.CutSuffix(pattern, "*")
	if !wild {
		return pattern == address
	}
	// A server would resolve dots to somewhere outside the prefix.
	rest, matches := strings.CutPrefix(address, prefix)
	decoded, err := url.PathUnescape(rest)
	return matches && err == nil && !strings.Contains(decoded, "..") && !strings.ContainsAny(decoded, `\%`)
}

// parseNotifyPattern checks one of the operator's targets, and returns it in the
// form that an agent's is compared in.
func parseNotifyPattern(pattern string) (string, error) {
	const forms = "--allow-notify takes an email address, *@DOMAIN, a URL, or a URL with a path and a final *"
	if !strings.Contains(pattern, "://") {
		if mailbox := strings.Replace(pattern, "*@", "any@", 1); !isMailbox(mailbox) || strings.Contains(mailbox, "*") || strings.Index(pattern, "*") > 0 {
			return "", invalid(forms)
		}
		return pattern, nil
	}
	prefix, wild := strings.CutSuffix(pattern, "*")
	u, err := parseURL("--allow-notify", prefix)
	// With no path, the * would let an agent lengthen the host name.
	if err != nil || strings.Contains(prefix, "*") || (wild && u.Path == "") {
		return "", invalid(forms)
	}
	return u.String() + pattern[len(prefix):], nil
}

func (r *Relay) sealAllowNotify(patterns []string, keyName string) ([]byte, error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	parsed := make([]string, len(patterns))
	for i, pattern := range patterns {
		var err error
		if parsed[i], err = parseNotifyPattern(strings.TrimSpace(pattern)); err != nil {
			return nil, err
		}
	}
	list, err := json.Marshal(parsed)
	return r.box.Seal(string(list), "notify list of "+keyName), err
}

func (r *Relay) openAllowNotify(sealed []byte, keyName string) (patterns []string, err error) {
	list, err := r.box.Open(sealed, "notify list of "+keyName)
	if err != nil || list == "" {
		return nil, err
	}
	return patterns, json.Unmarshal([]byte(list), &patterns)
}
