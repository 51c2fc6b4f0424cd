package policy

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFile   = 256 << 10
	maxWindow = 366 * 24 * time.Hour
)

type file struct {
	Version scalar                `json:"version"`
	Default string                `json:"default"`
	Tools   map[string]*fileEntry `json:"tools"`
}

type fileEntry struct {
	Action        string      `json:"action"`
	Reason        string      `json:"reason"`
	Rules         []fileRule  `json:"rules"`
	AllowCommands []string    `json:"allow_commands"`
	Limits        []fileLimit `json:"limits"`
	RateLimit     *fileLimit  `json:"rate_limit"`
}

type fileRule struct {
	When   string `json:"when"`
	Action string `json:"action"`
	Reason string `json:"reason"`
}

type fileLimit struct {
	Counter string `json:"counter"`
	Window  scalar `json:"window"`
	Max     scalar `json:"max"`
	Scope   string `json:"scope"`
}

// A scalar is a number or a word, whether or not it was written in quotes.
type scalar string

func (s *scalar) UnmarshalJSON(raw []byte) error {
	*s = scalar(bytes.Trim(raw, `"`))
	return nil
}

// whole returns the scalar as a number from 1 to most.
func (s scalar) whole(most float64) (int, bool) {
	n, err := strconv.ParseFloat(string(s), 64)
	return int(n), err == nil && n >= 1 && n <= most && n == math.Trunc(n)
}

// A mistake is something wrong at one place in the file.
type mistake struct {
	at      jsontext.Pointer
	problem string
}

func (m *mistake) Error() string { return m.problem }

func wrong(at jsontext.Pointer, format string, args ...any) error {
	return &mistake{at, fmt.Sprintf(format, args...)}
}

// Load reads a stored policy.
func Load(stored []byte) (*Policy, error) { return Parse(stored) }

// WithPreset returns a policy's text, which may be empty, set to extend a preset.
func WithPreset(_ []byte, name string) ([]byte, error) {
	return nil, fmt.Errorf("there is no preset named %q", name)
}

// Parse checks a policy file. Its errors name the line, the place and the fix.
func Parse(saved []byte) (*Policy, error) {
	if len(saved) > maxFile {
		return nil, fmt.Errorf("the policy has %d bytes: shorten it to %d KiB", len(saved), maxFile>>10)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	if err != nil {
		return nil, fmt.Errorf("the policy cannot be read as text: %w", err)
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New(`the policy is empty: write at least {"version": "1"}`)
	}
	var f file
	if err := json.Unmarshal(text, &f, json.RejectUnknownMembers(true)); err != nil {
		return nil, explain(text, err)
	}
	p, err := f.check()
	if err != nil {
		return nil, explain(text, err)
	}
	p.text = string(text)
	return p, nil
}

func (f file) check() (p *Policy, err error) {
	if _, ok := f.Version.whole(1); !ok && f.Version != "" {
		return nil, wrong("/version", `must be "1"`)
	}
	p = &Policy{}
	if p.fallback, err = parseAction("/default", cmp.Or(f.Default, "require_approval")); err != nil {
		return nil, err
	}
	if p.fallback == Allow {
		p.fallback = Pass
	}
	for _, pattern := range slices.Sorted(maps.Keys(f.Tools)) {
		e, err := f.Tools[pattern].check(jsontext.Pointer("/tools").AppendToken(pattern), pattern)
		if err != nil {
			return nil, err
		}
		p.entries = append(p.entries, e)
	}
	shareCounters(p.entries)
	slices.SortStableFunc(p.entries, moreSpecific)
	return p, nil
}

// moreSpecific puts exact names before globs, and longer globs before shorter.
// Of two globs that are equally long, the stricter comes first.
func moreSpecific(a, b entry) int {
	length := func(e entry) int {
		if !strings.ContainsAny(e.pattern, "*?") {
			return math.MaxInt
		}
		return len(e.pattern)
	}
	strictness := func(e entry) int { return slices.Index([]Outcome{Allow, Pass, Ask, Deny}, e.outcome) }
	return cmp.Or(cmp.Compare(length(b), length(a)), cmp.Compare(strictness(b), strictness(a)))
}

func (f *fileEntry) check(at jsontext.Pointer, pattern string) (e entry, err error) {
	if f == nil { // null would otherwise let the tool through
		return e, wrong(at, "must be an object, in { }")
	}
	if strings.TrimSpace(pattern) != pattern || pattern == "" || strings.ContainsAny(pattern, "[]{}\x00") {
		return e, wrong(at, "is not a tool's name: write the name with no outer spaces, and * or ? as the only wildcards")
	}
	glob := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))
	e = entry{pattern: pattern, matches: regexp.MustCompile("(?s)^" + glob + "$").MatchString, outcome: Pass, reason: f.Reason}
	if f.Action != "" {
		if e.outcome, err = parseAction(at+"/action", f.Action); err != nil {
			return e, err
		}
	}
	for i, r := range f.Rules {
		checked, err := r.check(item(at+"/rules", i), f.Reason)
		if err != nil {
			return e, err
		}
		e.rules = append(e.rules, checked)
	}
	for i, command := range f.AllowCommands {
		words, plain := plainWords(command)
		if !plain {
			return e, wrong(item(at+"/allow_commands", i), `is not the start of one plain command: write only words, such as "git status", with no wildcard or operator`)
		}
		e.commands = append(e.commands, words)
	}
	for i, l := range f.Limits {
		checked, err := l.check(item(at+"/limits", i), fmt.Sprintf("%s#%d", pattern, i))
		if err != nil {
			return e, err
		}
		e.limits = append(e.limits, checked)
	}
	if f.RateLimit != nil {
		checked, err := f.RateLimit.check(at+"/rate_limit", pattern+"#rate")
		if err != nil {
			return e, err
		}
		e.limits = append(e.limits, checked)
	}
	return e, nil
}

// shareCounters makes each entry count once in every window that the file gives
// its counters, against the lowest max that it has for that window itself.
func shareCounters(entries []entry) {
	windows := map[string][]time.Duration{}
	for _, e := range entries {
		for _, l := range e.limits {
			windows[l.Counter] = append(windows[l.Counter], l.Window)
		}
	}
	for i := range entries {
		limits := entries[i].limits
		for _, l := range entries[i].limits {
			for _, window := range windows[l.Counter] {
				limits = append(limits, Limit{Counter: l.Counter, Window: window})
			}
		}
		slices.SortFunc(limits, func(a, b Limit) int {
			return cmp.Or(cmp.Compare(a.Counter, b.Counter), cmp.Compare(a.Window, b.Window), cmp.Compare(cmp.Or(a.Max, math.MaxInt), cmp.Or(b.Max, math.MaxInt)))
		})
		entries[i].limits = slices.CompactFunc(limits, func(a, b Limit) bool { return a.Counter == b.Counter && a.Window == b.Window })
	}
}

func (f fileRule) check(at jsontext.Pointer, toolReason string) (r rule, err error) {
	if strings.TrimSpace(f.When) == "" {
		return r, wrong(at, `has no "when": add a condition such as "input.amount > 500"`)
	}
	if r.when, err = compile(f.When); err != nil {
		return r, wrong(at+"/when", "%v", err)
	}
	r.reason = cmp.Or(f.Reason, toolReason)
	r.outcome, err = parseAction(at+"/action", f.Action)
	return r, err
}

func (f fileLimit) check(at jsontext.Pointer, ownCounter string) (Limit, error) {
	l := Limit{Counter: cmp.Or(f.Counter, ownCounter)}
	if strings.ContainsRune(l.Counter, 0) {
		return l, wrong(at+"/counter", "holds a NUL: use a plain name")
	}
	if f.Scope != "" && f.Scope != "grant" {
		return l, wrong(at+"/scope", `must be "grant", as limits count per key`)
	}
	var ok bool
	if l.Max, ok = f.Max.whole(math.MaxInt32); !ok {
		return l, wrong(at+"/max", `must be a whole number of at least 1; to refuse every call, use "action": "deny"`)
	}
	named := map[scalar]time.Duration{"minute": time.Minute, "hour": time.Hour, "day": 24 * time.Hour}
	if l.Window, ok = named[f.Window]; ok {
		return l, nil
	}
	seconds, ok := f.Window.whole(maxWindow.Seconds())
	if !ok {
		return l, wrong(at+"/window", `must be "minute", "hour", "day", or a whole number of seconds up to a year`)
	}
	l.Window = time.Duration(seconds) * time.Second
	return l, nil
}

func parseAction(at jsontext.Pointer, action string) (Outcome, error) {
	switch action {
	case "allow":
		return Allow, nil
	case "deny":
		return Deny, nil
	case "require_approval":
		return Ask, nil
	default:
		return Ask, wrong(at, `is %q, and must be "allow", "deny" or "require_approval"`, action)
	}
}

func item(list jsontext.Pointer, index int) jsontext.Pointer {
	return list.AppendToken(strconv.Itoa(index))
}
