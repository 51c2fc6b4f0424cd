package demo

import (
	"net/http"
	"testing"
)

func TestDemoBelievesNoUnsignedCallback(t *testing.T) {
	event, err := callback{http.Header{}, []byte(`{"type":"request.approved"}`)}.verify("whsec_c2VjcmV0")
	if err == nil {
		t.Fatalf("believed %q", event)
	}
}
