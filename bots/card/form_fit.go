package card

import (
	"slices"
	"strings"
)

// Limit returns how much a text input should take on a platform that allows most.
// It is never less than the initial value needs.
func (f Field) Limit(most int) int {
	if f.MaxLength == 0 {
		return most
	}
	return min(max(f.MaxLength, Width(f.Initial)), most)
}

// Multiline reports whether the field needs an input that keeps line breaks.
func (f Field) Multiline() bool { return f.Type == Paragraph || strings.Contains(f.Initial, "\n") }

// OptionLabels returns the options as shorten leaves them, and numbers them if two
// would otherwise read the same.
func (f Field) OptionLabels(shorten func(string) string) []string {
	labels := make([]string, len(f.Options))
	alike := false
	for i, option := range f.Options {
		labels[i] = shorten(option)
		alike = alike || slices.Contains(labels[:i], labels[i])
	}
	if alike {
		for i, option := range f.Options {
			labels[i] = shorten(numbered(i, option))
		}
	}
	return labels
}
