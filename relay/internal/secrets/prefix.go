package secrets

import (
	"slices"
	"strings"

	"github.com/handoff/handoff/relay/internal/lazy"
)

// Each alternative captures a well-known prefix, which stays readable. What
// follows it can hold no space, quote, slash or shell operator, so a mask never
// covers more than one word.
var token = lazy.Regexp(`\b(?:` + strings.Join([]string{
	`(gh[pousr]_|github_pat_)\w{20,}`,            // GitHub
	`(glpat-)[\w-]{20,}`,                         // GitLab
	`(xox[abeprs]-|xapp-)\d[A-Za-z0-9-]{9,}`,     // Slack
	`(sk-(?:ant|proj|svcacct|or)-)[\w-]{20,}`,    // Anthropic, OpenAI, OpenRouter
	`(sk-)[A-Za-z0-9]{20,}`,                      // OpenAI's older keys
	`([sr]k_(?:live|test)_)[A-Za-z0-9]{16,}`,     // Stripe
	`(whsec_)[A-Za-z0-9]{24,}`,                   // webhook signing secrets
	`(h[ks]_)[A-Z2-7]{26}`,                       // handoff's own keys and handle secrets
	`(AKIA|ASIA)[A-Z0-9]{16}`,                    // AWS
	`(AIza|ya29\.)[\w-]{30,}`,                    // Google
	`(npm_|hf_|do[opr]_v1_)[A-Za-z0-9]{30,}`,     // npm, Hugging Face, DigitalOcean
	`(shp(?:at|ca|pa|ss)_)[A-Za-z0-9]{30,}`,      // Shopify
	`(pypi-)AgE[\w-]{30,}`,                       // PyPI
	`(SG\.)[\w-]{22}\.[\w-]{43}`,                 // SendGrid
	`(eyJ)[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}`, // signed JWTs
}, "|") + `)`)

// shortestToken is at most the length of the shortest match of token.
const shortestToken = 15

// maskTokens hides the credentials that have a well-known prefix. Only long words
// are searched, as the pattern is costly.
func maskTokens(s string) string {
	var out strings.Builder
	copied := 0
	for at, word := range namesIn(s) {
		if len(word) < shortestToken {
			continue
		}
		for _, match := range token().FindAllStringSubmatchIndex(word, -1) {
			start, end := at+match[0], at+match[1]
			if bare(s[:start], s[end:]) {
				out.WriteString(s[copied:at+slices.Max(match[2:])] + Mask)
				copied = end
			}
		}
	}
	return out.String() + s[copied:]
}

// What makes a token part of a longer word, a path or a host name.
var continues = lazy.Regexp(`^(?:[\w/-]|\.\w)`)

// bare reports whether what lies between before and after stands alone. Inside
// a path or a host name, a mask would hide which file or server is meant.
func bare(before, after string) bool {
	if strings.HasSuffix(before, "://") {
		return strings.HasPrefix(after, "@") // a URL's user, and not its host
	}
	if before != "" && strings.ContainsAny(before[len(before)-1:], "/.-$@") {
		return false
	}
	return !continues().MatchString(head(after))
}
