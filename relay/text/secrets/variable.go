package secrets

import (
	"slices"
	"strings"

	"github.com/handoff/handoff/relay/text"
)

// variableRead matches the ways in which shells, make and Windows expand a variable.
var variableRead = text.LazyRegexp(`\$(?:(?i:env):)?(\w+)|\$\{(?:(?i:env):)?(\w+)\}?|\$\((\w+)\)|%(\w+)%|!(\w+)!|printenv +(\w+)`)

func mayReadVariable(text string) bool {
	return strings.ContainsAny(text, "$%!") || strings.Contains(text, "printenv")
}

// probe is a value that counts as a credential in every place that can hold one.
const probe = "q7Zk4Vw9Rt5Xb2Nc8Ld3"

// An exposure is how far a text uses a variable as something other than a credential.
type exposure int

const (
	unexposed exposure = iota
	// asArgument leaves a random value masked, as that is unlikely to name anything.
	asArgument
	exposed
)

// showUsedVariables drops the spans whose variable is expanded in a place where its
// value would not be masked. After TOKEN=x, "Bearer $TOKEN" leaves x masked, whereas
// "$TOKEN --all" and "rm -r $TOKEN" show it. One passage may read what another sets.
func showUsedVariables(passages []*passage) {
	uses := variableUses{exposure: map[string]exposure{}, sources: map[string][]string{}}
	for _, p := range passages {
		for _, s := range p.spans {
			if s.variable != "" {
				uses.exposure[s.variable] = unexposed
			}
		}
	}
	if len(uses.exposure) == 0 {
		return
	}
	for _, p := range passages {
		if p.format != source && mayReadVariable(p.text) {
			uses.read(p)
		}
	}
	for _, p := range passages {
		p.spans = slices.DeleteFunc(p.spans, func(s span) bool {
			e := uses.exposure[s.variable]
			return e == exposed || e == asArgument && !vague.admits(p.text[s.start:s.end], true)
		})
	}
}

type variableUses struct {
	exposure map[string]exposure
	// sources lists, for a variable, those whose values are copied into it.
	sources map[string][]string
}

func (u variableUses) expose(variable string, e exposure) {
	for pending := []string{variable}; len(pending) > 0; pending = pending[1:] {
		if v := pending[0]; u.exposure[v] < e {
			u.exposure[v] = e
			pending = append(pending, u.sources[v]...)
		}
	}
}

// read puts the probe in place of each expansion, and sees which of them get masked.
func (u variableUses) read(p *passage) {
	var probed strings.Builder
	var reads []span
	copied := 0
	for _, m := range variableRead().FindAllStringSubmatchIndex(p.text, -1) {
		end := slices.Max(m[2:])
		name := p.text[m[slices.Index(m[2:], end)+1]:end]
		variable := strings.ToLower(name)
		_, set := u.exposure[variable]
		if !set && kindOf(name) == ordinary || assignsInPowerShell(p.text, m[0], m[1]) {
			continue
		}
		probed.WriteString(p.text[copied:m[0]])
		reads = append(reads, span{start: probed.Len(), end: probed.Len() + len(probe), variable: variable})
		probed.WriteString(probe)
		copied = m[1]
	}
	if reads == nil {
		return
	}
	text := probed.String() + p.text[copied:]
	masked, script := newPassage(text, p.format).spans, &script{}
	if p.format == shell {
		script = parseScript(text)
	}
	for _, read := range reads {
		for len(masked) > 0 && masked[0].end <= read.start {
			masked = masked[1:]
		}
		switch role := script.roleAt(read.start, read.end); {
		case len(masked) > 0 && masked[0].start <= read.start:
			if into := masked[0].variable; into != "" {
				u.sources[into] = append(u.sources[into], read.variable)
				u.expose(read.variable, u.exposure[into])
			}
		case role == argument:
			u.expose(read.variable, asArgument)
		case role != printed:
			u.expose(read.variable, exposed)
		}
	}
}

// assignsInPowerShell reports whether text[start:end] is the left side of $name = "value".
func assignsInPowerShell(text string, start, end int) bool {
	before := strings.TrimRight(text[max(0, start-16):start], blanks)
	after, assigns := strings.CutPrefix(strings.TrimLeft(text[end:min(len(text), end+16)], blanks), "=")
	return assigns && (before == "" || endsIn(before, ";\n{")) && startsWith(strings.TrimLeft(after, blanks), `"'`)
}
