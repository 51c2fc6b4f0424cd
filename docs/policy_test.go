package docs_test

import (
	"regexp"
	"testing"

	"github.com/handoff/handoff/relay/toolcall"
)

func TestEveryPolicyShownLoads(t *testing.T) {
	block := regexp.MustCompile("(?s)```(?:yaml|json)\n(.*?)```")
	isPolicy := regexp.MustCompile(`(?m)^(tools|extends|default):|^ {0,2}"tools":`)
	found := 0
	for _, page := range append(pages(t), "../README.md") {
		for _, match := range block.FindAllStringSubmatch(read(t, page), -1) {
			if page != "policy.md" && !isPolicy.MatchString(match[1]) {
				continue
			}
			found++
			if _, err := toolcall.NewTrial([]byte(match[1]), ""); err != nil {
				t.Errorf("%s shows a policy that is refused: %v\n%s", page, err, match[1])
			}
		}
	}
	if found == 0 {
		t.Fatal("no page shows a policy")
	}
}
