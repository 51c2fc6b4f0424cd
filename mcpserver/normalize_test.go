package mcpserver

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

type sampleField struct {
	Name     string   `json:"name"`
	Options  []string `json:"options,omitempty"`
	Optional bool     `json:"optional,omitempty"`
}

type sample struct {
	Task    string          `json:"task,omitempty"`
	TTL     *float64        `json:"ttl_seconds,omitempty"`
	Wait    *float64        `json:"wait_seconds,omitempty"`
	After   int64           `json:"after,omitempty"`
	Discuss *bool           `json:"discuss,omitempty"`
	Fields  []sampleField   `json:"fields,omitempty"`
	Options []string        `json:"options,omitempty"`
	Context json.RawMessage `json:"context,omitempty"`
	Action  json.RawMessage `json:"action,omitempty"`
	Input   json.RawMessage `json:"input,omitempty"`
}

func TestShapesThatClientsSendAreRead(t *testing.T) {
	for sent, meant := range map[string]string{
		`{"task":null,"ttl_seconds":0,"options":[],"context":{ },"fields":[{"name":""}],"discuss":""}`: `{}`,
		`{"task":[],"ttl_seconds":"0","options":[""],"context":"{}","action":"","after":"null"}`:       `{}`,
		`[]`:                       `{}`,
		"\ufeff{\"task\":\"x\"}\n": `{"task":"x"}`,
		`"{\"task\":\"x\"}"`:       `{"task":"x"}`,
		`{"wait_seconds":0,"discuss":false,"action":{}}`:                           `{"wait_seconds":0,"discuss":false,"action":{}}`,
		`{"ttl_seconds":" 600 ","after":5.0,"discuss":"True","task":"600"}`:        `{"ttl_seconds":600,"after":5,"discuss":true,"task":"600"}`,
		`{"after":"9007199254740993","options":"[\"a\",\"\",\"[]\"]"}`:             `{"after":9007199254740993,"options":["a","","[]"]}`,
		`{"fields":["{\"name\":\"a\",\"options\":\"[]\",\"optional\":\"true\"}"]}`: `{"fields":[{"name":"a","optional":true}]}`,
		`{"action":"{\"n\": \"1\", \"toolCallId\": []}"}`:                          `{"action":{"n": "1", "toolCallId": []}}`,
		`{"toolCallId":"c","task":"x","wait_for_previous":true}`:                   `{"task":"x"}`,
		`{"sessionId":"s","action":"sendMessage","chatInput":"hi"}`:                `{}`,
		`{"action":"sendMessage"}`:                                                 `{"action":"sendMessage"}`,
		`{"input":{ "a" : "", "n":1.0 }}`:                                          `{"input":{ "a" : "", "n":1.0 }}`,
		`{"input":{}}`:                                                             `{"input":{}}`,
		`{"input":"{}"}`:                                                           `{"input":"{}"}`,
	} {
		var want sample
		if err := json.Unmarshal([]byte(meant), &want); err != nil {
			t.Fatal(err)
		}
		if got, err := decode[sample]([]byte(sent), inputSchema[sample]()); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %+v, %v, want %s", sent, got, err, meant)
		}
	}
}

func TestMistakesAreStillRefused(t *testing.T) {
	for sent, want := range map[string]string{
		`{"ttl_second":0}`:                    `"ttl_second" is not an argument`,
		`{"fields":[{"namme":"a"}]}`:          `"namme" is not a field of fields[]`,
		`{"fields":[{"optional":"perhaps"}]}`: "fields[].optional must be a JSON boolean",
		`{"after":"1.5"}`:                     "after must be a JSON integer",
		`{"options":"a, b"}`:                  "options must be a JSON array of strings",
		`{"action":"{\"a\":1,\"a\":2}"}`:      "action has the same key twice",
		`"{\"task\":\"a\",\"task\":\"\"}"`:    "the same key twice",
		`{"after":"1,\"task\":\"x\""}`:        "after must be a JSON integer",
		`{} {"task":"x"}`:                     "one JSON object",
		`{"task":"x"`:                         "not valid JSON",
		`{"context":"` + strings.Repeat("[", 70) + strings.Repeat("]", 70) + `"}`: "context is nested over 64",
		`{"options":"[` + strings.Repeat("1,", 1000) + `1]"}`:                     "options has over 1000",
	} {
		if _, err := decode[sample]([]byte(sent), inputSchema[sample]()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.70s gave %v, want %q", sent, err, want)
		}
	}
}
