package webhook

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestARefusalRepeatsOnlyAKnownReason(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{"no_service": "404 (no_service);", `{"code":10015,"message":"x"}`: "404 (code 10015);", "other_text": "404;"} {
		for agentSupplied, want := range map[bool]string{false: want, true: "404;"} {
			err := statusError(&http.Response{StatusCode: http.StatusNotFound, Body: io.NopCloser(strings.NewReader(body))}, agentSupplied)
			if !strings.Contains(err.Error(), want) {
				t.Errorf("%s reads %q, want %q in it", body, err, want)
			}
		}
	}
}
