package relay

import "github.com/handoff/handoff/relay/internal/secrets"

// MaskText hides the obvious credentials in a text, for a place that keeps what
// it is sent. It hides only literal values, and never more than one word.
func MaskText(s string) string { return secrets.Text(s) }

// MaskJSON is [MaskText] for a JSON value, in which keys name secrets too. Key
// order, duplicate keys and numbers stay as they were.
func MaskJSON(raw []byte) []byte { return secrets.JSON(raw) }
