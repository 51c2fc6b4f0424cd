// Package secrets finds secrets in text. It masks credentials, detects a task that
// asks for a password, and reads a one-time code from what a person typed.
//
// Masking has three steps. A scanner finds values by their format, or by the name,
// flag or URL that they stand in. In a shell line, the shell's parser then keeps only
// those that are literal data. Last, a value stays in view if the text puts it in a
// variable and uses that as something other than a credential.
//
// The text may be hostile, and a person who approves a command has to see all of
// it, so a doubtful value is shown. Time is linear in the input.
package secrets

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/handoff/handoff/relay/text"
)

// Mask stands in for a [Masker]'s first credential. The next is ‹masked-2›, and so on.
// A number says nothing about its value, whereas a hash would give a short one away.
const Mask = maskStart + "›"

const maskStart = "‹masked"

var anyMask = text.LazyRegexp(maskStart + `(?:-\d+)?›`)

// Masks lists the masks in s.
func Masks(s string) []string {
	if !strings.Contains(s, maskStart) {
		return nil
	}
	return anyMask().FindAllString(s, -1)
}

// Text masks the credentials in s. It returns s itself if there are none, as in text
// that is already masked.
func Text(s string) string { return new(Masker).Text(s) }

// Folder is [Masker.Folder] for a path that is read by itself.
func Folder(path string) string { return new(Masker).Folder(path) }

// A Masker masks texts that are read together, such as those of one request. Equal
// values get the same mask, and different values different masks. The zero value is
// ready to use.
type Masker struct {
	masks map[string]string // by value
	// values has each mask in use. One that a text came with has no value, and is
	// not given out, so that it cannot make a changed value look unchanged.
	values map[string]string
	count  int
	// repeated lists the values that are masked wherever prose repeats them.
	repeated []string
}

// Text masks the credentials in prose, or in text of an unknown kind.
func (m *Masker) Text(s string) string { return m.mask(s, formatOf("", s), ordinary) }

// command masks the credentials in a shell line.
func (m *Masker) command(s string) string { return m.mask(s, shell, ordinary) }

// Entered masks what was typed into a field with that label.
func (m *Masker) Entered(label, s string) string {
	return m.Reply(label, m.mask(s, prose, kindOfLabel(label)))
}

// Folder masks the path of the folder that an agent works in. Unlike a call's target, it
// has each of its names masked as a text of its own.
func (m *Masker) Folder(path string) string {
	return folderName().ReplaceAllStringFunc(m.Text(path), m.Text)
}

// folderName matches the names in a path that are long enough to be a token.
var folderName = text.LazyRegexp(`[^/\\]{` + strconv.Itoa(shortestToken) + `,}`)

// Restore undoes masking. It fails if s has a mask that m did not give out.
func (m *Masker) Restore(s string) (restored string, ok bool) {
	ok = true
	restored = anyMask().ReplaceAllStringFunc(s, func(mask string) string {
		ok = ok && m.values[mask] != ""
		return m.values[mask]
	})
	return restored, ok && !strings.Contains(restored, maskStart)
}

// maxPasses bounds the masking of masked text. A mask can change how its neighbours
// read, so masking repeats until nothing changes, which is nearly always at once.
const maxPasses = 8

func (m *Masker) mask(s string, f format, whole kind) string {
	m.reserve(s)
	for range maxPasses {
		p := newPassage(s, f)
		p.addWhole(whole, "")
		if showUsedVariables([]*passage{p}); len(p.spans) == 0 {
			break
		}
		s = m.cover(p)
	}
	return s
}

func (m *Masker) reserve(s string) {
	for _, mask := range Masks(s) {
		m.record(mask, m.values[mask])
	}
}

func (m *Masker) record(mask, value string) {
	if m.values == nil {
		m.masks, m.values = map[string]string{}, map[string]string{}
	}
	m.masks[value], m.values[mask] = mask, value
}

func (m *Masker) maskFor(value string) string {
	for m.masks[value] == "" {
		mask := Mask
		if m.count++; m.count > 1 {
			mask = maskStart + "-" + strconv.Itoa(m.count) + "›"
		}
		if _, taken := m.values[mask]; !taken {
			m.record(mask, value)
			m.remember(value)
		}
	}
	return m.masks[value]
}

// cover returns a passage's text with a mask over each span.
func (m *Masker) cover(p *passage) string {
	if len(p.spans) == 0 {
		return p.text
	}
	var out strings.Builder
	copied := 0
	for _, s := range p.spans {
		out.WriteString(p.text[copied:s.start])
		out.WriteString(m.maskFor(p.text[s.start:s.end]))
		copied = s.end
	}
	return out.String() + p.text[copied:]
}

// A passage is one text, and the credentials in it.
type passage struct {
	text   string
	format format
	spans  []span // in order, and apart
}

// A span is where a credential lies in a text.
type span struct {
	start, end int
	// variable is the name, in lower case, by which the text could read the value back.
	variable string
	evidence evidence
}

// An evidence is why a span is taken for a credential.
type evidence int

const (
	byPlace    evidence = iota
	byFormat            // it is one wherever it stands
	byProgram           // a known program takes it as one
	byArmor             // it is the body of a private key, which has many lines
	onlyQuoted          // it is one only if the shell's parser finds it quoted whole
)

func newPassage(text string, f format) *passage {
	p := &passage{text: text, format: f, spans: scan(text, f)}
	if f == shell && len(p.spans) > 0 {
		p.spans = parseScript(text).keepData(p.spans)
	}
	return p
}

// addWhole takes all of the text for a credential, if it can be one of that kind.
func (p *passage) addWhole(k kind, variable string) {
	if k == ordinary || p.format == shell {
		return
	}
	s := scanner{text: p.text, format: p.format}
	s.quoted(0, len(p.text), true, place{kind: k, name: variable, variable: strings.ToLower(variable)})
	p.add(s.spans...)
}

func (p *passage) add(spans ...span) { p.spans = apart(append(p.spans, spans...)) }

// apart sorts spans, and joins those that overlap. A span that ends with a token
// gives way to it, so that the token's prefix stays readable.
func apart(spans []span) []span {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	kept := spans[:0]
	for _, s := range spans {
		if len(kept) == 0 || s.start >= kept[len(kept)-1].end {
			kept = append(kept, s)
		} else if last := &kept[len(kept)-1]; s.evidence == byFormat && s.end == last.end && s.start-last.start <= longestPrefix {
			*last = s
		} else {
			last.end = max(last.end, s.end)
		}
	}
	return kept
}
