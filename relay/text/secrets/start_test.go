package secrets

import (
	"strings"
	"testing"
)

func TestNoCutShowsPartOfACredential(t *testing.T) {
	token := "ghp_" + strings.Repeat("Zq7X", 9)
	text := "echo é " + token + "\nls " + token
	raw := `{"a":[1,"\"é\u00e9\\"],"b":"x ` + token + `\n` + token + `","password":"Zq7X","url":"Zq7X Zq7X"}`
	for n := range len(raw) + 1 {
		for _, got := range []string{new(Masker).CommandStart(text, n), new(Masker).JSONStart([]byte(raw), n, "url")} {
			if strings.Contains(got, "Z") {
				t.Errorf("the first %d bytes show %s", n, got)
			}
		}
	}
	if got, want := new(Masker).JSONStart([]byte(`{"a":"one two three"}`), 15), `{"a":"one two"…`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
