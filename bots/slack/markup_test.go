package slack

import "testing"

func TestALabelStandsAloneOnlyIfItWasTyped(t *testing.T) {
	t.Parallel()
	for markup, want := range map[string]string{
		"<#C1|yes>":                           "#yes",
		"<#C1|>":                              "#C1",
		"<@U1|yes>":                           "@yes",
		"<https://a.example/yes|yes>":         "yes (https://a.example/yes)",
		"<https://a.example/pull/12|12>":      "12 (https://a.example/pull/12)",
		"<mailto:a@b.example|yes>":            "yes (mailto:a@b.example)",
		"<tel:407319|yes>":                    "yes (tel:407319)",
		"<mailto:a@b.example|a@b.example>":    "a@b.example",
		"<http://a.example|a.example>":        "a.example",
		"<http://a.example|http://a.example>": "http://a.example",
		"<tel:+14073195550|407 319-5550>":     "407 319-5550",
	} {
		if got := decode(markup); got != want {
			t.Errorf("%s is read as %q, want %q", markup, got, want)
		}
	}
}
