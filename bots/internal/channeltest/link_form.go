package channeltest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/handoff/handoff/bots/bottest"
)

// A pageError is a page that came with a status other than 200.
type pageError struct{ status, text string }

func (e pageError) Error() string { return "the page answered " + e.status + ": " + e.text }

// A pageForm is a form element as a browser would send it.
type pageForm struct {
	fixed   url.Values // its hidden inputs, and the pressed button
	fields  []bottest.FormField
	names   []string   // of each field
	options [][]string // the values of each field's options
}

// OpenForm finds the form that has a button with that label, or is folded under it.
func (d *linkDriver) OpenForm(_ context.Context, p Prompt, label, _ string) (Form, error) {
	page := p.Native.(linkPage)
	document, err := html.Parse(strings.NewReader(page.source))
	if err != nil {
		return Form{}, err
	}
	button := findButton(document, label)
	if button == nil || enclosing(button, "form") == nil {
		return Form{}, fmt.Errorf("the page has no form for %q", label)
	}
	form := readPageForm(button)
	return Form{Fields: form.fields, Send: func(ctx context.Context, entries bottest.FormEntries, _ string) (string, error) {
		values, err := form.values(entries)
		if err != nil {
			return "", err
		}
		_, err = d.visit(ctx, http.MethodPost, page.url, values)
		if refusal, ok := errors.AsType[pageError](err); ok {
			return refusal.text, nil
		}
		return "", err
	}}, nil
}

func findButton(document *html.Node, label string) *html.Node {
	if button := first(document, "button", func(n *html.Node) bool { return linkText(n) == label }); button != nil {
		return button
	}
	if summary := first(document, "summary", func(n *html.Node) bool { return strings.HasPrefix(linkText(n), label) }); summary != nil {
		return first(summary.Parent, "button", nil)
	}
	return nil
}

func readPageForm(button *html.Node) pageForm {
	f, form := pageForm{fixed: url.Values{}}, enclosing(button, "form")
	for node := range form.Descendants() {
		name, kind := attribute(node, "name"), attribute(node, "type")
		field := bottest.FormField{Optional: !slices.ContainsFunc(node.Attr, func(a html.Attribute) bool { return a.Key == "required" })}
		switch {
		case name == "":
		case node == button, kind == "hidden":
			f.fixed.Add(name, attribute(node, "value"))
		case kind == "radio", kind == "checkbox":
			if !slices.Contains(f.names, name) {
				field.Label, field.Multiple = linkText(first(enclosing(node, "fieldset"), "legend", nil)), kind == "checkbox"
				f.add(name, field)
			}
			i := slices.Index(f.names, name)
			f.fields[i].Options = append(f.fields[i].Options, labelOf(form, node))
			f.options[i] = append(f.options[i], attribute(node, "value"))
		case node.Data == "input", node.Data == "textarea":
			field.Label, field.Value, field.Multiple = labelOf(form, node), attribute(node, "value"), node.Data == "textarea"
			if node.FirstChild != nil {
				field.Value = node.FirstChild.Data
			}
			f.add(name, field)
		}
	}
	return f
}

func (f *pageForm) add(name string, field bottest.FormField) {
	f.names, f.fields, f.options = append(f.names, name), append(f.fields, field), append(f.options, nil)
}

func (f *pageForm) values(entries bottest.FormEntries) (url.Values, error) {
	states, err := bottest.FillForm(f.fields, entries)
	if err != nil {
		return nil, err
	}
	values := url.Values{}
	maps.Copy(values, f.fixed)
	for i, state := range states {
		if f.options[i] == nil {
			// Browsers send each line break as two characters.
			values.Add(f.names[i], strings.ReplaceAll(state.Text, "\n", "\r\n"))
		}
		for _, chosen := range state.Chosen {
			values.Add(f.names[i], f.options[i][chosen])
		}
	}
	return values, nil
}

func labelOf(form, input *html.Node) string {
	id := attribute(input, "id")
	label := cmp.Or(enclosing(input, "label"), first(form, "label", func(n *html.Node) bool { return attribute(n, "for") == id }))
	if label == nil {
		return attribute(input, "aria-label")
	}
	return linkText(label)
}

// first returns the first element under root with that tag which match, if set, accepts.
func first(root *html.Node, tag string, match func(*html.Node) bool) *html.Node {
	for node := range root.Descendants() {
		if node.Type == html.ElementNode && node.Data == tag && (match == nil || match(node)) {
			return node
		}
	}
	return nil
}

func enclosing(node *html.Node, tag string) *html.Node {
	for parent := range node.Ancestors() {
		if parent.Data == tag {
			return parent
		}
	}
	return nil
}

func attribute(node *html.Node, key string) string {
	for _, a := range node.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}
