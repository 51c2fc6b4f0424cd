package hook

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// These bound the work on one command.
const (
	maxCommand = 64 << 10
	maxFolders = 8
)

// shellPaths returns the words of a command that may be paths, and the folders that
// they may start from. A program's own name is left out, as it is often a link out
// of the project, such as a virtual environment's python. So is a word whose value
// only the shell knows.
func shellPaths(command, start string) (words, folders []string) {
	folders = []string{start}
	if command == "" || len(command) > maxCommand {
		return nil, folders
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil, folders
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Redirect:
			if node.Hdoc == nil {
				words = append(words, literal(node.Word.Parts, false))
			}
		case *syntax.WordIter:
			words = append(words, literals(node.Items)...)
		case *syntax.Assign:
			if node.Value != nil {
				words = append(words, literal(node.Value.Parts, false))
			}
		case *syntax.CallExpr:
			args := literals(node.Args)
			if len(args) < 2 {
				continue
			}
			words = append(words, args[1:]...)
			switch last := args[len(args)-1]; path.Base(args[0]) {
			case "cd", "pushd":
				folders = append(folders, absolute(folders[len(folders)-1], last), absolute(start, last))
			case "sh", "bash", "zsh":
				inner, entered := shellPaths(last, folders[len(folders)-1])
				words, folders = append(words, inner...), append(folders, entered...)
			}
			folders = slices.Compact(folders)
			folders = folders[:min(len(folders), maxFolders)]
		}
	}
	for _, word := range words {
		if _, value, ok := strings.Cut(word, "="); ok { // as in --output=FILE
			words = append(words, value)
		}
	}
	slices.Sort(words)
	return slices.DeleteFunc(slices.Compact(words), func(word string) bool { return word == "" }), folders
}

func literals(words []*syntax.Word) (values []string) {
	for _, word := range words {
		values = append(values, literal(word.Parts, false))
	}
	return values
}

// literal returns a word without its quotes, and nothing if the shell would expand it.
func literal(parts []syntax.WordPart, quoted bool) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			for i := 0; i < len(part.Value); i++ {
				if part.Value[i] == '\\' && i+1 < len(part.Value) && (!quoted || strings.IndexByte("\"$`\\", part.Value[i+1]) >= 0) {
					i++
				}
				text.WriteByte(part.Value[i])
			}
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			inner := literal(part.Parts, true)
			if inner == "" && len(part.Parts) > 0 {
				return ""
			}
			text.WriteString(inner)
		default:
			return ""
		}
	}
	return text.String()
}
