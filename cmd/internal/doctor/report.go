package doctor

import (
	"fmt"
	"io"
	"strings"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/text/words"
)

func fine(text string) api.Finding { return api.Finding{Text: text} }

func warning(text, fix string) api.Finding {
	return api.Finding{Severity: api.Warning, Text: text, Fix: fix}
}

func problem(text, fix string) api.Finding {
	return api.Finding{Severity: api.Problem, Text: text, Fix: fix}
}

// splitFix lays out a message of the form "cause; fix", which is how the config
// and the channels word theirs. No verdict hangs on it: any other form is shown whole.
func splitFix(message string) (text, fix string) {
	text, fix, _ = strings.Cut(message, "; ")
	return text, fix
}

// A report prints findings, and keeps count.
type report struct {
	w                  io.Writer
	warnings, problems int
}

func (r *report) section(title string, findings []api.Finding) {
	const indent = "           "
	hang := strings.NewReplacer("\n", "\n"+indent).Replace
	fmt.Fprintln(r.w, title)
	for _, f := range findings {
		mark := "ok"
		switch f.Severity {
		case api.Warning:
			mark = "warning"
			r.warnings++
		case api.Problem:
			mark = "PROBLEM"
			r.problems++
		}
		fmt.Fprintf(r.w, "  %-7s  %s\n", mark, hang(f.Text))
		if f.Fix != "" {
			fmt.Fprintf(r.w, "%sfix: %s\n", indent, hang(f.Fix))
		}
	}
	fmt.Fprintln(r.w)
}

func (r *report) verdict() error {
	if r.problems > 0 {
		return fmt.Errorf("found %s and %s", words.CountOrNo(r.problems, "problem"), words.CountOrNo(r.warnings, "warning"))
	}
	_, err := fmt.Fprintf(r.w, "Found no problems and %s.\n", words.CountOrNo(r.warnings, "warning"))
	return err
}
