package secrets

import (
	"regexp"
	"strings"

	"github.com/handoff/handoff/relay/internal/lazy"
)

// reads is what a text takes back out of its own variables and arguments. A
// value that is read again could be run, or be dialled, so it stays in view.
type reads struct {
	variables map[string]bool // in lower case, as Windows ignores case
	arguments bool            // as in "$1"
	anything  bool            // by a name that is worked out when it runs
}

var (
	variableRead = lazy.Regexp(`(?i)(?:\$[{(]*[ #]?(?:env[:.])?|\b(?:printenv +|(?:env|environ|getenv)(?:\.get)?[.\[({]+)\\?["']?)([a-z_]\w*)`)
	windowsRead  = lazy.Regexp(`[%!](\w+)[%!:]`)
	argumentRead = lazy.Regexp(`\$\{?[\d@*]`)
	indirectRead = lazy.Regexp(`\$\{!|\$\{?_\b|\beval\s|\b(?:declare|typeset|local) -n`)
	// powerShellSet reads nothing. Further into a text it may be inside quotes, where it does.
	powerShellSet = lazy.Regexp(`^(?i)\$env:\w+ *=`)
)

func readsIn(texts ...string) reads {
	var all strings.Builder
	for _, text := range texts {
		all.WriteString(text[len(powerShellSet().FindString(text)):] + "\n")
	}
	s := all.String()
	r := reads{variables: map[string]bool{}, arguments: argumentRead().MatchString(s), anything: indirectRead().MatchString(s)}
	for _, pattern := range []*regexp.Regexp{variableRead(), windowsRead()} {
		for _, match := range pattern.FindAllStringSubmatch(s, -1) {
			r.variables[strings.ToLower(match[1])] = true
		}
	}
	return r
}

func (r reads) expands(name string) bool {
	if strings.HasPrefix(name, "-") && r.arguments {
		return true
	}
	return r.anything || r.variables[strings.ToLower(strings.TrimLeft(name, "-"))]
}

func (r reads) mask(s string) string {
	s = maskTokens(s)
	if r.anything {
		return s
	}
	s = r.maskNames(maskUserinfo(s))
	if r.arguments || !strings.Contains(s, " -") {
		return s
	}
	return maskShortFlags(s)
}

// A password here holds nothing that could end a URL's authority, so the host
// that follows the mask is the real one.
var userinfo = lazy.Regexp(`://([\w.%+@-]*:)?([\w.~%+!^=:@-]+)@|\b(\w+:)([\w.~%+!^=-]+)@(?:tcp|unix)\(`)

func maskUserinfo(s string) string {
	if !strings.Contains(s, "@") {
		return s
	}
	return userinfo().ReplaceAllStringFunc(s, func(found string) string {
		match := userinfo().FindStringSubmatch(found)
		user, value := match[1]+match[3], match[2]+match[4]
		if meaningful().MatchString(value) || user == "" && !random(value, longSecret) {
			return found
		}
		at := strings.LastIndexByte(found, '@')
		return found[:at-len(value)] + Mask + found[at:]
	})
}

var scheme = lazy.Regexp(`^(?i:bearer|basic|token|bot|api-?key|key|oauth|ssws|jwt|negotiate|ntlm) `)

// maskNames masks what follows a secret's name in an assignment, a header, a
// flag, a query or a configuration file.
func (r reads) maskNames(s string) string {
	var out strings.Builder
	copied, read := 0, 0
	for i, name := range namesIn(s) {
		if i < read { // Nothing is read twice.
			continue
		}
		p := placeAt(s, i, name)
		if p.kind == ordinary {
			continue
		}
		value := run(s[p.start:], valueChars)
		read = p.start + len(value)
		if !endsWord(s[read:]) || r.expands(name) {
			continue
		}
		if secret := p.secretIn(value); secret != "" {
			out.WriteString(s[copied:p.start] + Mask)
			copied = p.start + len(secret)
		}
	}
	return out.String() + s[copied:]
}

// A place is where a name's value would be.
type place struct {
	kind    nameKind
	start   int
	certain bool // the value cannot be a word of its own, such as a command
	login   bool // the word may be the user@host that a command connects to
}

// placeAt reads what joins the name at s[i:] to its value.
func placeAt(s string, i int, name string) place {
	before, rest := s[:i], s[i+len(name):]
	flag := name[0] == '-'
	rest = strings.TrimLeft(rest, `\"'`)
	joint := run(rest, " \t")
	if after := rest[len(joint):]; after != "" && (after[0] == '=' || after[0] == ':') {
		joint = rest[:len(joint)+1+len(run(after[1:], " \t"))]
	}
	rest = rest[len(joint):]
	quote := run(rest, `\"'`)
	rest = rest[len(quote):]
	sign, bearer := strings.TrimSpace(joint), strings.EqualFold(name, "bearer")
	if joint == "" || quote == `\` || sign == "" && !flag && !bearer {
		return place{}
	}
	prefix := scheme().FindString(head(rest))
	p := place{start: len(s) - len(rest) + len(prefix)}
	switch {
	case sign == "" && bearer:
		p.kind = vague
		return p
	case sign == ":" && endsIn(before, ":/@"): // part of an address
		return place{}
	case joint == "=" && prefix != "" && quote == "", sign == "=" && joint[0] == '=' && joint != "=":
		return place{} // In "TOKEN= reboot", the next word is a command.
	case joint == "=":
		p.certain, p.login = true, !flag && !setsVariable(lastWord(before))
	case sign != "":
		// A command may follow a flag's value, an assignment or a redirection that ends in the name.
		// A name that ends a longer quotation may be the end of any of them.
		previous := lastWord(before)
		endsQuotation := run(s[i+len(name):], `"'`) != "" && !endsIn(before, `"'`)
		mayRun := strings.HasPrefix(previous, "-") || joint != sign && (endsQuotation || strings.ContainsAny(previous, "=<>"))
		p.certain, p.login = quote != "" && !mayRun, joint == ":" && quote == ""
	}
	p.certain = p.certain && prefix == "" // A space follows a scheme, and the quote before it may have closed.
	p.kind = kindOf(name, endsIn(before, "?&#"))
	return p
}

// secretIn returns the start of value that is to be masked, if any.
func (p place) secretIn(value string) string {
	if at := strings.LastIndexByte(value, '@'); at >= 0 && p.login {
		value = value[:at]
	}
	value = strings.TrimRight(value, ".") // the end of a sentence
	length := shortSecret
	if p.kind == vague {
		length = longSecret
	}
	if literal(value) && (random(value, length) || p.kind == password && p.certain) {
		return value
	}
	return ""
}

func endsIn(s, chars string) bool { return s != "" && strings.IndexByte(chars, s[len(s)-1]) >= 0 }

// endsWord reports whether a value that rest follows is whole. Before a "$" or
// a "(", it is part of an expression.
func endsWord(rest string) bool {
	return rest == "" || rest == "?" || strings.IndexByte(" \t\r\n\"';&|<>),]}", rest[0]) >= 0 ||
		strings.HasPrefix(rest, `\"`) || strings.HasPrefix(rest, `\n`) || rest == "`" || strings.HasPrefix(rest, "` ")
}

// lastWord returns the word before a name on its line. It looks back only a
// little, to keep masking linear.
func lastWord(before string) string {
	before = strings.TrimRight(before[max(0, len(before)-64):], " \t\"'")
	return before[strings.LastIndexAny(before, " \t\n;&|(")+1:]
}

func setsVariable(previous string) bool {
	return previous == "" || previous == "export" || previous == "env" || previous == "sudo" || previous == "-e" || previous == "--env"
}

// A usage is how a program takes a password.
type usage struct {
	flags    []string
	withUser bool // a user's name and a colon come first
	attached bool // after a space, the word is something else
}

func usageOf(program string) usage {
	switch program {
	case "curl":
		return usage{flags: []string{"-u", "--user", "--proxy-user"}, withUser: true}
	case "mysql", "mysqldump", "mysqladmin", "mariadb":
		return usage{flags: []string{"-p"}, attached: true}
	case "mongosh", "sshpass", "login":
		return usage{flags: []string{"-p"}}
	case "redis-cli":
		return usage{flags: []string{"-a"}}
	}
	return usage{}
}

var shellWord = lazy.Regexp(`[;&|\n]|[^\s;&|"']+`)

// maskShortFlags masks the values of flags whose meaning depends on the program.
func maskShortFlags(s string) string {
	var program usage
	var isValue bool
	return shellWord().ReplaceAllStringFunc(s, func(word string) string {
		start := -1
		if isValue {
			start = 0
		}
		isValue = false
		for _, flag := range program.flags {
			if word == flag {
				isValue = !program.attached
				return word
			}
			if strings.HasPrefix(word, flag) {
				start = len(flag)
			}
		}
		if start < 0 {
			if next := usageOf(word); next.flags != nil || strings.Trim(word, ";&|\n") == "" {
				program = next
			}
			return word
		}
		if program.withUser {
			colon := strings.IndexByte(word, ':')
			if colon < start {
				return word
			}
			start = colon + 1
		}
		if value := word[start:]; literal(value) && random(value, shortSecret) {
			return word[:start] + Mask
		}
		return word
	})
}
