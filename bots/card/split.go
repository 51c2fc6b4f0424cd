package card

import "unicode/utf16"

// Split cuts text into pieces of at most limit UTF-16 units, after a space or a
// line where there is one in the second half.
func Split(text string, limit int) (pieces []string) {
	for text != "" {
		end, afterSpace, width := len(text), 0, 0
		for i, r := range text {
			if width += utf16.RuneLen(r); width > limit {
				end = i
				if afterSpace > 0 {
					end = afterSpace
				}
				break
			}
			if (r == ' ' || r == '\n') && width > limit/2 {
				afterSpace = i + 1
			}
		}
		pieces, text = append(pieces, text[:end]), text[end:]
	}
	return pieces
}
