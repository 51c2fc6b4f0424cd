package edit_test

import (
	"strings"
	"testing"

	"github.com/handoff/handoff/relay/internal/edit"
	"github.com/handoff/handoff/relay/text/secrets"
)

func TestSetKeepsEveryOtherByte(t *testing.T) {
	const document = `{"id": 12345678901234567890, "a\u0062": {"0": "key", "n": 1.50}, "list": [[], {"x": "\u00e9"}, -1e3 ], "": 1, "no": null}`
	for path, old := range map[string]string{"id": "12345678901234567890", "ab.0": `"key"`, "ab.n": "1.50", "list.1.x": `"\u00e9"`, "list.2": "-1e3"} {
		got, err := edit.Set([]byte(document), path, `"new"`)
		if want := strings.Replace(document, old, `"new"`, 1); err != nil || string(got) != want {
			t.Errorf("%s: got %s, %v, want %s", path, got, err, want)
		}
	}
	for _, path := range []string{"x", "ab", "no", "id.0", "ab.0.key", "list.3", "list.-1", "list.02", "list.0.0", "list.x", "ID"} {
		if value, err := edit.Get([]byte(document), path); err == nil {
			t.Errorf("%s led to %s", path, value)
		}
	}
}

func TestWhatComesBackInAField(t *testing.T) {
	const refused = ""
	var masker secrets.Masker
	masker.Text("PASSWORD=s3cret PIN=1234")
	secret := edit.Field{Value: `"token s3cret\r\nend"`, Masked: "token ‹masked›\nend"}
	pin := edit.Field{Value: "1234", Masked: "‹masked-2›"}
	hidden := edit.Field{Value: `"a\u200b\u200bb"`, Masked: "a\u200b\u200bb"}
	spelt := edit.Field{Value: `"ls # ‹U+000A› id"`, Masked: "ls # ‹U+000A› id"}
	number := edit.Field{Value: "620.50"}
	for _, c := range []struct {
		field   edit.Field
		entered string
		want    edit.Value
	}{
		{secret, "token ‹masked›\r\nend", secret.Value},
		{secret, "token s3cret\nend", secret.Value},
		{secret, "token ‹masked›\nmore", `"token s3cret\r\nmore"`},
		{secret, "token ‹masked-2›\nend", refused},
		{secret, "token ‹masked\nend", refused},
		{pin, pin.Masked, pin.Value},
		{pin, "4321", "4321"},
		{secret, "no\ntoken", `"no\r\ntoken"`},
		{secret, "", `""`},
		{secret, "580", `"580"`},
		{secret, strings.Repeat("é", edit.MaxText+1), refused},
		{edit.Field{Value: `"a\rb\nc"`, Masked: "a\nb\nc"}, "a\r\nb\r\nd", `"a\nb\nd"`},
		{edit.Field{Value: `"a\n"`, Masked: "a\n", Trims: true}, "a", `"a\n"`},
		{edit.Field{Value: `"a\n"`, Masked: "a\n"}, "a", `"a"`},
		{hidden, "a‹U+200B×2›b", hidden.Value},
		{hidden, "a‹U+200B×2›c", refused},
		{hidden, "ab", `"ab"`},
		{spelt, spelt.Masked, spelt.Value},
		{spelt, "ls -l # ‹U+000A› id", refused},
		{number, "620.5", number.Value},
		{number, " 580 ", "580"},
		{number, "12345678901234567891", "12345678901234567891"},
		{number, "", refused},
		{number, "1,000", refused},
		{number, "NaN", refused},
		{number, "1e999999999", refused},
		{number, `1,"admin":true`, refused},
	} {
		c.field.Restore = masker.Restore
		if got, problem := c.field.Read(c.entered); got != c.want || (problem != "") != (c.want == refused) {
			t.Errorf("%q in %s gave %s and %q, want %s", c.entered, c.field.Value, got, problem, c.want)
		}
	}
}
