// Package secrets finds secrets in text. It masks obvious credentials, known by a
// prefix or by their position, detects a task that asks for a password, and reads
// a one-time code from what a person typed.
//
// The text may be hostile, so masking errs towards showing: a person who
// approves a command has to see all of it. It does not trust quotes, which a
// shell may pair differently. A mask covers part of one word and no shell
// syntax. It runs in time linear in the input.
package secrets

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// Mask stands in for a credential.
const Mask = "‹masked›"

// Text masks the credentials in s.
func Text(s string) string {
	// Most text has nothing to mask, and is spared the search for what it reads.
	if (reads{}).mask(s) == s {
		return s
	}
	return readsIn(s).mask(s)
}

// JSON masks the credentials in the strings of a JSON value, and leaves every
// other byte alone. One string may expand a variable that another sets, so the
// value is judged whole. What is not JSON is masked as text.
func JSON(raw []byte) []byte {
	if !json.Valid(raw) {
		return []byte(Text(string(raw)))
	}
	return maskStrings(raw, nil)
}

// maskStrings needs only that each string in raw is valid and closed.
func maskStrings(raw []byte, hidden []string) []byte {
	list := stringsIn(raw)
	if masked := (reads{}).maskList(raw, list, hidden); bytes.Equal(masked, raw) {
		return masked // as in Text
	}
	texts := make([]string, len(list))
	for i, s := range list {
		texts[i] = s.text
	}
	return readsIn(texts...).maskList(raw, list, hidden)
}

// maskList returns a copy of raw, whose strings are list, with those masked.
func (r reads) maskList(raw []byte, list []jsonString, hidden []string) []byte {
	var out []byte
	copied := 0
	for i, s := range list {
		masked := Mask
		if name := nameOf(list[:i], s); !slices.Contains(hidden, name) {
			masked = r.maskNamed(name, r.mask(s.text))
		}
		if masked != s.text {
			quoted, _ := json.Marshal(masked) // a string always encodes
			out = append(append(out, raw[copied:s.start]...), quoted...)
			copied = s.end
		}
	}
	return append(out, raw[copied:]...)
}

// A jsonString is a key or a string value.
type jsonString struct {
	text       string
	start, end int
	gap        string // what lies between it and the string before, less white space at the ends
}

// stringsIn lists the strings of valid JSON.
func stringsIn(raw []byte) []jsonString {
	var list []jsonString
	last := 0
	for i := 0; i < len(raw); i++ {
		if raw[i] != '"' {
			continue
		}
		s := jsonString{start: i, gap: string(bytes.TrimSpace(raw[last:i]))}
		for i++; raw[i] != '"'; i++ {
			if raw[i] == '\\' {
				i++
			}
		}
		s.end, last = i+1, i+1
		_ = json.Unmarshal(raw[s.start:s.end], &s.text) // it is valid
		list = append(list, s)
	}
	return list
}

// nameOf returns what s is the value of: its key, the name in a pair of "name"
// and "value", or the flag before it in a list of arguments.
func nameOf(before []jsonString, s jsonString) string {
	n := len(before)
	if n == 0 {
		return ""
	}
	previous := before[n-1]
	switch {
	case s.gap == ":" && n >= 3 && previous.gap == "," && strings.EqualFold(previous.text, "value") && strings.EqualFold(before[n-3].text, "name"):
		return before[n-2].text
	case s.gap == ":", s.gap == "," && previous.gap != ":" && strings.HasPrefix(previous.text, "--"):
		return previous.text
	}
	return ""
}

// maskNamed masks a whole JSON string if its name is a secret's.
func (r reads) maskNamed(name, value string) string {
	kind := kindOf(name, false)
	if kind == ordinary || r.expands(name) {
		return value
	}
	start := len(scheme().FindString(head(value)))
	if literal(value[start:]) && (random(value[start:], shortSecret) || kind == password && name[0] != '-') {
		return value[:start] + Mask
	}
	return value
}
