package relay

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/handoff/handoff/relay/internal/address"
)

// The channels that carry the links which an agent asks for, and the names that
// answers through those links are recorded under.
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
		if !address.IsMailbox(ask.NotifyEmail) {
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
		matches := address.MatchesWebhook
		if to.Via == viaEmail {
			matches = address.MatchesMailbox
		}
		if !slices.ContainsFunc(allowed, func(pattern string) bool { return matches(pattern, to.Address) }) {
			return refuse(Forbidden, "this key may not send links to that %s: leave it out, or ask the relay's operator to add it with `handoff keys update --allow-notify`", to.name)
		}
	}
	return nil
}

func (r *Relay) sealAllowNotify(patterns []string, keyName string) ([]byte, error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	parsed := make([]string, len(patterns))
	for i, pattern := range patterns {
		var err error
		if parsed[i], err = address.ParsePattern(strings.TrimSpace(pattern)); err != nil {
			return nil, invalid("--allow-notify %v", err)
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
