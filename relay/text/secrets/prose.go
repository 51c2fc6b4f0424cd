package secrets

import (
	"slices"
	"strings"
)

// proseKeys name the JSON values that describe a call, and are no part of what it does.
const proseKeys = "description explanation justification reason summary note comment"

// maxRepeated bounds the values that prose is searched for, which keeps the time linear.
const maxRepeated = 64

// Prose is [Masker.Text] for words about a request. It also masks a repeat of a credential
// that m has met, so call it after the texts that may name one.
func (m *Masker) Prose(s string) string { return m.repeats(m.Text(s)) }

// Learn has m meet the credentials in some texts or JSON values, and gives them no masks yet.
func (m *Masker) Learn(texts ...string) {
	var scratch Masker
	for _, s := range texts {
		scratch.JSON([]byte(s))
	}
	for _, value := range scratch.repeated {
		m.remember(value)
	}
}

// Reply is [Masker.Prose] for the answer to a question. If that speaks of a credential,
// each random word that the question lacks is taken for one.
func (m *Masker) Reply(question, s string) string {
	s = m.Prose(s)
	if s == "" || !mentionsCredential(question) {
		return s
	}
	k, p := vague, passage{text: s}
	words := wordOffsets(s, 0, len(s))
	if len(words) == 1 {
		k = ambiguous
	}
	for _, at := range words {
		start := at[0] + len(run(s[at[0]:at[1]], "\"'`(*"))
		word := strings.TrimRight(s[start:at[1]], "\"'`)*.,")
		if distinctive(word) && k.admits(word, true) && !hostName().MatchString(word) && !strings.Contains(question, word) {
			p.spans = append(p.spans, span{start: start, end: start + len(word)})
		}
	}
	return m.cover(&p)
}

func mentionsCredential(s string) bool {
	words := wordsOf(s)
	for i := range words {
		if kindOfWords(words[max(0, i-1):i+1], "") != ordinary {
			return true
		}
	}
	return false
}

// distinctive reports whether value is unlike any word or name. Otherwise an agent could
// hide a word by calling it a password.
func distinctive(value string) bool {
	switch {
	case len(value) < shortSecret, strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' }):
		return false
	case len(value) < longSecret:
		return random(value) && hasDigit(value)
	}
	return random(value) || strings.ContainsAny(value, "!#$%*+^~")
}

func (m *Masker) remember(value string) {
	if len(m.repeated) < maxRepeated && !slices.Contains(m.repeated, value) && distinctive(value) {
		m.repeated = append(m.repeated, value)
	}
}

// repeats masks each remembered value that is a word of its own in s. In a path or a host,
// or as what is to be destroyed, it is a target and stays in view.
func (m *Masker) repeats(s string) string {
	found := scanner{text: s}
	for _, value := range m.repeated {
		for end := 0; ; {
			i := strings.Index(s[end:], value)
			if i < 0 {
				break
			}
			start := end + i
			end = start + len(value)
			if (start == 0 || !isWordByte(s[start-1])) && found.standsAlone(start, end) && !found.destroys(start) {
				found.add(span{start: start, end: end})
			}
		}
	}
	return m.cover(&passage{text: s, spans: apart(found.spans)})
}
