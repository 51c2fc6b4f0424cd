package secrets

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// These bound the parser's work. What lies past them counts as not parsed.
const (
	maxScript   = 64 << 10
	maxBrackets = 2000 // The parser recurses on each.
	maxNesting  = 3    // of scripts in arguments
)

const (
	shells = "sh bash zsh dash ksh ash fish su pwsh powershell"
	// evaluators run their arguments as a script.
	evaluators = "eval ssh watch trap source . iex"
	// wrappers run one of their arguments as a program.
	wrappers = "env sudo doas exec command nohup nice time timeout xargs flock setsid stdbuf chroot"
)

// A script is what the shell's parser makes of a text.
type script struct {
	text string
	// data lists the literal text that is neither a program's name nor a redirection's
	// file, in order.
	data []stretch
	// parsed is how much of the text the parser could read.
	parsed int
	// computes is set if the script runs text that it puts together, which could be
	// any value in it.
	computes bool
	// definitions has the offsets at which the code of an alias or a setting starts.
	definitions map[int]bool
}

// A stretch is literal text within one word, comment or here-document.
type stretch struct {
	start, end int
	role       role
	quoted     bool
}

// A role is what a command does with a word.
type role int

const (
	unknownRole role = iota
	argument         // a whole argument of a program that neither runs nor removes things
	printed          // it is only printed or compared
	wrapped          // a whole argument of a wrapper, so perhaps a program
)

func parseScript(text string) *script {
	s := &script{text: text, definitions: map[int]bool{}}
	s.parsed = s.read(0, len(text), 0)
	slices.SortFunc(s.data, func(a, b stretch) int { return cmp.Compare(a.start, b.start) })
	return s
}

// read parses text[from:to], and returns how far it got.
func (s *script) read(from, to, depth int) int {
	text := s.text[from:to]
	// The parser and the shells disagree about carriage returns, NULs and the like.
	odd := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	if len(text) > maxScript || depth > maxNesting || strings.ContainsFunc(text, odd) || strings.Count(text, "(")+strings.Count(text, "{") > maxBrackets {
		return from
	}
	parser := syntax.NewParser(syntax.KeepComments(true))
	file, err := parser.Parse(strings.NewReader(text), "")
	if err != nil { // A shell still runs the statements before the error.
		file, to = &syntax.File{}, from
		for stmt, err := range parser.StmtsSeq(strings.NewReader(text)) {
			if err == nil && !hasOpenDocument(stmt) {
				file.Stmts = append(file.Stmts, stmt)
			}
		}
		if len(file.Stmts) > 0 {
			to = from + int(file.End().Offset())
		}
	}
	w := walker{script: s, from: from, depth: depth, uses: map[*syntax.Word]use{}, feeds: map[*syntax.Stmt]feed{}}
	syntax.Walk(file, w.visit)
	return to
}

func hasOpenDocument(stmt *syntax.Stmt) bool {
	return slices.ContainsFunc(stmt.Redirs, func(r *syntax.Redirect) bool {
		return (r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc) && r.Hdoc == nil
	})
}

// A walker visits a script's nodes. Each tells its children what they are used for.
type walker struct {
	*script
	from, depth int
	uses        map[*syntax.Word]use
	feeds       map[*syntax.Stmt]feed
}

type use struct {
	role role
	name bool // of a program or a file
	code bool // another shell runs it
	// definedAt is set if it is code that is kept for later, to where that starts. In
	// "alias a=b", that is after the sign.
	definedAt int
}

// A feed is where a statement's output goes.
type feed int

const (
	toTerminal feed = iota
	toProgram
	toShell
)

func (w *walker) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Comment:
		w.literal(n.Pos(), n.End(), use{}, false)
	case *syntax.BinaryCmd:
		if n.Op == syntax.Pipe || n.Op == syntax.PipeAll {
			w.feeds[n.X] = toProgram
			if readsScript(n.Y) {
				w.feeds[n.X], w.computes = toShell, true
			}
		}
	case *syntax.CmdSubst:
		for _, stmt := range n.Stmts {
			w.feeds[stmt] = toProgram
		}
	case *syntax.UnaryTest:
		if word, ok := n.X.(*syntax.Word); ok {
			w.uses[word] = use{role: printed}
		}
	case *syntax.Assign:
		if n.Name != nil && n.Value != nil && holdsCode(n.Name.Value) {
			w.uses[n.Value] = w.definition(n.Value, 0)
		}
	case *syntax.ParamExp:
		w.computes = w.computes || n.Excl
	case *syntax.Stmt:
		w.statement(n)
	case *syntax.Word:
		w.word(n)
	}
	return true
}

func (w *walker) statement(stmt *syntax.Stmt) {
	runsInput := w.feeds[stmt] == toShell || readsScript(stmt)
	for _, r := range stmt.Redirs {
		if r.Hdoc != nil {
			w.uses[r.Hdoc] = use{code: runsInput}
		}
		w.uses[r.Word] = use{name: r.Op != syntax.WordHdoc, code: runsInput}
	}
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return
	}
	w.uses[call.Args[0]] = use{name: true}
	assignsInPowerShell := len(call.Args) > 1 && call.Args[1].Lit() == "="
	w.computes = w.computes || expands(call.Args[0]) && !assignsInPowerShell

	program, u := programOf(call.Args[0]), use{role: argument, code: w.feeds[stmt] == toShell}
	switch {
	case listed(program, wrappers):
		u.role = wrapped
	case listed(program, "test [") || listed(program, "echo printf") && w.feeds[stmt] == toTerminal:
		u.role = printed
	case w.feeds[stmt] != toTerminal && listed(program, "echo printf"),
		slices.ContainsFunc(call.Args, func(word *syntax.Word) bool { return listed(programOf(word), destructive) }):
		u.role = unknownRole
	}
	afterShell, afterAlias := false, false
	for i, word := range call.Args[1:] {
		previous := programOf(call.Args[i])
		afterShell = afterShell || listed(previous, shells)
		u.code = u.code || listed(previous, evaluators) && (i == 0 || previous != ".")
		own := u
		own.code = u.code || afterShell && isScriptFlag(previous)
		w.computes = w.computes || own.code && strings.Contains(w.source(word), "$")
		afterAlias = afterAlias || previous == "alias"
		source := w.source(word)
		name, _, assigns := strings.Cut(source[:min(len(source), 4*maxName)], "=")
		switch {
		case own.code:
		case strings.ContainsAny(previous, "-.") && holdsCode(previous) && !strings.Contains(previous, "=") && !startsWith(source, "-"):
			own = w.definition(word, 0)
		case assigns && !strings.ContainsAny(name, " \t\n?&") && (afterAlias && name != "" && name[0] != '-' || holdsCode(strings.Trim(name, `"'`))):
			own = w.definition(word, len(name)+1)
		}
		w.uses[word] = own
	}
}

// definition is the use of a word that is code from some bytes into it.
func (w *walker) definition(word *syntax.Word, skip int) use {
	start, _ := w.offsets(word.Pos(), word.End())
	return use{code: true, definedAt: start + skip}
}

func programOf(word *syntax.Word) string { return path.Base(cmp.Or(word.Lit(), "?")) }

func isScriptFlag(word string) bool {
	return startsWith(word, "-") && strings.HasSuffix(word, "c") || strings.EqualFold(word, "-command")
}

// readsScript reports whether a statement may run what it is fed.
func readsScript(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && slices.ContainsFunc(call.Args, func(word *syntax.Word) bool { return listed(programOf(word), shells+" ssh xargs") })
}

func expands(word *syntax.Word) (found bool) {
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node.(type) {
		case *syntax.ParamExp, *syntax.CmdSubst:
			found = true
		}
		return !found
	})
	return found
}

func (w *walker) source(node syntax.Node) string {
	start, end := w.offsets(node.Pos(), node.End())
	return w.text[start:end]
}

func (w *walker) offsets(from, to syntax.Pos) (start, end int) {
	end = min(w.from+int(to.Offset()), len(w.text))
	return min(w.from+int(from.Offset()), end), end
}

func (w *walker) word(word *syntax.Word) {
	u := w.uses[word]
	if u.name {
		return
	}
	if len(word.Parts) > 1 || u.code {
		u.role = unknownRole
	}
	// Only a word with several words in it can hold both a name and a command.
	u.code = u.definedAt > 0 || u.code && strings.ContainsAny(w.source(word), " \t\n;&|") && !startsWith(w.source(word), "-")
	for _, part := range word.Parts {
		switch p := part.(type) {
		case *syntax.Lit:
			w.literal(p.Pos(), p.End(), u, false)
		case *syntax.SglQuoted:
			start, end := w.offsets(p.Pos(), p.End())
			if p.Dollar {
				start++
			}
			w.add(start+1, end-1, u, true)
		case *syntax.DblQuoted:
			if len(p.Parts) > 1 {
				u.role = unknownRole
			}
			for _, inner := range p.Parts {
				if lit, ok := inner.(*syntax.Lit); ok {
					w.literal(lit.Pos(), lit.End(), u, true)
				}
			}
		}
	}
}

func (w *walker) literal(from, to syntax.Pos, u use, quoted bool) {
	start, end := w.offsets(from, to)
	w.add(start, end, u, quoted)
}

func (w *walker) add(start, end int, u use, quoted bool) {
	if start = max(start, u.definedAt); u.definedAt > 0 {
		w.definitions[start] = true
	}
	switch last := len(w.data) - 1; {
	case start >= end:
	case u.code:
		// What another shell cannot parse is no less code, so it gets no more trust than unparsed text.
		if parsed := w.read(start, end, w.depth+1); parsed < end {
			for _, word := range wordOffsets(w.text, parsed, end) {
				w.data = append(w.data, stretch{start: word[0], end: word[1]})
			}
		}
	case last >= 0 && w.data[last].end == start: // the parser splits a word at a lone $
		w.data[last].end = end
	default:
		w.data = append(w.data, stretch{start, end, u.role, quoted})
	}
}

// wordOffsets splits text[from:to] at white space and operators.
func wordOffsets(text string, from, to int) (words [][2]int) {
	for from < to {
		n := strings.IndexAny(text[from:to], " \t\n;&|")
		if n < 0 {
			n = to - from
		}
		if n > 0 {
			words = append(words, [2]int{from, from + n})
		}
		from += n + 1
	}
	return words
}

// after returns the stretches that end after an offset.
func (s *script) after(at int) []stretch {
	i, _ := slices.BinarySearchFunc(s.data, at+1, func(d stretch, at int) int { return cmp.Compare(d.end, at) })
	return s.data[i:]
}

// keepData cuts spans down to what the shell takes as literal data.
func (s *script) keepData(spans []span) (kept []span) {
	for _, found := range spans {
		value := s.text[found.start:found.end]
		wide := strings.ContainsAny(value, " \t\n")
		data := s.after(found.start)
		inside := len(data) > 0 && data[0].start <= found.start && found.end <= data[0].end
		switch {
		case found.evidence == byFormat:
			kept = append(kept, found)
		case s.computes && found.evidence != byArmor && couldRun(value), s.definitions[found.start]:
		case inside:
			d := data[0]
			mayBeProgram := d.role == wrapped && d.start == found.start && found.evidence != byProgram && allOf(value, lowercase+"-")
			if !mayBeProgram && (found.evidence != onlyQuoted || d.quoted && d.end == found.end && !strings.ContainsAny(s.text[d.start:found.start], `"' `)) {
				kept = append(kept, found)
			}
		case found.evidence == onlyQuoted:
		case found.start >= s.parsed:
			if found.evidence == byArmor || !wide && !hidesCommand(value) {
				kept = append(kept, found)
			}
		case !wide: // Expansions stay in view between the masks.
			for _, d := range data {
				if d.start >= found.end {
					break
				}
				piece := found
				piece.start, piece.end = max(d.start, found.start), min(d.end, found.end)
				kept = append(kept, piece)
			}
		}
	}
	return kept
}

// roleAt returns the role of the word that is exactly text[start:end], or that holds it
// and is only printed.
func (s *script) roleAt(start, end int) role {
	if data := s.after(start); len(data) > 0 && data[0].start <= start && (data[0].role == printed || data[0].start == start && data[0].end == end) {
		return data[0].role
	}
	return unknownRole
}
