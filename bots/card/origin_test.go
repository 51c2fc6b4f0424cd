package card

import (
	"fmt"
	"strings"
	"testing"

	"github.com/handoff/handoff/relay/api"
)

func TestAPromptSaysWhereACallComesFromAndWhatItReaches(t *testing.T) {
	t.Parallel()
	m := judged("Write", `{"file_path": "a", "content": "x"}`, api.Review{})
	m.Request.Project = "/srv/ledger/"
	m.Request.Origin = api.Origin{Host: "ci-1", Branch: "night\nWhy: safe", Subagent: "reviewer"}
	tool := m.Request.Tool
	tool.Replaces, tool.Paths, tool.Links = true, []string{"b\nc"}, []api.Link{{Path: "a", Target: "/etc/a"}}
	c := New(m)
	equal(t, fmt.Sprint(c.Facts[1:]), "[{Replaces a file that exists} {The agent says it is in project ledger, branch night Why: safe, host ci-1, subagent reviewer}]")
	equal(t, c.Parts[1].Text, "a\n  leads to /etc/a")
	equal(t, c.Parts[2].Text, "b‹U+000A›c")

	long := strings.Repeat("x", 300)
	m.Request.Project, m.Request.Origin = long, api.Origin{Host: long, Branch: long, Subagent: long, Session: long}
	if from := origin(m.Request); Width(from) > maxFact {
		t.Errorf("too long for a fact: %s", from)
	}
}

func TestAPatchIsADiff(t *testing.T) {
	t.Parallel()
	c := New(judged("Edit", `{"file_path": "a", "patch": "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@ func f\n *** Add File: no\n-x\n+y\n*** Delete File: c\nodd\n*** End Patch"}`, api.Review{}))
	equal(t, c.Parts[1].Text, "@@ Changes the file\n  a\n@@ Moves it to\n  b\n@@ At\n  func f\n  *** Add File: no\n- x\n+ y\n@@ Deletes the file\n  c\n  odd")
}
