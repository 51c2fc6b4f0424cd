package link

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // the template and its style sheet
	"encoding/base64"
	"html/template"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"github.com/handoff/handoff/bots/internal/card"
)

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	styles string

	layout = sync.OnceValue(func() *template.Template {
		return template.Must(template.New("page").Funcs(template.FuncMap{
			"styles":    func() template.CSS { return template.CSS(styles) },
			"time":      card.Time,
			"class":     class,
			"layout":    layoutOf,
			"runs":      runs,
			"startsRTL": rtlStart.MatchString,
		}).Parse(markup))
	})

	stylesHash = sha256.Sum256([]byte(styles))
	// The policy admits our one style sheet and an inline screenshot, and no more.
	policy = "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(stylesHash[:]) +
		"'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

// setHeaders keeps the page and its address out of caches, frames, search
// engines and other sites' logs.
func setHeaders(h http.Header) {
	h.Set("Cache-Control", "no-store")
	h.Set("Content-Security-Policy", policy)
	// With no-referrer, browsers would post our own forms with "Origin: null".
	h.Set("Referrer-Policy", "same-origin")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("X-Robots-Tag", "noindex, nofollow")
}

func (h *handler) render(w http.ResponseWriter, status int, p page) {
	// Half a page could hold a button without the words that it approves.
	var body bytes.Buffer
	if err := layout().Execute(&body, p); err != nil {
		h.log.Error("the one-tap page could not be drawn", "error", err)
		http.Error(w, "This page could not be drawn. The relay's log says why.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // fails only if the reader has gone
}

func class(s card.Style) string {
	switch s {
	case card.Primary:
		return "primary"
	case card.Danger:
		return "danger"
	default:
		return "plain"
	}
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
