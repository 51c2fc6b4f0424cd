package card

import "strings"

// FullText returns the whole card, uncut, as plain text. Every untrusted line
// starts with a bar, so none can pass for a heading.
func (c Card) FullText() string {
	lines := []string{c.Title}
	for _, fact := range c.Facts {
		lines = append(lines, fact.Label+": "+fact.Value)
	}
	if !c.Deadline.IsZero() {
		lines = append(lines, "Expires: "+Time(c.Deadline))
	}
	quote := func(p Part) { lines = append(lines, "", p.Label+":", prefixLines("| ", p.Text)) }
	for _, part := range c.Parts {
		quote(part)
	}
	if c.Outcome != "" {
		lines = append(lines, "", c.Outcome)
	}
	if c.Remark.Text != "" {
		quote(c.Remark)
	}
	return strings.Join(lines, "\n") + "\n"
}

// Summary returns one line for a notification or a subject. It holds agent
// text, which comes last and in quotation marks.
func (c Card) Summary() string {
	summary := c.Title
	if c.Outcome != "" {
		summary = c.Outcome + " " + summary
	}
	if len(c.Parts) == 0 {
		return summary
	}
	start, _ := Cut(c.Parts[0].Text, 150, nil)
	if c.tool != "" {
		start = c.tool + ": " + start
	}
	return summary + ": “" + strings.Join(strings.Fields(start), " ") + "”"
}

func prefixLines(prefix, text string) string {
	return prefix + strings.ReplaceAll(text, "\n", "\n"+prefix)
}
