package policy

import (
	"fmt"
	"strings"
	"testing"
)

func TestRulesReadABoundedPartOfTheInput(t *testing.T) {
	p := parse(t, `{"version": "1", "tools": {
	  "force": {"action": "allow", "rules": [{"when": "has(input.force)", "action": "deny"}]},
	  "rows": {"action": "allow", "rules": [{"when": "size(input.rows) > 2", "action": "deny"}]}}}`)
	zeros := func(n int) string { return "[" + strings.Repeat("0,", n-1) + "0]" }
	var arguments strings.Builder
	for i := range maxArguments {
		fmt.Fprintf(&arguments, `"%d": 0,`, i)
	}
	for _, c := range []struct {
		tool, input string
		want        Outcome
		unsure      bool
	}{
		{"force", `{"rows": ` + zeros(maxTokens) + `}`, Allow, false},
		{"force", `{"rows": ` + zeros(maxTokens) + `, "force": {"a": 1}}`, Deny, false},
		{"force", `{` + arguments.String() + `"force": true}`, Ask, true},
		{"rows", `{"rows": ` + zeros(maxTokens-2) + `}`, Deny, false},
		{"rows", `{"rows": ` + zeros(maxTokens-1) + `}`, Ask, true},
		{"rows", `{"a": ` + zeros(maxTokens/2) + `, "rows": ` + zeros(maxTokens/2) + `}`, Ask, true},
	} {
		if got := decide(p, c.tool, c.input); got.Outcome != c.want || got.Unsure != c.unsure {
			t.Errorf("%s with %d bytes, %.30s: got %+v", c.tool, len(c.input), c.input, got)
		}
	}
}
