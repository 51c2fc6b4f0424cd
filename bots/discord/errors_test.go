package discord

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestRefusalsNameTheirCauseAndPlace(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		body, want string
		permanent  bool
	}{
		{`{"code":50035,"errors":{"components":{"0":{"label":{"_errors":[{"message":"CONTENT"}]}}}}}`, "at components.0.label)", true},
		{`{"code":20026}`, "anti-spam", true},
		{`{"code":40333}`, "Cloudflare", true},
		{`{"code":40004}`, "for a while", false},
	} {
		e := readAPIError(&http.Response{StatusCode: http.StatusBadRequest, Body: io.NopCloser(strings.NewReader(c.body))})
		if text := e.Error(); !strings.Contains(text, c.want) || strings.Contains(text, "CONTENT") || e.permanent() != c.permanent {
			t.Errorf("%s reads %q, permanent %t", c.body, text, e.permanent())
		}
	}
}
