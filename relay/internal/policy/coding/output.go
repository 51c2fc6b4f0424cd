package coding

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/handoff/handoff/relay/internal/policy/shell"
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
	roots, names := j.fileOperands(), j.call.valuesOf(rolePattern)
	if len(roots) == 0 {
		roots = []string{"."}
	}
	// A pattern that is negated or pruned says what is not found.
	rest := j.call.rest
	names = slices.DeleteFunc(names, func(name string) bool {
		i := slices.Index(rest, name)
		return i >= 2 && (rest[i-2] == "!" || rest[i-2] == "-not") || i >= 0 && i+2 < len(rest) && rest[i+1] == "-prune" && rest[i+2] == "-o"
	})
	if len(roots)*max(len(names), 1) > maxFiles {
		return []string{shell.Any}
	}
	var files []string
	for _, root := range roots {
		if j.dirs[0] != j.Command.Dirs[0] {
			root = shell.Join(j.dirs[0], root)
		}
		switch {
		case len(names) > 0:
			for _, name := range names {
				files = append(files, root+"/"+shell.Some+"/"+name)
			}
		case looksLikeFile(path.Base(root)):
			files = append(files, root)
		default:
			files = append(files, root+"/"+shell.Some)
		}
	}
	return files
}
