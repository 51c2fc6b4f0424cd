// Package receipt signs and verifies proof that named people approved exactly
// one action. A receipt is a compact JWS (EdDSA) that any JWT library can check
// against the relay's /.well-known/jwks.json.
package receipt

import (
	"crypto"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
)

// Lifetime is how long a receipt is good for.
const Lifetime = time.Hour

// Claims are what a receipt says.
type Claims struct {
	Issuer    string   `json:"iss"` // the relay's public URL
	Key       string   `json:"sub"` // the name of the key that asked
	RequestID string   `json:"jti"` // remember it to refuse a second use
	IssuedAt  int64    `json:"iat"`
	ExpiresAt int64    `json:"exp"`
	Status    string   `json:"status"`
	Approvers []string `json:"approvers"`
	// RequestedBy is the person who, by the agent's word, asked and so could not approve.
	RequestedBy string `json:"requested_by,omitempty"`
	// ActionSHA256 is [HashAction] of the approved action, if there was one.
	ActionSHA256 string `json:"action_sha256,omitempty"`
}

// A Signer makes receipts.
type Signer struct {
	signer jose.Signer
	jwks   []byte
}

// NewSigner returns a Signer whose key id is the key's RFC 7638 thumbprint.
func NewSigner(key ed25519.PrivateKey) (*Signer, error) {
	private := jose.JSONWebKey{Key: key, Algorithm: string(jose.EdDSA), Use: "sig"}
	thumbprint, err := private.Thumbprint(crypto.SHA256)
	if err != nil {
		return nil, err
	}
	private.KeyID = base64.RawURLEncoding.EncodeToString(thumbprint)
	s := &Signer{}
	if s.jwks, err = json.Marshal(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{private.Public()}}); err != nil {
		return nil, err
	}
	s.signer, err = jose.NewSigner(jose.SigningKey{Algorithm: jose.EdDSA, Key: private}, (&jose.SignerOptions{}).WithType("JWT"))
	return s, err
}

// JWKS returns the public key as a JSON Web Key Set.
func (s *Signer) JWKS() []byte { return s.jwks }

// Sign returns the receipt for claims.
func (s *Signer) Sign(claims Claims) (string, error) {
	payload, err := json.Marshal(claims)
	if err != nil {
		return "", err
	}
	signed, err := s.signer.Sign(payload)
	if err != nil {
		return "", err
	}
	return signed.CompactSerialize()
}

// Want is what a receipt must show, beyond a genuine and unexpired approval.
// Zero fields ask for nothing.
type Want struct {
	Action       []byte // the action, as JSON in any layout
	Key          string
	MinApprovers int
	// Now is a time at which the receipt must have been good: issued, and not expired.
	// Zero is the present, and checks only expiry, as the relay's clock may be ahead.
	Now time.Time
	// NotApprover is a name, in any case, that must not be among the approvers. Nor may
	// a link that is nobody's own be, as that person could have used it.
	NotApprover string
}

// A TooEarlyError says that [Want.Now] is before the approval was given.
type TooEarlyError struct{ IssuedAt time.Time }

func (e *TooEarlyError) Error() string {
	return "the approval was given at " + e.IssuedAt.Format(time.RFC3339) + ", which is after the time that was asked about"
}

// Verify returns a receipt's claims if a key of jwks signed it and it meets
// want. Otherwise the error says why not.
func Verify(receipt string, jwks []byte, want Want) (Claims, error) {
	var keys jose.JSONWebKeySet
	if err := json.Unmarshal(jwks, &keys); err != nil || len(keys.Keys) == 0 {
		return Claims{}, errors.New("the key set is not a JWKS: use the relay's /.well-known/jwks.json")
	}
	signed, err := jose.ParseSignedCompact(receipt, []jose.SignatureAlgorithm{jose.EdDSA})
	if err != nil {
		return Claims{}, errors.New("that is not a receipt: pass the whole receipt field of an approved request")
	}
	payload, err := signed.Verify(keys)
	if err != nil {
		return Claims{}, errors.New("the signature does not match: the receipt was altered, or comes from another relay")
	}
	var claims Claims
	if err := json.Unmarshal(payload, &claims); err != nil {
		return Claims{}, fmt.Errorf("the receipt's claims cannot be read: %w", err)
	}
	if err := want.check(claims); err != nil {
		return Claims{}, err
	}
	if issued := time.Unix(claims.IssuedAt, 0).UTC(); !want.Now.IsZero() && want.Now.Before(issued) {
		return Claims{}, &TooEarlyError{issued}
	}
	return claims, nil
}

func (w Want) check(c Claims) error {
	if w.Now.IsZero() {
		w.Now = time.Now()
	}
	switch expires := time.Unix(c.ExpiresAt, 0).UTC(); {
	case c.Status != "approved":
		return fmt.Errorf("the receipt's status is %q, not approved", c.Status)
	case !w.Now.Before(expires):
		return fmt.Errorf("the receipt expired at %s: ask for approval again", expires.Format(time.RFC3339))
	case w.Key != "" && c.Key != w.Key:
		return fmt.Errorf("the approval was given to key %q, not %q", c.Key, w.Key)
	case len(c.Approvers) < w.MinApprovers:
		return fmt.Errorf("%d approved, and %d must", len(c.Approvers), w.MinApprovers)
	case w.NotApprover != "" && slices.ContainsFunc(c.Approvers, func(name string) bool { return strings.EqualFold(name, w.NotApprover) }):
		return fmt.Errorf("%q is one of the approvers: somebody else must approve", w.NotApprover)
	case w.NotApprover != "" && slices.ContainsFunc(c.Approvers, isLinkSource):
		return fmt.Errorf("it was approved by a link that is nobody's own, which %q could have used: ask again with requested_by", w.NotApprover)
	case w.Action == nil:
		return nil
	case c.ActionSHA256 == "":
		return errors.New("the receipt is bound to no action: ask again with the action")
	}
	hash, err := HashAction(w.Action)
	if err != nil {
		return fmt.Errorf("the action %w", err)
	}
	if hash != c.ActionSHA256 {
		return errors.New("the receipt is for a different action")
	}
	return nil
}

// isLinkSource reports whether an approver's name stands for a link that is nobody's own.
func isLinkSource(name string) bool {
	return slices.Contains([]string{"console", "webhook", "notify_webhook", "notify_email"}, name)
}
