package card

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/handoff/handoff/relay/api"
)

func valuesOf(raw string) Part { return valuesPart("", []byte(raw)) }

func TestValuesReadAsTheyWereSent(t *testing.T) {
	t.Parallel()
	var shown strings.Builder
	for _, line := range valuesOf(`{"z":12345678901234567890, "z":"620", "a: b":["\u0072m <\u202e>\\",{},-1,{"x":1e400,"y":[]}],
		"body":"Hello,\n\nz: \"5\""}`).Lines() {
		fmt.Fprintf(&shown, "%s [%s]%s\n", line.Kind, line.Lead, line.Text)
	}
	equal(t, shown.String(), `value [z: ]12345678901234567890
value [z: ]"620"
value ["a: b":]
value [  - ]"rm <‹U+202E›>\"
value [  - ]{}
value [  - ]-1
value [  - x: ]1e400
value [    y: ][]
value [body:]
quoted [  │ ]Hello,
quoted [  │ ]
quoted [  │ ]z: "5"
`)
	deep := strings.Repeat("[", 2000) + strings.Repeat("]", 2000)
	equal(t, valuesOf(deep).Text, strings.Repeat("- ", maxIndent)+deep[maxIndent:len(deep)-maxIndent])
}

func TestDifferentValuesReadDifferently(t *testing.T) {
	t.Parallel()
	leaves := []string{`1`, `"1"`, `"\"1\""`, `null`, `"null"`, `""`, `"\n"`, `"a\nb"`, `"a\\nb"`, `"1\nb: 1"`, `"│ a"`, `"- 1"`, `{}`, `[]`, `"[]"`}
	shapes := []string{`[%s,%s]`, `[[%s],%s]`, `[[%s,%s]]`, `[[%s],[%s]]`, `{"a":%s,"b":%s}`, `{"a":{"a":%s},"b":%s}`,
		`{"a":{"a":%s,"b":%s}}`, `{"- a":%s,"b":%s}`, `[{"a":%s,"b":%s}]`, `[{"a":%s},{"b":%s}]`}
	seen := map[string]string{}
	for _, shape := range shapes {
		for _, a := range leaves {
			for _, b := range leaves {
				raw := fmt.Sprintf(shape, a, b)
				text := valuesOf(raw).Text
				if other, ok := seen[text]; ok {
					t.Errorf("%s and %s both read:\n%s", raw, other, text)
				}
				seen[text] = raw
			}
		}
	}
}

func TestContextComesBeforeALongAction(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{"short": "The agent's exact action", strings.Repeat(`line\n`, 12): "The agent's context"} {
		c := New(pending(api.KindApproval, func(r *api.Request) {
			r.Action, r.Context = json.RawMessage(`{"body":"`+body+`"}`), json.RawMessage(`{"why":"late"}`)
		}))
		equal(t, fmt.Sprint(len(c.Parts), c.Parts[1].Label), fmt.Sprint(3, want))
	}
}
