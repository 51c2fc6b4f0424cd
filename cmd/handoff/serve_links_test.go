package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func TestEachLinkChannelLeadsToThePage(t *testing.T) {
	t.Parallel()
	var mails, posts output
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(&posts, r.Body) }))
	t.Cleanup(hook.Close)

	in := newInstall(t, "", fmt.Sprintf(`
email: {smtp_url: "smtp://%s", from: handoff@example.com}
people: {ana: {email: ana@example.com}}
routes: {ana: {people: [ana]}, webhook: {webhook: %q}, console: {console: true}}`, mailServer(t, &mails), hook.URL))
	p := in.serve()
	for by, sent := range map[string]*output{"ana": &mails, "webhook": &posts, "console": &p.stdout} {
		a := p.agent(in.key("for-"+by, "--route", by).Key)
		id := a.ask(arguments{"kind": "approval", "task": "Ship it"})
		token := p.waitFor(sent, `/a/(\w+)\W`)
		contains(t, get(t, p.url+"/a/"+token), "Ship it")
		response, err := http.PostForm(p.url+"/a/"+token, url.Values{"button": {"approve"}})
		check(t, err)
		response.Body.Close()
		equal(t, a.wait(id), result{ID: id, Status: "approved", AnsweredBy: by, AnsweredVia: "link"})
		equal(t, strings.Contains(p.stderr.String(), token), false)
	}
}
