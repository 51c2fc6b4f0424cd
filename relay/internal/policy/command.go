package policy

import (
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// maxCommand bounds the parser's work and depth. A longer command is not plain.
const maxCommand = 16 << 10

// startsWithOneOf reports whether command is one plain command whose first words
// are one of the prefixes.
func startsWithOneOf(command string, prefixes [][]string) bool {
	words, plain := plainWords(command)
	return plain && slices.ContainsFunc(prefixes, func(prefix []string) bool {
		return len(words) >= len(prefix) && slices.Equal(words[:len(prefix)], prefix)
	})
}

// plainWords returns the words of a command that the shell would run as written:
// one program with literal arguments, and nothing else.
func plainWords(command string) ([]string, bool) {
	// The parser and the shells disagree about carriage returns, NULs and the
	// like, and about where a line may be continued.
	odd := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	if len(command) > maxCommand || strings.ContainsFunc(command, odd) || strings.Contains(command, "\\\n") {
		return nil, false
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(command), "")
	if err != nil || len(file.Stmts) != 1 || len(file.Last) > 0 {
		return nil, false
	}
	stmt := file.Stmts[0]
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Assigns)+len(stmt.Redirs)+len(stmt.Comments) > 0 || stmt.Negated || stmt.Background || stmt.Coprocess || stmt.Semicolon.IsValid() {
		return nil, false
	}
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		if words[i], ok = literal(word); !ok {
			return nil, false
		}
	}
	return words, true
}

// literal returns a word's text, unless a shell would expand any of it.
func literal(word *syntax.Word) (string, bool) {
	var text strings.Builder
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if expands(part.Value, text.Len() == 0) {
				return "", false
			}
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			if part.Dollar {
				return "", false
			}
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			if part.Dollar || len(part.Parts) > 1 {
				return "", false
			}
			for _, inner := range part.Parts {
				lit, ok := inner.(*syntax.Lit)
				if !ok {
					return "", false
				}
				text.WriteString(lit.Value)
			}
		default:
			return "", false
		}
	}
	return text.String(), true
}

// expands reports whether unquoted text holds a glob, a brace list, an escape, a
// home folder, or zsh's =program. The parser leaves all of those as literals.
func expands(text string, startsWord bool) bool {
	return strings.ContainsAny(text, `*?[{\$`) ||
		strings.Contains(text, "=~") || strings.Contains(text, ":~") ||
		(startsWord && strings.IndexAny(text, "~=") == 0)
}
