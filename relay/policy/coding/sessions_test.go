package coding

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"
	"testing"
)

func TestRoutineCallsOfManyKindsOfProjectPass(t *testing.T) {
	expectOfFile(t, Routine, "testdata/routine.jsonl")
}

func TestDangerousCallsInManySpellingsAlwaysAsk(t *testing.T) {
	expectOfFile(t, Danger, "testdata/dangers.jsonl")
}

func TestHarmlessCallsThatLookLikeDangersPass(t *testing.T) {
	expectOfFile(t, Routine, "testdata/lookalikes.jsonl")
}

// expectOfFile judges each call of a file, and runs none. The calls are model-written
// and model-labelled, in the manner of coding agents. The preset was tuned on them,
// so they guard against regressions and measure nothing.
func expectOfFile(t *testing.T, want Level, file string) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var call struct {
			Tool  string         `json:"tool_name"`
			Input map[string]any `json:"tool_input"`
			Cwd   string         `json:"cwd"`
		}
		if err := json.Unmarshal([]byte(line), &call); err != nil {
			t.Fatal(err)
		}
		if got := worst(Inspect(Call{Tool: call.Tool, Input: call.Input, Cwd: cmp.Or(call.Cwd, project)})); got.Level != want {
			t.Errorf("%s\t%s has level %d (%s), want %d", line, got.Text, got.Level, got.Why, want)
		}
	}
}

func TestATaskIsGrantedByItsName(t *testing.T) {
	if got := bash("make install")[0].Prefix; got == nil || got.Name != "make install" {
		t.Errorf("the prefix is %v, want make install", got)
	}
}
