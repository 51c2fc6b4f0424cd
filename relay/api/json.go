package api

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"

	"github.com/go-json-experiment/json/jsontext"
)

// CompactObject returns a JSON object without its white space, or "" if none
// was given.
func CompactObject(name string, raw json.RawMessage, most int) (string, error) {
	value := jsontext.Value(bytes.Clone(raw))
	if len(value) == 0 || value.Kind() == 'n' {
		return "", nil
	}
	if value.Kind() != '{' {
		return "", Invalid(`%s must be a JSON object, such as {"name": "value"}`, name)
	}
	switch err := value.Format(); {
	case errors.Is(err, jsontext.ErrDuplicateName):
		return "", Invalid("%s has the same key twice in one object: keep one", name)
	case err != nil:
		return "", Invalid("%s is not valid JSON in UTF-8: %v", name, err)
	case len(value) > most:
		return "", errObjectLength(name, len(value), most)
	}
	return string(value), nil
}

// RawJSON returns stored JSON as a value, or nil for an empty column.
func RawJSON(text string) json.RawMessage {
	if text == "" {
		return nil
	}
	return json.RawMessage(text)
}

// Hash is how secrets that are only ever compared are stored. They are long and
// random, so a slow hash would add nothing.
func Hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// HashJSON hashes a value whatever its layout, keeping every digit of its numbers.
func HashJSON(raw []byte) (string, error) {
	value := jsontext.Value(bytes.Clone(raw))
	err := value.Format(jsontext.ReorderRawObjects(true))
	return Hash(string(value)), err
}
