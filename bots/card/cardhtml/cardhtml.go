// Package cardhtml draws the parts of a card in HTML, so that the one-tap page
// and the operator's pages show an agent's words alike.
package cardhtml

import (
	"crypto/sha256"
	_ "embed" // the template and its style sheet
	"encoding/base64"
	"html/template"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"github.com/handoff/handoff/bots/card"
)

var (
	//go:embed part.html
	markup string
	//go:embed part.css
	styles string
)

// Styles returns the colours, light and dark, and the rules for a part.
func Styles() string { return styles }

// Template returns a new set of templates, in which "part" draws a [card.Part].
func Template() *template.Template {
	return template.Must(template.New("cardhtml").Funcs(template.FuncMap{
		"layout":    layoutOf,
		"runs":      runs,
		"startsRTL": rtlStart.MatchString,
	}).Parse(markup))
}

// Source returns the CSP source that admits one inline style sheet or script.
func Source(inline string) string {
	sum := sha256.Sum256([]byte(inline))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// SetHeaders keeps a page and its address out of caches, frames, search engines
// and other sites' logs. The page may load only what the CSP directives in allowed admit.
func SetHeaders(h http.Header, allowed string) {
	h.Set("Cache-Control", "no-store")
	h.Set("Content-Security-Policy", "default-src 'none'; "+allowed+"; form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
	// With no-referrer, browsers would post our own forms with "Origin: null".
	h.Set("Referrer-Policy", "same-origin")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("X-Robots-Tag", "noindex, nofollow")
}

// layoutOf returns the CSS class of a fixed-width part.
func layoutOf(p card.Part) string {
	switch {
	case p.Format == card.FormatDiff:
		return "diff"
	case p.Format == card.FormatValues:
		return "values"
	case strings.Contains(p.Text, "\n"):
		return "numbered"
	default:
		return "single"
	}
}

const rtlLetters = `\p{Hebrew}\p{Arabic}\p{Syriac}\p{Thaana}\p{Nko}\p{Adlam}`

var rtlPhrase = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[` + rtlLetters + `](?:[` + rtlLetters + `\pM\x{200c}\x{200d}\x{60c}\x{61b}\x{61f}\x{640} ]*[` + rtlLetters + `\pM])?`)
})

// rtlStart matches a line whose first letter is written from the right.
var rtlStart = regexp.MustCompile(`^\PL*[` + rtlLetters + `]`)

// A run is some text and the right-to-left phrase that follows it.
type run struct{ Text, Phrase string }

// runs splits a line of code so that each right-to-left phrase can be isolated. A
// browser would otherwise swap two such file names, and mirror a > between them.
func runs(line string) []run {
	var list []run
	from := 0
	for _, at := range rtlPhrase().FindAllStringIndex(line, -1) {
		list = append(list, run{line[from:at[0]], line[at[0]:at[1]]})
		from = at[1]
	}
	return append(list, run{Text: line[from:]})
}
