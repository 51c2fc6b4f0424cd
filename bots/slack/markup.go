package slack

import (
	"cmp"
	"regexp"
	"strings"
)

var (
	unescaper = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">")
	// reference is Slack's markup for a link or a mention: <target|label>.
	reference = regexp.MustCompile(`<([^<>|]*)(?:\|([^<>]*))?>`)
)

// decode returns what a person typed, before Slack marked it up. Slack takes
// some codes for telephone numbers, and makes links of them.
func decode(text string) string {
	return unescaper.Replace(reference.ReplaceAllStringFunc(text, func(match string) string {
		parts := reference.FindStringSubmatch(match)
		target, label := parts[1], parts[2]
		if strings.Contains(target, "://") && !strings.HasSuffix(target, label) {
			return label + " (" + target + ")"
		}
		return cmp.Or(label, target)
	}))
}
