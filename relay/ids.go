package relay

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"

	"github.com/handoff/handoff/models"
)

// idPattern rejects a malformed id before it reaches a query.
var idPattern = regexp.MustCompile(`^[a-z0-9_]{1,64}$`)

// Ids start with the time, so that an index on them grows at its end however
// large the table is.
func newID(now models.Time, randomChars int) string {
	return strconv.FormatInt(int64(now), 36) + strings.ToLower(rand.Text()[:randomChars])
}

// newRequestID has 130 random bits, as it alone guards a keyless request.
func newRequestID(now models.Time) string { return "req_" + newID(now, 26) }

// newRowID is unique across relays, so that no button made by one can name a
// delivery of another. It is not a secret.
func newRowID(now models.Time) string { return newID(now, 16) }

// hash is how secrets that are only ever compared are stored. They are long and
// random, so a slow hash would add nothing.
func hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}
