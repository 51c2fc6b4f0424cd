package secrets

import (
	"slices"
	"strings"

	"github.com/handoff/handoff/relay/text"
)

var (
	scheme = text.LazyRegexp(`^(?i:bearer|basic|token|bot|api-?key|key|oauth|ssws|jwt|negotiate|ntlm) `)
	// opening matches the start of a string in the usual languages.
	opening = text.LazyRegexp(`^(?:\[\]byte\(|SecretStr\(|[bruNE@$])?("""|'''|\\*["']|` + "`)")
)

// value reads the value that starts at an offset, and takes it if it fits its place.
func (s *scanner) value(at int, p place) {
	if at < s.valueEnd {
		return
	}
	if p.name == "auth" && startsWith(s.text[at:], "(") { // auth=("ana", "x")
		if userArgument().MatchString(s.ahead(at, 80)) {
			s.called(at, p)
		}
		return
	}
	rest := s.ahead(at, 16)
	m := opening().FindStringSubmatchIndex(rest)
	if m == nil {
		s.unquoted(at, p)
		return
	}
	quote, start := rest[m[2]:m[3]], at+m[1]
	if quote == "`" {
		if s.format == shell || endsIn(s.text[:at], "=") || p.spaced && s.format == source { // a command's output, or a field's tag
			return
		}
		p.loose = true
	}
	end, closed := s.closingQuote(start, quote)
	if closed {
		s.quoted(start, end, len(quote) > 1 || quote == "`" || s.opens(start-1), p)
	}
	s.passOver(start, end)
}

// passOver keeps the names in a long value from having the rest of it read again.
func (s *scanner) passOver(start, end int) {
	if end-start > 200 {
		s.valueEnd = max(s.valueEnd, end)
	}
}

// closingQuote looks no further than the end of the line.
func (s *scanner) closingQuote(start int, quote string) (end int, closed bool) {
	escapes := quote[0] != '\\' && (quote != "'" || s.format != shell)
	for end = start; end < len(s.text) && s.text[end] != '\n'; end++ {
		if s.text[end] == quote[0] && strings.HasPrefix(s.text[end:], quote) {
			return end, true
		}
		if s.text[end] == '\\' && escapes {
			end++
		}
	}
	return start + min(end-start, len(s.text)-start), false
}

// quoted judges a value whose ends are marked. If sure is false, the mark before it may
// have closed another quotation.
func (s *scanner) quoted(start, end int, sure bool, p place) {
	if prefix := scheme().FindString(s.text[start:min(end, start+16)]); prefix != "" && p.kind != password {
		start, p.kind, p.loose = start+len(prefix), max(p.kind, credential), true
	}
	value := s.text[start:end]
	if isLabel(value, p.name) || p.loose && strings.HasSuffix(value, "()") || p.kind != password && p.kind != oneTimeCode && strings.ContainsAny(value, blanks) {
		return
	}
	judged := value
	if risky := hidesCommand(value) || !sure && !allOf(value, letters+digits+"-_") || computed(value); risky && s.format == shell {
		p.evidence, judged = onlyQuoted, strings.NewReplacer("$(", "$", "`", "$").Replace(value)
	} else if risky && (!sure || strings.ContainsAny(value, blanks) || startsWith(value, ";&|")) {
		return
	}
	if p.kind.admits(judged, !p.loose) {
		s.take(start, end, p)
	}
}

// isLabel reports whether a quoted value speaks of a secret: "DB_PASSWORD", "Enter your password".
func isLabel(value, name string) bool {
	if len(value) > maxName || hasDigit(value) || !hasStem(value) {
		return false
	}
	words := wordsOf(value)
	return slices.Equal(words, wordsOf(name)) || isEnvName(value) && kindOf(value) != ordinary || strings.HasPrefix(value, "X-") ||
		isUpper(value[0]) && strings.Contains(value, " ") && slices.Contains(words, "password")
}

func (s *scanner) take(start, end int, p place) {
	s.add(span{start: start, end: end, variable: p.variable, evidence: p.evidence})
	s.valueEnd = max(s.valueEnd, end)
}

// unquoted judges a value that ends where its word or its line does.
func (s *scanner) unquoted(start int, p place) {
	if prefix := scheme().FindString(s.ahead(start, 16)); prefix != "" && !p.spaced && !endsIn(s.text[:start], "=") {
		start, p.kind, p.bare, p.line = start+len(prefix), credential, false, false
	}
	end := s.wordEnd(start)
	defer s.passOver(start, end)
	if p.line && p.kind == password {
		line, _, _ := strings.Cut(s.ahead(start, 200), "\n")
		line, _, _ = strings.Cut(line, " #")
		line = strings.TrimSpace(line)
		if startsWith(line, "!&*[{") && wordy(line[1:]) { // YAML's tags, anchors and collections
			return
		}
		sourced := isEnvName(p.name) && endsIn(s.text[:start], "=") && strings.ContainsAny(line, blanks) // a shell would run the second word
		if !sourced && !hidesCommand(line) && (s.format == config || !strings.ContainsAny(line, `"'(),=`)) {
			end = max(end, start+len(line))
		}
	}
	value, after := s.text[start:end], s.text[end:]
	if i := strings.LastIndexByte(value, '@'); i >= 0 && (s.command.dials() || !p.bare && hostName().MatchString(value[i+1:])) {
		value = value[:i] // of user@host
	}
	if !p.bare || s.format == prose {
		value = strings.TrimRight(value, ".?") // the end of a sentence
	}
	if s.isExpression(value, after, p) {
		return
	}
	if p.kind.admits(value, p.bare) {
		s.take(start, start+len(value), p)
	}
}

// isExpression reports whether a value without quotes is a program's variable or call,
// or is built from one.
func (s *scanner) isExpression(value, after string, p place) bool {
	operand := strings.TrimLeft(value, "*&!$@")
	name := run(operand, letters+digits+"_.?")
	rest := operand[len(name):]
	chosen := wordy(name) || !hasDigit(name) && (s.format == source || strings.Contains(name, "."))
	switch {
	case s.format == source && strings.ContainsAny(value, "[]{}"), startsWith(after, "(") && (rest == "" || endsIn(value, "$")):
		return true
	case startsWith(rest, "[{") && (name == "" || s.format != config), rest == "-" && startsWith(after, ">"):
		return chosen
	case rest != "" && !startsWith(rest, "}]"), !chosen:
		return false
	case p.bare:
		return !isEnvName(p.name) && !hasDigit(name) && len(wordsOf(name)) > 1 && kindOf(name) != ordinary // hashed_password
	}
	return s.format == source || !p.spaced && (strings.ContainsAny(name, "._") || startsWith(after, ",)") && !allOf(name, digits))
}

var nextParameter = text.LazyRegexp(`^[\w. -]{1,40}=`)

// wordEnd returns where a value without quotes ends. A password may hold a character
// that also separates commands or parameters, so what follows one decides.
func (s *scanner) wordEnd(start int) int {
	end := start
	for ; end < len(s.text); end++ {
		c := s.text[end]
		if isWordByte(c) {
			continue
		}
		rest := s.ahead(end+1, 48)
		if c == '\\' && startsWith(rest, "$!&;|*#()<>") {
			end++
			continue
		}
		if c <= ' ' || strings.IndexByte("\"'`<>()\\", c) >= 0 {
			break
		}
		if strings.IndexByte(";&|,", c) >= 0 {
			next := run(rest, letters+digits+"!#$%*+@^_./~-")
			if allOf(next, lowercase+"_./~-") || isPath(next) || nextParameter().MatchString(rest) {
				break
			}
		}
	}
	value := s.text[start:end]
	if !strings.ContainsAny(value, "[{") {
		value = strings.TrimRight(value, "]}")
	}
	return start + len(value)
}
