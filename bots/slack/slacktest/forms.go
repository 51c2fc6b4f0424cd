package slacktest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/handoff/handoff/bots/bottest"
)

// input checks an input block, and adds it to the layout.
func (l *slackLayout) input(b slackNode) {
	field := bottest.FormField{Label: l.plain("input label", b.Label, 2000), Hint: l.optional("input hint", b.Hint, 2000), Optional: b.Optional}
	l.shown = append(l.shown, field.Label, field.Hint)
	e := b.Element
	if e == nil {
		l.require(false, "an input has no element")
		return
	}
	l.optional("placeholder", e.Placeholder, 150)
	l.require(!e.Focus || !slices.ContainsFunc(l.inputs, func(other slackNode) bool { return other.Element.Focus }), "two inputs ask for the focus")
	field.Value = e.InitialValue
	switch e.Type {
	case "plain_text_input":
		field.Multiple, field.MaxLength = e.Multiline, 3000
		if e.MaxLength != 0 {
			field.MaxLength = e.MaxLength
		}
		l.within("max_length", field.MaxLength, 1, 3000)
		l.within("initial_value", slackLength(e.InitialValue), 0, field.MaxLength)
	case "number_input":
		_, err := strconv.ParseFloat(e.InitialValue, 64)
		l.require(e.InitialValue == "" || err == nil, "a number input's initial_value is no number")
		l.require(e.Decimals != nil, "a number input has no is_decimal_allowed")
	case "radio_buttons", "checkboxes":
		field.Options, field.Multiple = l.options(e.Options, 10), e.Type == "checkboxes"
	case "static_select", "multi_static_select":
		field.Options, field.Multiple = l.options(e.Options, 100), e.Type == "multi_static_select"
	default:
		l.require(false, "unknown input "+e.Type)
	}
	l.inputs, l.fields = append(l.inputs, b), append(l.fields, field)
}

func (l *slackLayout) options(options []slackNode, most int) (labels []string) {
	l.within("options", len(options), 1, most)
	for i, option := range options {
		labels = append(labels, l.plain("option text", option.Text, 75))
		l.within("option value", slackLength(option.Value), 1, 150)
		l.require(!slices.ContainsFunc(options[:i], func(other slackNode) bool { return other.Value == option.Value }), "an option value is used twice")
	}
	l.shown = append(l.shown, labels...)
	return labels
}

// Submit has user send a modal with text in its input. It returns what the
// modal says next: the error under the input, the view that takes its place, or
// nothing if it closes.
func (s *Server) Submit(ctx context.Context, modal Modal, text, user string) (string, error) {
	if len(modal.inputs) != 1 {
		return "", fmt.Errorf("the modal has %d inputs, not one", len(modal.inputs))
	}
	_, next, err := s.submit(ctx, modal, []bottest.FormState{{Text: text}}, user)
	return next, err
}

// Fill is [Server.Submit] for a modal with any inputs, and fails where Slack would
// not let a person send it. An error under an input is returned as "label: error".
func (s *Server) Fill(ctx context.Context, modal Modal, entries bottest.FormEntries, user string) (string, error) {
	states, err := bottest.FillForm(modal.Fields, entries)
	if err != nil {
		return "", err
	}
	label, next, err := s.submit(ctx, modal, states, user)
	if label != "" {
		next = label + ": " + next
	}
	return next, err
}

// submit also returns the label of the input that next is under, if it is under one.
func (s *Server) submit(ctx context.Context, modal Modal, states []bottest.FormState, user string) (label, next string, err error) {
	values := map[string]map[string]slackInput{}
	for i, input := range modal.inputs {
		values[input.BlockID] = map[string]slackInput{input.Element.ActionID: slackState(input.Element, modal.Fields[i], states[i])}
	}
	s.mu.Lock()
	trigger := s.stamp()
	s.mu.Unlock()
	ack, err := s.emit(ctx, "interactive", slackInteraction{
		Type: "view_submission", Team: slackID{slackTeam}, User: slackID{user}, TriggerID: trigger,
		View: slackView{
			ID: modal.id, Type: "modal", CallbackID: modal.view.CallbackID, PrivateMetadata: modal.view.PrivateMetadata,
			State: slackViewState{Values: values},
		},
	})
	switch {
	case err != nil:
		return "", "", err
	case ack.Payload.Action == "errors":
		for i, input := range modal.inputs {
			if text := ack.Payload.Errors[input.BlockID]; text != "" {
				return modal.Fields[i].Label, text, nil
			}
		}
		return "", "", errors.New("the modal's errors name none of its inputs")
	case ack.Payload.View != nil:
		var l slackLayout
		if l.view(ack.Payload.View); l.breach() != "" {
			return "", "", errors.New(l.breach())
		}
		return "", strings.Join(l.shown, "\n"), nil
	}
	return "", "", nil
}

func slackState(e *slackNode, field bottest.FormField, state bottest.FormState) slackInput {
	in := slackInput{Type: e.Type}
	if state.Text != "" {
		in.Value = &state.Text
	}
	for _, i := range state.Chosen {
		if option := (slackOption{e.Options[i].Value}); field.Multiple {
			in.Options = append(in.Options, option)
		} else {
			in.Option = &option
		}
	}
	return in
}
