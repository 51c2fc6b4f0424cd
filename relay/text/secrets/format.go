package secrets

import (
	"path"
	"strings"
)

// A format is the kind of text that is scanned. It decides what a bare word is: in
// "password = admin", admin is a variable in source and a password in a config file.
type format int

const (
	prose format = iota // or any text of an unknown kind
	source
	config
	shell
)

// formatOf tells the format of a text from the name of its file, which may be empty.
func formatOf(file, text string) format {
	if strings.HasPrefix(text, "#!") {
		if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "sh") || strings.Contains(first, "sh ") {
			return shell
		}
	}
	if file == "" {
		return prose
	}
	name := strings.ToLower(file[strings.LastIndexAny(file, `/\`)+1:])
	switch extension := strings.TrimPrefix(path.Ext(name), "."); {
	case listed(extension, "sh bash zsh ksh bashrc zshrc profile bash_profile envrc"):
		return shell
	case listed(extension, "py go js mjs cjs jsx ts tsx java kt scala cs c h cc cpp hpp rs rb php swift dart lua pl ex exs vue svelte ipynb tf"):
		return source
	case listed(extension, "env yml yaml ini cfg cnf conf properties toml npmrc pypirc netrc pgpass"), strings.HasPrefix(name, ".env"), name == "credentials":
		return config
	}
	return prose
}

// listed reports whether word is one of a list's words, which spaces separate.
func listed(word, list string) bool {
	if word == "" || strings.Contains(word, " ") {
		return false
	}
	for at := 0; ; at++ {
		i := strings.Index(list[at:], word)
		if i < 0 {
			return false
		}
		at += i
		if end := at + len(word); (at == 0 || list[at-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
	}
}
