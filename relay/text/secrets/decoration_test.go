package secrets

import (
	"testing"
)

func TestUndecorated(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"**_yes_**": "yes", "*yes*.": "yes", "*yes!*": "yes", "```\nyes\n```": "yes", "\u200f*y\u200bes*\ufe0f": "yes",
		"٠٤٩": "049", "۰۴۹": "049", "०४९": "049", "๐๔๙": "049", "０４９。": "049", "०४९।": "049", "۰۴۹۔": "049", "𝟘𝟜𝟡": "049",
		"*yes.*.": "yes.", "* yes": "* yes", "*yes_": "*yes_", "~yes~": "~yes~", "“yes”": "“yes”", "\u202e12": "\u202e12", "2²": "2²", "*": "*",
	} {
		if got := Undecorated(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
