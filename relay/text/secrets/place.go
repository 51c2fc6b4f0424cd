package secrets

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/handoff/handoff/relay/text"
)

// A place is where a secret's value may stand.
type place struct {
	kind     kind
	name     string
	variable string // as in a span
	evidence evidence
	// bare is set if a word without quotes is a literal here, and not a variable's name.
	bare bool
	// loose is set if even a quoted word may be something else, such as a label.
	loose bool
	// line is set if a value without quotes runs to the end of its line.
	line bool
	// spaced is set if only a space comes before the value, which may be any argument.
	spaced bool
}

// A joint is what stands between a name and its value.
type joint int

const (
	assigns joint = iota
	encloses
	passes
	follows
)

const (
	closing   = `\\*["']?`
	valueWord = `(?:--)?` + closing + `(?i:(?:parameter)?value|default)` + closing
)

// joints are tried in order.
var joints = [...]struct {
	joint   joint
	pattern string
}{
	// name: DB_PASSWORD, and then value: x, in YAML, JSON, XML, HCL or flags
	{assigns, closing + `(?:[\s,{]|\\n|\n[-+] )+(?:type\s*[:=]\s*\S+\s+)?` + valueWord + `(?:[ \t]*[:=][ \t]*| )`},
	// <key>password</key><string>x
	{encloses, `</\w+>\s*<(?:value|string)>(?:<!\[CDATA\[)?`},
	// <password>x, and <entry key="password">x
	{encloses, `"?>\s*(?:<!\[CDATA\[)?`},
	// password: str = "x", and password string = "x"
	{assigns, `(?::[ \t]*&?| )(?:'static )?(?:[sS]tr(?:ing)?|SecretStr|Optional\[str\])\??[ \t]*=[ \t]*`},
	{assigns, `\[\d*\][ \t]*=[ \t]*`},
	// a YAML block
	{assigns, `:[ \t]*[|>]-?\r?\n[ \t]+`},
	{assigns, closing + `\]?[ \t]*(?::=|=>|:-|[?!=]==?|\?=|<-|[:=])[ \t]*(?:\r?\n[ \t]+["'])?`},
	// getByLabel("Password").fill("x"), and process.env.TOKEN || "x"
	{passes, closing + `[\]"' })]*(?:\.(?:fill|type|send_keys|sendKeys|pressSequentially)\(|\.value ?= ?|(?:\|\||\?\?|or) )`},
	// setenv("API_KEY", "x"), and setPassword("x")
	{passes, `\]?["'],[ \t]*|\(`},
	// IDENTIFIED BY 'x', and the password is x
	{follows, `(?i: (?:with \w+ )?by| is:?)? +|\t+`},
}

var jointPattern = sync.OnceValue(func() *regexp.Regexp {
	groups := make([]string, len(joints))
	for i, j := range joints {
		groups[i] = "(" + j.pattern + ")"
	}
	return regexp.MustCompile(`^(?:` + strings.Join(groups, "|") + `)`)
})

// named finds the value of the word at start, if that is a secret's name.
func (s *scanner) named(start, end int) {
	p := place{name: s.text[start:end]}
	if p.kind = s.kindAt(start, end); p.kind == ordinary || s.definesCommand(start, end) {
		return
	}
	rest := s.ahead(end, 100)
	match := jointPattern().FindStringSubmatchIndex(rest)
	if match == nil {
		return
	}
	j := joints[slices.Index(match[2:], 0)/2].joint
	sign, before := strings.TrimRight(rest[:match[1]], `"'`), s.lineBefore(start)
	if j != assigns || !strings.Contains(sign, "\n") {
		sign = rest[:match[1]]
	}
	at := end + len(sign)
	switch j {
	case assigns:
		s.assigned(at, p, before, sign)
	case encloses:
		if text, _, closed := strings.Cut(s.ahead(at, 512), "</"); closed && (sign[0] != '>' || endsIn(before, "<:")) {
			s.quoted(at, at+len(strings.TrimSpace(strings.TrimSuffix(text, "]]>"))), true, p)
		}
	case passes:
		inList := strings.Contains(sign, ",") && strings.LastIndexByte(before, '(') <= strings.LastIndexByte(before, '[') && p.name[0] != '-'
		if p.loose = !strings.Contains(sign, "."); !inList && !endsIn(before, "/") && startsWith(s.text[at:], `"'`) {
			s.called(at, p)
		}
	case follows:
		s.followed(at, p, before)
	}
}

// kindAt is kindOf with what the word's neighbours add.
func (s *scanner) kindAt(start, end int) kind {
	word, before := s.text[start:end], s.behind(start, 24)
	k := kindOf(word)
	switch lower := strings.ToLower(word[:min(len(word), maxName)]); {
	case endsIn(before, `?&#;"'`) && startsWith(s.text[end:], "=") && k == ordinary && (listed(lower, queryWords) || strings.HasSuffix(lower, "signature")):
		return vague
	case word == "PASS" && !startsWith(s.text[end:], "="): // a test's result
		return ordinary
	case listed(lower, "key token secret code") && endsIn(before, " ") && word[0] != '-': // API key
		before = before[:len(before)-1]
		if both := kindOf(before[len(strings.TrimRight(before, letters)):] + " " + lower); both > ambiguous {
			return both
		}
	case lower == "identified":
		return password
	}
	if word == "key" && s.format == source {
		return vague
	}
	if strings.TrimLeft(word, "-") == "secret" && s.destroys(start) {
		return ordinary // it says which secret
	}
	return k
}

// assigned reads the value after a sign such as "=" or ":".
func (s *scanner) assigned(at int, p place, before, sign string) {
	name, tight := strings.TrimLeft(p.name, "-"), sign == "="
	switch {
	case sign == ":" && (endsIn(before, ":/@") || startsWith(s.text[at:], ":/")): // a part of an address
		return
	case !tight && strings.TrimRight(sign, blanks) == "=" && s.format != config: // In "TOKEN= reboot", the next word is a command.
		if !startsWith(s.text[at:], `"'`) || s.format == shell {
			return
		}
	case strings.EqualFold(name, "cookie"), strings.EqualFold(name, "set-cookie"):
		s.cookies(at)
	}
	if !endsIn(before, "$") || s.format == shell {
		p.variable = strings.ToLower(name)
	}
	first := allOf(strings.TrimSuffix(before, "export "), " \t+-")
	parameter := endsIn(before, "?&;") || strings.HasPrefix(p.name, "--") || endsIn(before, "=") || strings.Contains(before, "host=") || strings.HasSuffix(before, "--set ")
	p.line = first && (s.format == config || s.format == shell && strings.HasPrefix(sign, ": ")) // YAML in a here-document
	p.bare = p.line || s.format == config || tight && (parameter || s.format != source && isEnvName(name) || s.format == shell && (first || endsIn(before, `"'`)))
	s.value(at, p)
}

// called reads a call's argument. Of two, as in auth("ana", "x"), the first is a user.
func (s *scanner) called(at int, p place) {
	if user := userArgument().FindString(s.ahead(at, 80)); user != "" && strings.HasSuffix(strings.ToLower(p.name), "auth") {
		at, p.kind, p.loose = at+len(user)-1, password, false
	}
	s.value(at, p)
}

var userArgument = text.LazyRegexp(`^\(?["'][\w.@-]+["'], ?["']`)

// followed reads a value that only a space separates from its name. Most such words
// are prose, or name the thing that a command acts on.
func (s *scanner) followed(at int, p place, before string) {
	name := strings.ToLower(p.name)
	previous := strings.Fields(strings.ToLower(before))
	sets := len(previous) > 0 && listed(previous[len(previous)-1], "set setx setenv env #define -x -gx")
	quoted := startsWith(s.text[at:], `"'`)
	p.spaced = true
	switch {
	case sets:
		p.variable, p.bare = name, p.kind == password && name != "password"
	case name == "identified" && !quoted, endsIn(before, "/"):
		return
	case name == "password" && len(previous) >= 2 && previous[len(previous)-2] == "login", s.format == config && len(previous) == 0: // .netrc, redis.conf
		p.bare = p.kind == password
	case name[0] == '-':
		p.loose = !quoted
	case listed(name[strings.LastIndexByte(name, '.')+1:], "password passphrase passcode identified requirepass") && !s.destroys(at), p.kind == oneTimeCode:
		p.loose = !isEnvName(p.name) && !slices.Contains(previous, "with") // SQL
	default:
		p.kind = vague
	}
	s.value(at, p)
}

var cookie = text.LazyRegexp(`^["']?[\w.-]+=([\w.%+/=:~-]*)(?:; ?)?`)

// cookies reads the values of a Cookie header.
func (s *scanner) cookies(at int) {
	for {
		m := cookie().FindStringSubmatchIndex(s.ahead(at, 2048))
		if m == nil {
			return
		}
		s.within(at+m[2], at+m[3], ambiguous)
		at += m[1]
		s.valueEnd = at
	}
}

var nameAfterValue = text.LazyRegexp(`^"?: *(\S.*)\n[ \t+]+"?(?:name|key)"?: *["']?([\w.-]+)`)

// valueBeforeName reads an item of a list that has its value first and its name next.
func (s *scanner) valueBeforeName(start, end int) {
	if !endsIn(strings.TrimRight(s.behind(start, 40), "\" \t\n"), "-{") {
		return
	}
	rest := s.ahead(end, 300)
	if m := nameAfterValue().FindStringSubmatchIndex(rest); m != nil {
		name := rest[m[4]:m[5]]
		s.value(end+m[2], place{kind: kindOf(name), name: name, variable: strings.ToLower(name), bare: true})
	}
}
