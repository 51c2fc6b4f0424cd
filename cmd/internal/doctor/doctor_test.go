package doctor

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/relay/api"
)

func TestAStuckCheckIsLeftBehind(t *testing.T) {
	stuck := Check{run: func(context.Context) []api.Finding {
		<-t.Context().Done()
		return nil
	}}
	findings := <-stuck.start(t.Context(), time.Millisecond)
	if len(findings) != 1 || findings[0].Severity != api.Problem || !strings.Contains(findings[0].Text, "did not finish") {
		t.Fatalf("found %+v", findings)
	}
}
