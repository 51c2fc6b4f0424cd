package coding

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

// The calls are model-written and model-labelled, in the manner of coding agents.
// The preset was tuned on them, so they guard against regressions and measure nothing.
func TestRoutineCallsOfManyKindsOfProjectPass(t *testing.T) {
	data, err := os.ReadFile("testdata/routine.jsonl")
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
		if got := worst(Inspect(Call{Tool: call.Tool, Input: call.Input, Cwd: call.Cwd})); got.Level != Routine {
			t.Errorf("%s\t%s asks: %s", line, got.Text, got.Why)
		}
	}
}

func TestATaskIsGrantedByItsName(t *testing.T) {
	if got := bash("make install")[0].Prefix; got == nil || got.Name != "make install" {
		t.Errorf("the prefix is %v, want make install", got)
	}
}
