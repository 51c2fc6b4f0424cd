package relay

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/address"
)

// checkRequestArguments checks and tidies what a tool call says of its request. It runs
// whatever the policy decides, so that a mistake shows before a person is needed.
func (a *Agent) checkRequestArguments(use *api.ToolCall) error {
	if err := cmp.Or(api.CheckText("task", use.Task, api.MaxText), api.CheckLength("callback_url", use.CallbackURL, address.MaxURL),
		api.CheckText("requested_by", use.RequestedBy, api.MaxName), api.CheckObjectLength("metadata", use.Metadata, api.MaxMetadata)); err != nil {
		return err
	}
	if use.CallbackURL != "" {
		if _, err := a.r.parseOutbound("callback_url", use.CallbackURL); err != nil {
			return err
		}
	}
	metadata, err := api.CompactObject("metadata", use.Metadata, api.MaxMetadata)
	use.Task, use.Metadata = strings.TrimSpace(use.Task), api.RawJSON(metadata)
	use.RequestedBy = strings.TrimSpace(use.RequestedBy)
	return err
}

// withRequestArguments adds those arguments to a call's fingerprint. A call that has
// none keeps the fingerprint of format 1.
func withRequestArguments(use api.ToolCall, fingerprint string) (_ string, err error) {
	if use.RequestedBy != "" {
		fingerprint = api.Hash(fmt.Sprintf("%s by %q", fingerprint, use.RequestedBy))
	}
	var metadata string
	if use.Metadata != nil {
		metadata, err = api.HashJSON(use.Metadata)
	} else if use.Task == "" && use.CallbackURL == "" {
		return fingerprint, nil
	}
	return api.Hash(fmt.Sprintf("%s %q %q %s", fingerprint, use.Task, use.CallbackURL, metadata)), err
}
