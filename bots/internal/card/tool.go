package card

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/claudecode"
)

// A toolView says how a well-known tool's call reads best.
type toolView struct {
	verb   string // completes "wants to"
	fields []toolField
	// change, if set, takes the fields that describe an edit.
	change func(object, cleaner) (string, bool)
}

// A toolField is a string in a tool's input that gets a part to itself.
type toolField struct {
	key, label string
	prose      bool
}

func viewOf(tool string) toolView {
	file := toolField{key: "file_path", label: "The agent's file"}
	switch tool {
	case claudecode.Bash, claudecode.Monitor, claudecode.PowerShell:
		return toolView{verb: "run a command", fields: []toolField{
			{key: "command", label: "The agent's command"},
			{key: "description", label: "The agent's description", prose: true},
		}}
	case claudecode.Edit:
		return toolView{verb: "edit a file", fields: []toolField{file}, change: takeEdit}
	case claudecode.MultiEdit:
		return toolView{verb: "edit a file", fields: []toolField{file}, change: takeEdits}
	case claudecode.Write:
		return toolView{verb: "write a file", fields: []toolField{file, {key: "content", label: "The agent's new content"}}}
	case claudecode.NotebookEdit:
		return toolView{verb: "edit a notebook", fields: []toolField{
			{key: "notebook_path", label: "The agent's notebook"},
			{key: "new_source", label: "The agent's new cell"},
		}}
	case claudecode.ExitPlanMode:
		return toolView{verb: "start on a plan", fields: []toolField{{key: "plan", label: "The agent's plan", prose: true}}}
	}
	return toolView{verb: "use a tool"}
}

// toolParts shows a call whole. A tool's name is only the agent's claim, so
// whatever its view does not take is shown as JSON.
func toolParts(tool relay.ToolUse, clean cleaner) []Part {
	var list []Part
	raw, plain := clean.maskedJSON(tool.Input)
	input, ok := asObject(raw)
	if ok {
		list = viewOf(tool.Name).take(input, plain)
	}
	switch {
	case len(list) == 0:
		list = append(list, Part{Label: "The agent's input", Text: plain.json(raw), Code: true})
	case len(input) > 0:
		list = append(list, Part{Label: "The agent's other input", Text: plain.json(input.encode()), Code: true})
	}
	if tool.Cwd != "" {
		list = append(list, Part{Label: "The agent's directory", Text: clean.code(tool.Cwd), Code: true})
	}
	if Width(clean.line(tool.Name)) > MaxFact {
		list = append(list, Part{Label: "The agent's tool", Text: clean.code(tool.Name), Code: true})
	}
	return list
}

const (
	labelWhy = "Why"
	// maxLead is about what a phone shows at once. The whole call follows the lead.
	maxLead = 300
)

// withReview puts the part of a call that needs a person before the rest, unless
// it comes first as it is. A reason too long for a fact follows in full.
func withReview(call []Part, r relay.Request, clean cleaner) []Part {
	review := r.Review
	if lead := clean.code(review.Part); review.Part != "" && review.Part != r.Tool.Name && lead != strings.TrimSpace(call[0].Text) {
		lead, _ = Cut(lead, maxLead, nil)
		call = slices.Insert(call, 0, Part{Label: "The part of the agent's call that needs you", Text: lead, Code: true})
	}
	if Width(clean.line(review.Why)) > MaxFact {
		call = append(call, Part{Label: labelWhy, Text: clean.prose(review.Why)})
	}
	return call
}

func (v toolView) take(input object, clean cleaner) []Part {
	var list []Part
	for _, field := range v.fields {
		switch text, ok := input.take(field.key); {
		case ok && field.prose:
			list = append(list, Part{Label: field.label, Text: clean.prose(text)})
		case ok:
			list = append(list, Part{Label: field.label, Text: clean.code(text), Code: true})
		}
	}
	if v.change != nil {
		if diff, ok := v.change(input, clean); ok {
			list = append(list, Part{Label: "The agent's change", Text: diff, Code: true})
		}
	}
	return list
}

// takeEdit shows a replacement as a diff. Every line gets a sign, so the text
// cannot pass an addition off as a removal.
func takeEdit(edit object, clean cleaner) (string, bool) {
	before, hasBefore := asString(edit["old_string"])
	after, hasAfter := asString(edit["new_string"])
	if !hasBefore || !hasAfter {
		return "", false
	}
	delete(edit, "old_string")
	delete(edit, "new_string")
	if string(edit["replace_all"]) == "false" { // the default, which Claude Code always sends
		delete(edit, "replace_all")
	}
	return prefixLines("- ", clean.code(before)) + "\n" + prefixLines("+ ", clean.code(after)), true
}

// takeEdits joins a list of edits into one diff, so that a card has few parts
// however long the list is.
func takeEdits(input object, clean cleaner) (string, bool) {
	var edits []json.RawMessage
	if json.Unmarshal(input["edits"], &edits) != nil || len(edits) == 0 {
		return "", false
	}
	hunks := make([]string, len(edits))
	for i, raw := range edits {
		edit, _ := asObject(raw)
		diff, ok := takeEdit(edit, clean)
		if !ok {
			return "", false
		}
		heading := fmt.Sprintf("Edit %d of %d", i+1, len(edits))
		if len(edit) > 0 {
			heading += ", with " + clean.json(edit.encode())
		}
		hunks[i] = heading + "\n" + diff
	}
	delete(input, "edits")
	return strings.Join(hunks, "\n"), true
}
