package config

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/handoff/handoff/relay/text/words"
	"github.com/handoff/handoff/relay/text/yamltree"
)

// A value is a node at its place in the file. Its readers note a problem and
// carry on with the default, so that callers need no error handling.
type value struct {
	yamltree.Node
	report *report
	path   string // such as routes.default.people
}

func (v value) describe(format string, args ...any) finding {
	where := cmp.Or(v.path, "the file")
	if len(v.Sources) > 0 {
		where += " (from " + strings.Join(v.Sources, ", ") + ")"
	}
	return finding{v.Line, where + ": " + fmt.Sprintf(format, args...)}
}

func (v value) fail(format string, args ...any) {
	v.report.problems = append(v.report.problems, v.describe(format, args...))
}

func (v value) warn(format string, args ...any) {
	v.report.warnings = append(v.report.warnings, v.describe(format, args...))
}

// get returns the value of a key. One that is left out has its section's line.
func (v value) get(key string) value {
	child := value{report: v.report, path: strings.TrimPrefix(v.path+"."+key, ".")}
	child.Line = v.Line
	if e, ok := v.Find(key); ok {
		child.Node = e.Value
		child.Line = e.Line
	}
	return child
}

// orVariable reads the named variable in place of a value that is not given.
func (v value) orVariable(name string, getenv func(string) string) value {
	if text := strings.TrimSpace(getenv(name)); v.Text == "" && text != "" {
		v.Text, v.Sources = text, []string{name}
	}
	return v
}

// keys lists the keys of a section, in the file's order.
func (v value) keys(example string) []string {
	if v.Text != "" || len(v.Items) > 0 {
		v.fail("must hold keys with values, such as \"%s: ...\", with a space after each colon", example)
	}
	var keys []string
	for _, e := range v.Entries {
		keys = append(keys, e.Key)
	}
	return keys
}

// section checks that v holds no keys but the known ones.
func (v value) section(known ...string) value {
	for _, key := range v.keys(known[0]) {
		if slices.Contains(known, key) {
			continue
		}
		at := value{report: v.report, path: v.path}
		at.Line = v.get(key).Line
		lead := cmp.Or(suggest("did you mean %s? The", key, known), "the")
		at.fail("unknown key %s; %s keys here are %s", quote(key), lead, strings.Join(known, ", "))
	}
	return v
}

// list reads a YAML list, or text with commas, which is all that a variable can hold.
func (v value) list() []value {
	if len(v.Entries) > 0 {
		v.fail("must be a list, such as [a, b]")
	}
	items := slices.Clone(v.Items)
	for text := range strings.SplitSeq(v.Text, ",") {
		items = append(items, yamltree.Node{Text: strings.TrimSpace(text), Line: v.Line, Sources: v.Sources})
	}
	var list []value
	for _, item := range items {
		if element := (value{item, v.report, v.path}); element.string() != "" {
			list = append(list, element)
		}
	}
	return list
}

func (v value) string() string {
	if len(v.Items) > 0 || len(v.Entries) > 0 {
		v.fail("must be a single value, not a list or a section; check the indentation, and quote a value that starts with [ or {")
	}
	return v.Text
}

// name reads text that refers to a key, spelling its accents as keys are spelt.
func (v value) name() string { return norm.NFC.String(v.string()) }

func (v value) bool(fallback bool) bool {
	switch strings.ToLower(v.string()) {
	case "":
	case "true", "yes", "on", "1":
		return true
	case "false", "no", "off", "0":
		return false
	default:
		v.fail("%s is neither true nor false; write one of the two", quote(v.Text))
	}
	return fallback
}

func (v value) count(fallback, least int) int {
	if v.string() == "" {
		return fallback
	}
	n, err := strconv.Atoi(v.Text)
	if err != nil || n < least {
		v.fail("%s is not a whole number of %d or more; write it in plain digits, such as %d", quote(v.Text), least, fallback)
		return fallback
	}
	return n
}

func (v value) duration(fallback time.Duration) time.Duration {
	if v.string() == "" {
		return fallback
	}
	d, err := words.ParseDuration(v.Text)
	if err != nil {
		v.fail("%s %v", quote(v.Text), err)
		return fallback
	}
	return d
}

// hostPort reads an address to listen on.
func (v value) hostPort(fallback string) (host, port string) {
	text := cmp.Or(v.string(), fallback)
	host, port, ok := splitHostPort(text)
	if !ok && text != "" {
		v.fail("%s is not host:port; write 127.0.0.1:8080 for this machine alone, or 0.0.0.0:8080 for every interface", quote(text))
	}
	return host, port
}

func splitHostPort(text string) (host, port string, ok bool) {
	host, port, err := net.SplitHostPort(text)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	return host, port, err == nil && !strings.ContainsAny(host, "/@* ")
}

// url reads a URL with a host. It is never repeated, as it may hold a secret.
func (v value) url(example string, schemes ...string) string {
	if v.string() == "" {
		return ""
	}
	if u, err := url.Parse(v.Text); err != nil || u.Hostname() == "" || !slices.Contains(schemes, u.Scheme) {
		v.fail("is not a valid %s URL; write it like %s, and percent-encode any special character", strings.Join(schemes, " or "), example)
	}
	return v.Text
}

func (v value) webURL(example string) string { return v.url(example, "http", "https") }

// baseURL reads a URL to which paths get added.
func (v value) baseURL(example string) string {
	text := v.webURL(example)
	if strings.ContainsAny(text, "?#@") {
		v.fail("may not hold a user, a query or a fragment; write it like %s", example)
	}
	return strings.TrimRight(text, "/")
}
