package card

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/handoff/handoff/relay/api"
)

var grantButtons = map[api.Action]Button{
	api.ActionGrantSame:    {ID: idGrantSame, Label: fmt.Sprintf("Allow same for %.0f h", api.GrantSameFor.Hours())},
	api.ActionGrantSimilar: {ID: idGrantSimilar, Label: fmt.Sprintf("Allow similar for %.0f h", api.GrantSimilarFor.Hours())},
	api.ActionGrantTool:    {ID: idGrantTool, Label: fmt.Sprintf("Allow tool for %.0f min", api.GrantToolFor.Minutes())},
}

// offeredGrants is empty for a link, which can only answer.
func offeredGrants(m api.Message) []api.Action {
	if r := m.Request; r.Status == api.StatusPending && r.Grantable() && m.Link == "" {
		return r.Review.Grants
	}
	return nil
}

// similarParts names what a grant for similar calls covers, where one is offered or
// was given. The warning is in the label, which is never cut and cannot be forged.
func similarParts(m api.Message) []Part {
	r := m.Request
	given := r.Grant != nil && r.Grant.Similar
	if !given && !slices.Contains(offeredGrants(m), api.ActionGrantSimilar) {
		return nil
	}
	var lines []string
	for _, need := range r.Review.Needs {
		lines = append(lines, cleanCode(need))
	}
	if project := cmp.Or(r.Tool.Project, r.Tool.Cwd); project != "" {
		lines = append(lines, "(in the project "+CleanLine(project)+")")
	}
	label := "Similar calls are those that"
	if r.Review.AnyCode {
		label = "Allowing inline code allows any code. " + label
	}
	return []Part{{Label: label, Text: strings.Join(lines, "\n"), Code: true}}
}

func grantState(g api.Grant) string {
	covers, except := "the same call", ""
	switch {
	case g.WholeTool:
		covers, except = "any call of this tool", ", except those that always ask"
	case g.Similar:
		covers, except = "similar calls", ", except those that always ask"
	}
	switch {
	case g.Active:
		return fmt.Sprintf("This also allows %s until %s%s.", covers, Time(g.Until), except)
	case g.RevokedBy != "":
		return fmt.Sprintf("The grant for %s was revoked by %s.", covers, name(g.RevokedBy))
	}
	return fmt.Sprintf("The grant for %s has ended.", covers)
}
