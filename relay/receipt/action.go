package receipt

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

const maxExactInteger = 1<<53 - 1

// HashAction returns the hex SHA-256 of a JSON object in RFC 8785 form. It
// refuses duplicate keys, and numbers so large that the form would round them,
// as either would let two actions hash alike. Its errors complete a sentence
// whose subject is the action.
func HashAction(action []byte) (string, error) {
	value := jsontext.Value(bytes.Clone(action))
	if value.Kind() != '{' {
		return "", errors.New("must be a JSON object")
	}
	if err := checkExact(value); err != nil {
		return "", err
	}
	if err := value.Canonicalize(); err != nil {
		return "", fmt.Errorf("is not valid JSON: %w", err)
	}
	sum := sha256.Sum256(value)
	return hex.EncodeToString(sum[:]), nil
}

func checkExact(value jsontext.Value) error {
	decoder := jsontext.NewDecoder(bytes.NewReader(value))
	for {
		token, err := decoder.ReadToken()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, jsontext.ErrDuplicateName):
			return errors.New("has the same key twice in one object: keep one")
		case err != nil:
			return fmt.Errorf("is not valid JSON: %w", err)
		case token.Kind() != '0':
			continue
		}
		// Every double this large is an integer, however it was written.
		if n, err := strconv.ParseFloat(token.String(), 64); err != nil || math.Abs(n) > maxExactInteger {
			return fmt.Errorf("has a number beyond ±%d, which cannot be signed exactly: write it as a string", int64(maxExactInteger))
		}
	}
}
