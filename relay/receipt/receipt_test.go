package receipt_test

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/relay/receipt"
)

func TestAnActionHashesInCanonicalForm(t *testing.T) {
	sum := sha256.Sum256([]byte(`{"a":[1,0.5,"<é>"],"b":9007199254740991}`))
	got, err := receipt.HashAction([]byte(" {\"b\": 9007199254740991,\r\n \"a\": [1.0, 5e-1, \"\\u003c\\u00e9>\"]}"))
	if want := hex.EncodeToString(sum[:]); got != want {
		t.Errorf("got %s, %v, want %s", got, err, want)
	}
	for _, action := range []string{``, `[]`, `{"a":1,"\u0061":2}`, `{"a":-9007199254740992}`, `{"a":9007199254740993.0}`, `{"a":1e999}`, `{"a":"\ud800"}`, `{} {}`} {
		if _, err := receipt.HashAction([]byte(action)); err == nil {
			t.Errorf("%s was hashed", action)
		}
	}
}

func TestVerify(t *testing.T) {
	signer := func() *receipt.Signer {
		_, key, _ := ed25519.GenerateKey(nil)
		s, err := receipt.NewSigner(key)
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	ours, action := signer(), []byte(`{"replicas":3}`)
	sign := func(s *receipt.Signer, change func(*receipt.Claims)) string {
		claims := receipt.Claims{Key: "ci", Status: "approved", Approvers: []string{"ana"}, ExpiresAt: time.Now().Add(time.Hour).Unix()}
		claims.ActionSHA256, _ = receipt.HashAction(action)
		change(&claims)
		signed, _ := s.Sign(claims)
		return signed
	}
	asIs := func(*receipt.Claims) {}
	good := sign(ours, asIs)
	if claims, err := receipt.Verify(good, ours.JWKS(), receipt.Want{Action: action, Key: "ci", MinApprovers: 1}); err != nil || claims.Approvers[0] != "ana" {
		t.Fatalf("got %+v, %v", claims, err)
	}
	if strings.Contains(string(ours.JWKS()), `"d"`) {
		t.Error("the key set holds the private key")
	}

	issued := time.Now().Add(time.Minute).Truncate(time.Second)
	ahead := sign(ours, func(c *receipt.Claims) { c.IssuedAt = issued.Unix() })
	for _, now := range []time.Time{{}, issued} {
		if _, err := receipt.Verify(ahead, ours.JWKS(), receipt.Want{Now: now}); err != nil {
			t.Errorf("a receipt from a relay whose clock is ahead, at %v: %v", now, err)
		}
	}

	parts, forged := strings.Split(good, "."), strings.Split(sign(ours, func(c *receipt.Claims) { c.Key = "other" }), ".")
	for want, c := range map[string]struct {
		signed string
		receipt.Want
	}{
		"different action":   {good, receipt.Want{Action: []byte(`{"replicas":4}`)}},
		"bound to no action": {sign(ours, func(c *receipt.Claims) { c.ActionSHA256 = "" }), receipt.Want{Action: action}},
		"given to key":       {good, receipt.Want{Key: "other"}},
		"2 must":             {good, receipt.Want{MinApprovers: 2}},
		"expired":            {good, receipt.Want{Now: time.Now().Add(time.Hour)}},
		"was given at":       {ahead, receipt.Want{Now: issued.Add(-time.Second)}},
		"not approved":       {sign(ours, func(c *receipt.Claims) { c.Status = "denied" }), receipt.Want{}},
		"another relay":      {sign(signer(), asIs), receipt.Want{}},
		"altered":            {parts[0] + "." + forged[1] + "." + parts[2], receipt.Want{}},
		"not a receipt":      {base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + parts[1] + ".", receipt.Want{}},
	} {
		if _, err := receipt.Verify(c.signed, ours.JWKS(), c.Want); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
