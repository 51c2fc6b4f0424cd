package text

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a file's text as UTF-8. Windows tools start a file with a byte order
// mark, and may write UTF-16. Bytes with no mark are returned as they are.
func Decode(content []byte) []byte {
	content, _, _ = transform.Bytes(decoder(), content) // it replaces what it cannot read, and never fails
	return content
}

// NewReader is [Decode] for a stream.
func NewReader(r io.Reader) io.Reader { return transform.NewReader(r, decoder()) }

func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }
