package proxy

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// A target is an HTTP server, and the words for it in errors. Those never hold
// a header's value or the URL's path and query, any of which may be a secret.
type target struct {
	url    string
	header http.Header
	// name says which server it is; address and credentials, what to check.
	name, address, credentials string
}

// Relay is a handoff relay, given its base URL. With no key, calls are anonymous.
func Relay(base, key string) Upstream {
	header := http.Header{}
	if key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
	return newRemote(target{base + "/mcp", header, "the relay at " + base, "HANDOFF_URL", "HANDOFF_KEY"})
}

// Endpoint is a Streamable HTTP server. Each header has the form "Name: value".
func Endpoint(address string, headers []string) (Upstream, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" {
		return nil, errors.New("--upstream must be an http or https URL, such as https://example.com/mcp")
	}
	header := http.Header{}
	for i, line := range headers {
		name, value, found := strings.Cut(line, ":")
		if value = strings.TrimSpace(value); !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf(`--header number %d must have the form "Name: value", on one line`, i+1)
		}
		header.Add(name, value)
	}
	return newRemote(target{address, header, "the server at " + parsed.Host, "--upstream", "--header"}), nil
}

// unreachable explains a call that got no response.
func (t target) unreachable(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	return fmt.Errorf("no answer from %s (%w); check that it is running and that %s is right, then try again", t.name, err, t.address)
}

// rejected explains a response that is not MCP. Its body is left out, as it may
// repeat the request's headers.
func (t target) rejected(status int) error {
	advice := "check that " + t.address + " is its address"
	switch {
	case status == http.StatusUnauthorized:
		advice = "check " + t.credentials
	case status == http.StatusForbidden:
		advice = "check " + t.address + " and " + t.credentials
	case status == http.StatusRequestEntityTooLarge:
		advice = "send less"
	case status == http.StatusTooManyRequests:
		advice = "try again later"
	case status >= http.StatusInternalServerError:
		advice = "try again, and if it lasts, " + advice
	case status/100 == 3:
		advice = "redirects are not followed, so give " + t.address + " the final address"
	}
	return fmt.Errorf("%s replied with HTTP %d %s and no MCP message; %s", t.name, status, http.StatusText(status), advice)
}
