package webhook

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/handoff/handoff/relay"
)

// maxWait keeps one response from silencing a webhook for days.
const maxWait = time.Hour

// unreached says why no response came, in words of its own: the library's hold
// the URL, which is a secret.
func unreached(err error) error {
	var (
		lookup      *net.DNSError
		certificate *tls.CertificateVerificationError
		network     net.Error
	)
	switch {
	case errors.Is(err, relay.ErrPrivateAddress):
		return relay.Permanent(errors.New("the webhook is at a private address; the operator can admit it under outbound.allow"))
	case errors.As(err, &lookup):
		return errors.New("the webhook's host name could not be looked up")
	case errors.As(err, &certificate):
		return errors.New("the webhook's TLS certificate is not trusted")
	case errors.As(err, &network) && network.Timeout():
		return errors.New("the webhook did not answer in time")
	}
	return errors.New("the connection to the webhook failed")
}

// verdict judges a response by its status, and repeats nothing else of it.
func verdict(response *http.Response) error {
	status := response.StatusCode
	err := fmt.Errorf("the webhook answered HTTP %d", status)
	switch {
	case status/100 == 2:
		return nil
	case status/100 == 3:
		return relay.Permanent(fmt.Errorf("%w, and redirects are not followed; use the final URL", err))
	case status == http.StatusTooManyRequests, status == http.StatusRequestTimeout, status/100 == 5:
		if wait := retryAfter(response.Header.Get("Retry-After")); wait > 0 {
			return relay.RetryAfter(wait, err)
		}
		return err
	}
	return relay.Permanent(fmt.Errorf("%w; check that its URL is right and still in use", err))
}

// retryAfter reads seconds, which Discord may give with a fraction, or a date.
func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, maxWait.Seconds()) * float64(time.Second))
	}
	if at, err := http.ParseTime(header); err == nil {
		return min(time.Until(at), maxWait)
	}
	return 0
}
