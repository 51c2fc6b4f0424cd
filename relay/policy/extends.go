package policy

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// members returns the top-level keys of a policy's text, whether or not the policy loads.
func members(saved []byte) (keys map[string]jsontext.Value) {
	_ = json.Unmarshal(JSON(string(saved)), &keys, jsontext.AllowDuplicateNames(true)) // what is no object has no keys
	return keys
}

// Extends reports whether a policy's text, which may be empty, names a preset.
func Extends(saved []byte) bool { return members(saved)["extends"].Kind() == '"' }

// withoutPreset returns a policy's text with its entries and no preset. It is
// empty if the preset was all that the policy had.
func withoutPreset(saved []byte) ([]byte, error) {
	if !Extends(saved) {
		return saved, nil
	}
	keys := members(saved)
	if delete(keys, "extends"); len(keys) == 0 {
		return nil, nil
	}
	return json.Marshal(keys, json.Deterministic(true))
}
