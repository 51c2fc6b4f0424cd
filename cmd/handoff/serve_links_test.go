package main

import (
	"fmt"
	"io"
	"mime/quotedprintable"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/emersion/go-smtp"
)

// A mailSink is an SMTP session that keeps the body of every mail, decoded.
type mailSink struct{ bodies *output }

func (mailSink) Reset()                               {}
func (mailSink) Logout() error                        { return nil }
func (mailSink) Mail(string, *smtp.MailOptions) error { return nil }
func (mailSink) Rcpt(string, *smtp.RcptOptions) error { return nil }

func (s mailSink) Data(r io.Reader) error {
	raw, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	_, body, _ := strings.Cut(string(raw), "\r\n\r\n")
	decoded, err := io.ReadAll(quotedprintable.NewReader(strings.NewReader(body)))
	_, _ = s.bodies.Write(decoded)
	return err
}

func TestEachLinkChannelLeadsToThePage(t *testing.T) {
	t.Parallel()
	var mails, posts output
	listener, err := net.Listen("tcp", freePort)
	check(t, err)
	mailServer := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return mailSink{&mails}, nil }))
	go mailServer.Serve(listener) //nolint:errcheck // a failure shows as a mail that never comes
	t.Cleanup(func() { mailServer.Close() })
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(&posts, r.Body) }))
	t.Cleanup(hook.Close)

	in := newInstall(t, "", fmt.Sprintf(`
email: {smtp_url: "smtp://%s", from: handoff@example.com}
people: {ana: {email: ana@example.com}}
routes: {ana: {people: [ana]}, webhook: {webhook: %q}, console: {console: true}}`, listener.Addr(), hook.URL))
	p := in.serve()
	for by, sent := range map[string]*output{"ana": &mails, "webhook": &posts, "console": &p.stdout} {
		a := p.agent(in.key("for-"+by, "--route", by).Key)
		id := a.ask(arguments{"kind": "approval", "task": "Ship it"})
		token := p.await(sent, `/a/(\w+)\W`)
		holds(t, get(t, p.url+"/a/"+token), "Ship it")
		response, err := http.PostForm(p.url+"/a/"+token, url.Values{"button": {"approve"}})
		check(t, err)
		response.Body.Close()
		equal(t, a.wait(id), result{ID: id, Status: "approved", AnsweredBy: by, AnsweredVia: "link"})
		equal(t, strings.Contains(p.stderr.String(), token), false)
	}
}
