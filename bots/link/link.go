// Package link serves the one-tap page, where whoever holds a request's link
// reads it and answers. The page is plain HTML forms: it runs no script, sets no
// cookie and loads nothing else.
package link

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/handoff/handoff/bots/internal/card"
	"github.com/handoff/handoff/relay"
)

const (
	// maxBody is several times the longest note in its widest encoding, so that
	// one which is merely too long comes back to be shortened.
	maxBody = 256 << 10
	// A body over smallBody, or of unknown length, is read only for a valid link,
	// and only maxUploads of those at once.
	smallBody  = 16 << 10
	maxUploads = 64
	// databaseTimeout bounds the wait for a database that neither answers nor fails.
	databaseTimeout = 10 * time.Second
)

type handler struct {
	desk    *relay.Desk
	origins *http.CrossOriginProtection
	uploads chan struct{}
	log     *slog.Logger
}

// New returns the page, to be mounted at [relay.LinkPath]. Forms are accepted
// from the page's own origin and from publicURL's, which differ behind a proxy.
func New(desk *relay.Desk, publicURL string, log *slog.Logger) http.Handler {
	h := &handler{desk: desk, origins: http.NewCrossOriginProtection(), uploads: make(chan struct{}, maxUploads), log: log}
	public, err := url.Parse(publicURL)
	if err == nil {
		err = h.origins.AddTrustedOrigin(public.Scheme + "://" + public.Host)
	}
	if err != nil {
		log.Warn("the public URL has no scheme or host, so the one-tap page may refuse answers that come through a proxy")
	}
	return h
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	setHeaders(w.Header())
	ctx, cancel := context.WithTimeout(r.Context(), databaseTimeout)
	defer cancel()
	r = r.WithContext(ctx)
	token := strings.TrimPrefix(r.URL.Path, relay.LinkPath)

	switch r.Method {
	case http.MethodGet, http.MethodHead:
		h.show(w, r, token)
	case http.MethodPost:
		h.answer(w, r, token)
	default:
		w.Header().Set("Allow", "GET, HEAD, POST")
		h.render(w, http.StatusMethodNotAllowed, notAnAnswer())
	}
}

func (h *handler) show(w http.ResponseWriter, r *http.Request, token string) {
	m, err := h.desk.ViewLink(r.Context(), token)
	if err != nil {
		h.fail(w, r, err)
		return
	}
	if r.URL.Query().Has("screenshot") && m.Request.Status == relay.StatusPending && len(m.Screenshot) > 0 {
		// Browsers refuse to open a data: URL. The relay stores only PNG and JPEG.
		w.Header().Set("Content-Type", http.DetectContentType(m.Screenshot))
		_, _ = w.Write(m.Screenshot) // fails only if the reader has gone
		return
	}
	h.render(w, http.StatusOK, newPage(m, time.Now()))
}

func (h *handler) answer(w http.ResponseWriter, r *http.Request, token string) {
	if h.origins.Check(r) != nil {
		h.render(w, http.StatusForbidden, fromAnotherSite())
		return
	}
	if r.ContentLength > smallBody || r.ContentLength < 0 {
		if _, err := h.desk.ViewLink(r.Context(), token); err != nil {
			h.fail(w, r, err)
			return
		}
		select {
		case h.uploads <- struct{}{}:
			defer func() { <-h.uploads }()
		case <-r.Context().Done():
			w.Header().Set("Retry-After", "5")
			h.render(w, http.StatusServiceUnavailable, busy())
			return
		}
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxBody)
	err := r.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		h.render(w, http.StatusRequestEntityTooLarge, tooLong())
		return
	}
	button := r.PostForm.Get("button")
	values := entered(r.PostForm)
	in, known := card.Input(button, values)
	if err != nil || !known {
		h.render(w, http.StatusBadRequest, notAnAnswer())
		return
	}
	if card.TakesNote(button) {
		in.Text = values.Get(card.TextField)
	}

	err = h.desk.AnswerLink(r.Context(), token, in)
	if err == nil {
		// Relative, which http.Redirect would undo, so that a proxy's prefix stays.
		w.Header().Set("Location", "./"+token)
		w.WriteHeader(http.StatusSeeOther)
		return
	}
	refusal, refused := errors.AsType[*relay.Error](err)
	if !refused {
		h.fail(w, r, err)
		return
	}
	m, err := h.desk.ViewLink(r.Context(), token)
	if err != nil {
		h.fail(w, r, err)
		return
	}
	p := newPage(m, time.Now())
	p.refuse(button, values, refusal)
	status := http.StatusBadRequest
	if refusal.Code == relay.Conflict {
		status = http.StatusConflict
	}
	h.render(w, status, p)
}

// entered returns the fields of a posted form.
func entered(form url.Values) card.Values {
	values := card.Values{}
	for name, list := range form {
		for _, value := range list {
			// Browsers send each line break as two characters.
			values[name] = append(values[name], strings.ReplaceAll(value, "\r\n", "\n"))
		}
	}
	return values
}

// fail is for when there is no request to show.
func (h *handler) fail(w http.ResponseWriter, r *http.Request, err error) {
	refusal, refused := errors.AsType[*relay.Error](err)
	switch {
	case refused && refusal.Code == relay.NotFound:
		h.render(w, http.StatusNotFound, deadLink(refusal.Message))
	case refused:
		h.render(w, http.StatusForbidden, deadLink(refusal.Message))
	default:
		if !errors.Is(r.Context().Err(), context.Canceled) {
			// Never the path, which is the token.
			h.log.Error("the one-tap page could not be served", "method", r.Method, "error", err)
		}
		w.Header().Set("Retry-After", "5")
		h.render(w, http.StatusServiceUnavailable, outage(r.Method == http.MethodPost))
	}
}
