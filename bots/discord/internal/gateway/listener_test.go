package gateway

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bwmarrin/discordgo"

	"github.com/handoff/handoff/bots/discord/discordtest"
	"github.com/handoff/handoff/bots/internal/channeltest"
	"github.com/handoff/handoff/bots/internal/chat"
)

const noTLS = 0

// A listener is a Gateway that counts its events.
type listener struct {
	*Gateway
	readies, messages atomic.Int32
}

func newDiscord(t *testing.T) *discordtest.Server {
	t.Helper()
	d := discordtest.New()
	t.Cleanup(d.Close)
	return d
}

// newListener reaches d through a proxy that speaks the given version of TLS.
func newListener(t *testing.T, d *discordtest.Server, token string, version uint16) *listener {
	t.Helper()
	target, err := url.Parse(strings.TrimSuffix(d.APIURL(), "/api"))
	if err != nil {
		t.Fatal(err)
	}
	if version == noTLS {
		return listenTo("ws://"+target.Host, token)
	}
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	return listenOverTLS(t, proxy, token, &tls.Config{MinVersion: version, MaxVersion: version})
}

func listenOverTLS(t *testing.T, handler http.Handler, token string, config *tls.Config) *listener {
	t.Helper()
	server := httptest.NewUnstartedServer(handler)
	server.TLS = config
	server.StartTLS()
	t.Cleanup(server.Close)
	l := listenTo("wss://"+server.Listener.Addr().String(), token)
	// The certificate does not name localhost, which is the stand-in's resume host.
	l.tls = &tls.Config{RootCAs: x509.NewCertPool(), ServerName: "127.0.0.1"}
	l.tls.RootCAs.AddCert(server.Certificate())
	return l
}

func listenTo(origin, token string) *listener {
	l := &listener{}
	l.Gateway = New(Config{
		NewSession: func() *discordgo.Session {
			s, _ := discordgo.New("Bot " + token)
			s.Client, s.LogLevel = &http.Client{Transport: gatewayURL(origin + "/gateway")}, discordgo.LogError-1
			return s
		},
		Describe: func(err error) *OpenError { return &OpenError{Err: err} },
		State:    chat.NewState(slog.New(slog.DiscardHandler)),
		OnEvent: func(event *discordgo.Event) {
			if isReady(event) {
				l.readies.Add(1)
			} else {
				l.messages.Add(1)
			}
		},
	})
	return l
}

// A gatewayURL answers the one REST call that a session makes.
type gatewayURL string

func (u gatewayURL) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(`{"url": "` + string(u) + `"}`))}, nil
}

// totalWait runs l until it is connected. It skips the waits between tries, and
// returns their sum.
func (l *listener) totalWait(t *testing.T) (total time.Duration) {
	t.Helper()
	l.sleep = func(_ context.Context, d time.Duration) bool {
		total += d
		return true
	}
	stop := channeltest.Background(t, l.Run)
	channeltest.Eventually(t, "READY", func() bool { return l.readies.Load() == 1 })
	stop()
	return total
}
