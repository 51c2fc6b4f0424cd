package gateway

import (
	"context"
	"crypto/tls"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

// The token is as short, and the other frames are as long, as they can be.
func TestOnlyAnIdentifyIsBlockedOverTLS(t *testing.T) {
	t.Parallel()
	tls12 := func(suite uint16) *tls.Config {
		return &tls.Config{MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{suite}}
	}
	for name, config := range map[string]*tls.Config{
		"TLS 1.3":          {MinVersion: tls.VersionTLS13},
		"TLS 1.2 with GCM": tls12(tls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256),
		"TLS 1.2 with CBC": tls12(tls.TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			received := make(chan []string, 1)
			l := listenOverTLS(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				received <- pingThenInvalidate(w, r)
			}), "x", config)
			l.sleep = func(context.Context, time.Duration) bool { return false }
			l.Run(t.Context())
			if _, detail := l.cfg.State.Get(); !strings.Contains(detail, errSessionEnded.Error()) {
				t.Fatalf("the state is %q", detail)
			}
			if got, want := <-received, []string{"identify", "heartbeat", "pong"}; !slices.Equal(got, want) {
				t.Errorf("the gateway received %q, want %q", got, want)
			}
		})
	}
}

// pingThenInvalidate plays a gateway that accepts a login, answers a heartbeat
// with a ping, and the pong with Invalid Session. It returns what it received.
func pingThenInvalidate(w http.ResponseWriter, r *http.Request) (received []string) {
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return nil
	}
	defer conn.Close()
	// A failed write shows as a frame that is missing from the result.
	send := func(frame string) { _ = conn.WriteMessage(websocket.TextMessage, []byte(frame)) }
	conn.SetPongHandler(func(string) error {
		received = append(received, "pong")
		send(`{"op": 9, "d": false}`)
		return nil
	})
	send(`{"op": 10, "d": {"heartbeat_interval": 600000}}`)
	for {
		var frame struct{ Op int }
		if conn.ReadJSON(&frame) != nil {
			return received
		}
		if frame.Op == 1 {
			received = append(received, "heartbeat")
			_ = conn.WriteMessage(websocket.PingMessage, make([]byte, 125))
			continue
		}
		if received = append(received, "identify"); len(received) > 1 {
			return received
		}
		send(`{"op": 0, "t": "READY", "s": 9223372036854775807, "d": {"session_id": "s"}}`)
	}
}
