package docs_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/receipt"
)

type event struct {
	Type string `json:"type"`
	Data struct {
		RequestID  string `json:"request_id"`
		Version    int    `json:"version"`
		AnsweredBy string `json:"answered_by"`
	} `json:"data"`
}

func receiver(signingSecret string, store func(event) error) (http.HandlerFunc, error) {
	verifier, err := webhooks.NewWebhook(signingSecret)
	if err != nil {
		return nil, err
	}
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20))
		var e event
		switch {
		case err != nil || verifier.Verify(body, r.Header) != nil:
			w.WriteHeader(http.StatusUnauthorized)
		case json.Unmarshal(body, &e) != nil || store(e) != nil:
			w.WriteHeader(http.StatusInternalServerError) // the relay tries again
		}
	}, nil
}

func Example_callback() {
	defer printFailure()
	s := newStage()
	defer s.close()
	events := make(chan event, 1)
	server := httptest.NewServer(must(receiver(s.key.SigningSecret, func(e event) error {
		events <- e
		return nil
	})))
	defer server.Close()

	forged := must(http.Post(server.URL, "application/json", strings.NewReader(`{"type":"request.approved"}`)))
	defer forged.Body.Close()
	fmt.Println(forged.Status)

	s.approve(api.Ask{CallbackURL: server.URL})
	e := <-events
	fmt.Println(e.Type, e.Data.Version, e.Data.AnsweredBy)
	// Output:
	// 401 Unauthorized
	// request.approved 2 ana
}

func authorize(token string, jwks, action []byte, used *sync.Map) error {
	claims, err := receipt.Verify(token, jwks, receipt.Want{Key: "deploy-bot", Action: action})
	if err != nil {
		return err
	}
	if _, again := used.LoadOrStore(claims.RequestID, claims.ExpiresAt); again {
		return errors.New("this approval has been used")
	}
	return nil
}

func Example_receipt() {
	defer printFailure()
	s := newStage()
	defer s.close()
	token := s.approve(api.Ask{Action: json.RawMessage(`{"deploy": "api", "tag": "v2"}`)}).Receipt

	var used sync.Map
	for _, action := range []string{`{"deploy":"api","tag":"v3"}`, `{"tag":"v2","deploy":"api"}`, `{"tag":"v2","deploy":"api"}`} {
		fmt.Println(authorize(token, s.JWKS(), []byte(action), &used))
	}
	// Output:
	// the receipt is for a different action
	// <nil>
	// this approval has been used
}
