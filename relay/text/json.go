package text

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

// JSONDecoder reads JSON without allocating for its width. Repeated names and bad UTF-8
// are left for those who can name them to the caller.
func JSONDecoder(raw []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(raw), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}
