package card

import (
	"path"
	"strings"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/text/words"
)

const labelOrigin = "The agent says it is in"

// origin puts where an agent runs on one line. Each piece is cut by itself, so that
// a long one cannot push the others out.
func origin(r api.Request) string {
	project := r.Project
	if project != "" {
		project = path.Base(strings.ReplaceAll(project, `\`, "/"))
	}
	var pieces []string
	for _, piece := range []struct {
		name, value string
		most        int
	}{
		{"project", project, 45},
		{"branch", r.Origin.Branch, 60},
		{"host", r.Origin.Host, 40},
		{"subagent", r.Origin.Subagent, 35},
		{"session", r.Origin.Session, 20},
	} {
		if piece.value != "" {
			value, _ := Cut(CleanLine(piece.value), piece.most, nil)
			pieces = append(pieces, piece.name+" "+value)
		}
	}
	return strings.Join(pieces, ", ")
}

// fileParts shows what a call reaches beyond what its input says. Each path takes one
// line, so that none can pass for two.
func fileParts(tool api.ToolUse) (list []Part) {
	var links, paths []string
	for _, link := range tool.Links {
		links = append(links, codeLine(link.Path), "  leads to "+codeLine(link.Target))
	}
	for _, file := range tool.Paths {
		paths = append(paths, orBlank(codeLine(file)))
	}
	if links != nil {
		list = append(list, Part{Label: "The agent's symbolic links", Text: strings.Join(links, "\n"), Code: true})
	}
	if paths != nil {
		list = append(list, Part{Label: "The agent's call also reaches (" + words.Count(len(paths), "file") + ")", Text: strings.Join(paths, "\n"), Code: true})
	}
	return list
}
