package relay

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/handoff/handoff/relay/internal/address"
)

// checkRequestArguments checks and tidies what a tool call says of its request. It runs
// whatever the policy decides, so that a mistake shows before a person is needed.
func (a *Agent) checkRequestArguments(use *ToolCall) error {
	if err := cmp.Or(checkText("task", use.Task, MaxText), checkLength("callback_url", use.CallbackURL, address.MaxURL),
		checkText("requested_by", use.RequestedBy, maxName), checkObjectLength("metadata", use.Metadata, maxMetadata)); err != nil {
		return err
	}
	if use.CallbackURL != "" {
		if _, err := a.r.parseOutbound("callback_url", use.CallbackURL); err != nil {
			return err
		}
	}
	metadata, err := compactObject("metadata", use.Metadata, maxMetadata)
	use.Task, use.Metadata = strings.TrimSpace(use.Task), rawJSON(metadata)
	use.RequestedBy = strings.TrimSpace(use.RequestedBy)
	return err
}

// withRequestArguments adds those arguments to a call's fingerprint. A call that has
// none keeps the fingerprint of format 1.
func (use ToolCall) withRequestArguments(fingerprint string) (_ string, err error) {
	if use.RequestedBy != "" {
		fingerprint = hash(fmt.Sprintf("%s by %q", fingerprint, use.RequestedBy))
	}
	var metadata string
	if use.Metadata != nil {
		metadata, err = hashJSON(use.Metadata)
	} else if use.Task == "" && use.CallbackURL == "" {
		return fingerprint, nil
	}
	return hash(fmt.Sprintf("%s %q %q %s", fingerprint, use.Task, use.CallbackURL, metadata)), err
}
