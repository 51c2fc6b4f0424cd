package chat

import (
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"time"
)

const (
	// CallTimeout bounds one call to a chat platform.
	CallTimeout = 10 * time.Second
	// idleConnections spares a burst of posts a TLS handshake each.
	idleConnections = 64
)

// NewHTTPClient returns a client for a chat platform's API, with a pool of its own.
func NewHTTPClient() *http.Client {
	return &http.Client{Timeout: CallTimeout, Transport: &http.Transport{
		Proxy: http.ProxyFromEnvironment,
		// Every call shares one HTTP/2 connection, so a dead one has to be noticed.
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
		MaxIdleConnsPerHost: idleConnections,
		IdleConnTimeout:     time.Minute,
	}}
}

// ExplainNoAnswer says why peer, such as "the webhook", gave no answer. It repeats
// nothing of err, which names a host or a URL that may be a secret.
func ExplainNoAnswer(peer string, err error) string {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return peer + "'s host name could not be looked up"
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return peer + "'s TLS certificate is not trusted"
	}
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		return peer + " did not answer in time"
	}
	return "the connection to " + peer + " failed"
}
