package secrets

import (
	"strings"

	"github.com/handoff/handoff/relay/text"
)

const (
	// codeTables hold commands under names that anybody may choose, as in alias.password.
	codeTables = "alias aliases pager scripts"
	// codeEndings end the name of a variable, a flag or a setting whose value is run.
	codeEndings = "command passcommand cmd exec program pager editor visual browser askpass helper rsh fsmonitor clean smudge textconv"
)

// aliasCommands give a command a name, in the usual shells and in gh.
const aliasCommands = "alias set-alias new-alias abbr doskey"

// endsInAliasCommand reports whether the next word on a line is the name of a new alias.
func endsInAliasCommand(line string) bool {
	for line = strings.TrimRight(line, `"'`); endsIn(line, blanks); {
		line = strings.TrimRight(strings.TrimRight(line, blanks), `"'`)
		word := line[strings.LastIndexAny(line, blanks+`;&|("'+\`)+1:]
		if word != "set" && !startsWith(word, "-") {
			return listed(strings.ToLower(word), aliasCommands)
		}
		line = strings.TrimSuffix(line, word)
	}
	return false
}

func inCodeTable(name string) bool {
	table, _, dotted := strings.Cut(name, ".")
	return dotted && listed(strings.ToLower(table), codeTables)
}

// holdsCode reports whether a name says that its value is a command.
func holdsCode(name string) bool {
	words := wordsOf(name[max(0, len(name)-maxName):])
	return inCodeTable(name) || len(words) > 0 && listed(words[len(words)-1], codeEndings)
}

// A table is the part of a file that holds commands by name.
type table int

const (
	noTable   table = iota
	iniTable        // [alias], up to the next section
	jsonTable       // "scripts": {, up to its brace
)

var objectStart = text.LazyRegexp(`^"\s*:\s*\{`)

// enterTable takes a word that may be the heading of a table.
func (s *scanner) enterTable(start, end int) {
	switch {
	case s.text[end] != ']' && s.text[end] != '"', !listed(s.text[start:end], codeTables):
	case endsIn(s.text[:start], "["):
		s.table = iniTable
	case objectStart().MatchString(s.ahead(end, 40)):
		s.table = jsonTable
	}
}

// leaveTable takes a byte between words, which may end the table.
func (s *scanner) leaveTable(at int) {
	if s.table == iniTable && s.text[at] == '[' && s.startsLine(at) || s.table == jsonTable && s.text[at] == '}' && !s.quotesAt(at).double {
		s.table = noTable
	}
}

func (s *scanner) startsLine(at int) bool { return allOf(s.lineBefore(at), " \t+-") }

// definesCommand reports whether a word is the name that is given to a command. However
// much it looks like a password's, its value is code.
func (s *scanner) definesCommand(start, end int) bool {
	return inCodeTable(s.text[start:end]) || endsInAliasCommand(s.lineBefore(start)) ||
		s.table == iniTable && s.startsLine(start) || s.table == jsonTable && strings.HasPrefix(s.text[end:], `"`)
}
