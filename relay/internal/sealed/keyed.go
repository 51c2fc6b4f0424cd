package sealed

import (
	"encoding/hex"
	"strings"

	"github.com/handoff/handoff/relay/internal/seal"
)

const keyedPrefix = "keyed "

// Keyed returns what is stored in place of a hash of text that holds a credential.
// With the plain hash and the masked text, a short password could be guessed.
func Keyed(box *seal.Box, hash string) string {
	if hash == "" || strings.HasPrefix(hash, keyedPrefix) {
		return hash
	}
	return keyedPrefix + hex.EncodeToString(box.MAC("hash", hash))
}

// IsHash reports whether stored is that hash, keyed or not.
func IsHash(box *seal.Box, stored, hash string) bool {
	return stored == hash || stored == Keyed(box, hash)
}
