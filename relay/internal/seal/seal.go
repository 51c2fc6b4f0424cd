// Package seal encrypts the secrets that the relay stores, and derives the
// values that it must be able to make again, such as link tokens.
package seal

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
)

// keySize is the length of a key in bytes.
const keySize = 32

// Version starts every ciphertext, so that keys can change later.
const Version = 1

// errOpen means that a ciphertext was altered, or sealed with another key or
// for another owner.
var errOpen = errors.New("a stored secret cannot be decrypted")

// A Box seals with AES-256-GCM under one key.
type Box struct {
	aead   cipher.AEAD
	macKey []byte
}

// NewKey returns a random key.
func NewKey() []byte {
	key := make([]byte, keySize)
	_, _ = rand.Read(key) // never fails
	return key
}

// New returns the Box for a key.
func New(key []byte) (*Box, error) {
	if len(key) != keySize {
		return nil, fmt.Errorf("the key has %d bytes, and must have %d", len(key), keySize)
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	box := &Box{}
	if box.aead, err = cipher.NewGCMWithRandomNonce(block); err != nil {
		return nil, err
	}
	box.macKey, err = hkdf.Key(sha256.New, key, nil, "handoff mac", keySize)
	return box, err
}

// Seal encrypts a secret so that it opens only for the same owner, and so
// cannot be moved to another row. An empty secret seals to nil.
func (b *Box) Seal(secret, owner string) []byte {
	if secret == "" {
		return nil
	}
	return b.aead.Seal([]byte{Version}, nil, []byte(secret), []byte(owner))
}

// Open reverses [Box.Seal].
func (b *Box) Open(sealed []byte, owner string) (string, error) {
	if len(sealed) == 0 {
		return "", nil
	}
	if sealed[0] != Version {
		return "", errOpen
	}
	secret, err := b.aead.Open(nil, nil, sealed[1:], []byte(owner))
	if err != nil {
		return "", errOpen
	}
	return string(secret), nil
}

// MAC returns 128 bits that only this key can derive from text for a purpose.
func (b *Box) MAC(purpose, text string) []byte {
	mac := hmac.New(sha256.New, b.macKey)
	mac.Write([]byte(purpose + "\x00" + text))
	return mac.Sum(nil)[:16]
}
