package policy

import (
	"fmt"
	"regexp"
	"strings"
)

func isGlob(pattern string) bool { return strings.ContainsAny(pattern, "*?") }

// These are ways to name tools in Claude Code's permissions and hook matchers.
var (
	withArguments = regexp.MustCompile(`^([\w*-]+)\s*\(.*\)$|^(Bash|Monitor|PowerShell|Read|Edit|Write|WebFetch)[ :]([^A-Za-z]|.*[ *])`)
	// A dot can be part of a name, as in github.*, but not in these places.
	asRegexp    = regexp.MustCompile(`[\\^]|\$$|\.\+|(^|_|^mcp__.*|^(Bash|Edit|Write|Read|Notebook|Web|Task|Todo))\.[*?]`)
	wholeServer = regexp.MustCompile(`^mcp__([^_*?]+_?)+(__)?$`)
)

// neverMatches returns what to write in place of a pattern that matches no tool's
// name, or "" if it may match one.
func neverMatches(pattern string) string {
	if m := withArguments.FindStringSubmatch(pattern); m != nil && !strings.Contains(m[1], "__") {
		tool := m[1] + m[2]
		if isShell(tool) {
			return fmt.Sprintf("write the entry %q, and put the command's first words in its allow_commands, ask_commands or deny_commands", tool)
		}
		return fmt.Sprintf(`write the entry %q, with a rule such as inside(input.file_path, "/srv/app") for its arguments`, tool)
	}
	switch {
	case strings.ContainsAny(pattern, "|,"):
		return "write one entry for each tool, as an entry names one tool or one glob"
	case strings.ContainsAny(pattern, "()"):
		return "write the tool's name alone, with rules for its arguments"
	case asRegexp.MatchString(pattern):
		glob := strings.NewReplacer(".*", "*", ".+", "*", ".?", "?", "^", "", "$", "", `\`, "").Replace(pattern)
		return fmt.Sprintf("write %q, as an entry is a glob and not a regular expression", glob)
	case wholeServer.MatchString(pattern):
		return fmt.Sprintf("write %q for all of that server's tools", strings.TrimRight(pattern, "_")+"__*")
	}
	return ""
}
