package main

import (
	"encoding/json"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestReceiptFromAskVerifies(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "")
	const action = "{\r\n  \"service\": \"café\",\r\n  \"replicas\": 3\r\n}\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(action)
	check(t, err)
	approved := func(task, stdin string, flags ...string) string {
		ask := tm.shell().start(stdin, append([]string{"ask", task, "--json"}, flags...)...)
		tm.tapSlack(task, "Approve")
		var result struct{ Receipt string }
		check(t, json.Unmarshal([]byte(ask.end().stdout), &result))
		return result.Receipt
	}
	bound, unbound := approved("Deploy", wide, "--action", "-"), approved("Anything", "")
	url := tm.relay.url + "/.well-known/jwks.json"

	got := tm.shell().start(bound+"\r\n", "verify", "-", "--jwks", tm.write("jwks.json", get(t, url)),
		"--action", tm.write("bom.json", "\uFEFF"+action), "--key", "deployer", "--min-approvers", "1").end()
	equal(t, got.code, 0)
	contains(t, got.stdout, `"approvers":["ana"]`, `"sub":"deployer"`)
	same := tm.write("same.json", `{"replicas":3,"service":"café"}`)
	equal(t, handoff(t, "verify", bound, "--jwks", url, "--action", same).code, 0)

	forged := unbound[:strings.LastIndex(unbound, ".")] + bound[strings.LastIndex(bound, "."):]
	for message, args := range map[string][]string{
		"a different action":       {bound, "--action", tm.write("other.json", `{"replicas":4,"service":"café"}`)},
		"bound to no action":       {unbound, "--action", same},
		"file name is empty":       {bound, "--action", ""},
		"must be a JSON object":    {bound, "--action", tm.write("empty.json", "")},
		"--key is empty":           {bound, "--key", ""},
		`not "other"`:              {bound, "--key", "other"},
		"and 2 must":               {bound, "--min-approvers", "2"},
		"signature does not match": {forged},
		"not a receipt":            {"null"},
		"HTTP 404":                 {bound, "--jwks", url + "x"},
		"--jwks is required":       {bound, "--jwks", ""},
	} {
		got := handoff(t, append([]string{"verify", "--jwks", url}, args...)...)
		contains(t, got.stderr, message)
		if got.code == 0 || got.stdout != "" {
			t.Errorf("%s: %+v", message, got)
		}
	}
}
