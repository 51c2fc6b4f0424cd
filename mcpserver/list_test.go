package mcpserver_test

import (
	"strings"
	"testing"
)

func TestMetadataKeepsItsNumbersOnMCPAndREST(t *testing.T) {
	const metadata = `"metadata":{"n":[12345678901234567890,1.50,1e2],"blank":""}`
	s := newSite(t)
	session := s.connect(s.key, nil)
	ask := `{"kind":"manual","task":"x",` + metadata + `}`
	for _, use := range [][2]string{{"request_human", ask}, {"list_requests", `{"cursor":"","limit":1}`}} {
		if _, text := call(t, session, use[0], use[1]); !strings.Contains(text, metadata) {
			t.Errorf("%s gave %s", use[0], text)
		}
		s.run(use[0], use[1]).want(t, 200, metadata)
	}
	s.send("POST", "/api/tool-calls", `{"call_id":"c","source":"sdk","tool_name":"refund","task":"x",`+metadata+`}`,
		"Authorization", "Bearer "+s.key).want(t, 200, metadata)
	s.send("POST", "/api/run/list_requests", `{}`).want(t, 401, "needs a key")
}
