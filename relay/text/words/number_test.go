package words

import (
	"strings"
	"testing"
)

func TestParseNumber(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"12": "12", " +007 ": "7", "0": "0", "-.5": "-0.5", "5.": "5", "1.50": "1.50", "2e3": "2e3", "9007199254740993": "9007199254740993",
		"\u200f١٢\u066b٥": "12.5", "\u2212४२": "-42", "－１．５": "-1.5",
		"": "", "-": "", ".": "", "e3": "", "1,200": "", "1 200": "", "12 seats": "", "$5": "", "0x10": "", "1_000": "", "NaN": "", "Inf": "",
		"1e999": "", "1.2.3": "", "½": "", "2²": "", "--1": "", strings.Repeat("0", 401): "",
	} {
		if got, ok := ParseNumber(text); got != want || ok != (want != "") {
			t.Errorf("%q gives %q, %t; want %q", text, got, ok, want)
		}
	}
}
