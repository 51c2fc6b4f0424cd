package coding

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/handoff/handoff/relay/policy/shell"
)

// What an entry may say that a program prints, besides a path.
const (
	printsAnything = "anything"
	printsNothing  = "nothing"
	printsWord     = "word"
	printsFiles    = "files"
	printsInput    = "input"
	printsArgs     = "args"
	printsParent   = "parent"
	printsCwd      = "cwd"
)

const projectVariable = "$PROJECT"

// maxFiles is the most paths that stand for what a program lists.
const maxFiles = 64

func checkPrints(where, prints string) error {
	kinds := []string{"", printsAnything, printsNothing, printsWord, printsFiles, printsInput, printsArgs, printsParent, printsCwd}
	if slices.Contains(kinds, prints) || strings.IndexAny(prints, "/~$") == 0 {
		return nil
	}
	return fmt.Errorf("%s: prints is %q, and must be a path or one of%s", where, prints, strings.Join(kinds, " "))
}

// print tells the shell what the command prints, for a substitution or a pipe.
func (j *judgment) print() {
	v, c := j.call, j.Command
	switch v.prints {
	case "", printsAnything:
	case printsNothing:
		c.Output = ""
	case printsWord:
		c.Output = shell.Some
	case printsFiles:
		c.Output = strings.Join(j.files(), "\n")
	case printsInput:
		if c.Stdin != "" && len(j.fileOperands()) == 0 {
			c.Output = c.Stdin
		}
	case printsArgs:
		if text := strings.Join(v.operands, " "); !strings.Contains(text, `\`) && (len(v.flags) == 0 || len(v.flags) == 1 && v.rest[0] == "-n") {
			c.Output = text
		}
	case printsParent:
		if len(v.operands) == 1 && !shell.Computed(v.operands[0]) {
			c.Output = path.Dir(j.locate(j.dirs[0], v.operands[0]).path)
		}
	case printsCwd:
		if len(j.dirs) == 1 {
			c.Output = j.dirs[0]
		}
	default:
		c.Output = strings.NewReplacer(projectVariable, j.project, "*", shell.Some).Replace(v.prints)
	}
}

func (j *judgment) fileOperands() []string {
	var files []string
	for i, operand := range j.call.operands {
		if j.call.args.at(i, len(j.call.operands)).has(roleRead, roleList) && !slices.Contains([]string{"(", ")", "!", "-"}, operand) {
			files = append(files, operand)
		}
	}
	return files
}

// files returns paths that stand for those which the command finds under its operands.
func (j *judgment) files() []string {
	roots := j.fileOperands()
	if len(roots) == 0 {
		roots = []string{"."}
	}
	names, others := j.call.foundNames()
	if len(roots)*max(len(names), 1) > maxFiles {
		return []string{shell.Any}
	}
	var files []string
	for _, root := range roots {
		if j.dirs[0] != j.Command.Dirs[0] {
			root = shell.Join(j.dirs[0], root)
		}
		for _, name := range names {
			files = append(files, root+"/"+shell.Some+"/"+name)
		}
		switch {
		case !others:
		case looksLikeFile(path.Base(root)):
			files = append(files, root)
		default:
			files = append(files, root+"/"+shell.Some)
		}
	}
	return files
}

// foundNames returns the patterns of the names that an expression of find's looks
// for, and whether it finds other files too. Each choice of an -o needs its own.
func (v *invocation) foundNames() (names []string, others bool) {
	patterns := v.valuesOf(rolePattern)
	if len(patterns) > maxFiles {
		return nil, true
	}
	var named, pruned, acted bool
	negates := func(i int) bool { return i >= 0 && (v.rest[i] == "!" || v.rest[i] == "-not") }
	for i, word := range v.rest {
		switch {
		case word == "(" && negates(i-1) && !named:
			return nil, true
		case word == "-o" || word == "-or" || word == ",":
			// What is pruned is not found, but only if the other choices have the action.
			if others = others || !named; pruned && !acted && hasOwnAction(v.rest[i+1:]) {
				names, others = nil, false
			}
			named, pruned = false, false
		case word == "-prune":
			pruned = true
		case isAction(word): // A pattern that follows it narrows nothing.
			acted, others = true, others || !named
		case slices.Contains(patterns, word) && !negates(i-2):
			names, named = append(names, word), true
		}
	}
	return names, others || !named
}

func isAction(word string) bool {
	return word == "-delete" || strings.HasPrefix(word, "-exec") || strings.HasPrefix(word, "-ok") || strings.HasPrefix(word, "-print")
}

// hasOwnAction reports whether an action comes before the end of the group that words are in.
func hasOwnAction(words []string) bool {
	depth := 0
	for _, word := range words {
		switch {
		case isAction(word):
			return true
		case word == "(":
			depth++
		case word == ")" && depth == 0:
			return false
		case word == ")":
			depth--
		}
	}
	return false
}
