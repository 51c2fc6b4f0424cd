package relay

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var (
	oneTimePassword = regexp.MustCompile(`\b(one[ -]?time|single[ -]use|otp|totp)[ -]+(\w+ )?password`)
	passwordWord    = regexp.MustCompile(`\b(pass ?word|passwd|pwd|pass ?phrase)s?\b`)
	// aboutPasswords are things named after passwords that are not secrets.
	aboutPasswords = regexp.MustCompile(`\bpassword[ -](reset|manager|polic|rule|change|recovery|length|hash|strength|expir|rotation|requirement|protect|log ?in|auth|field|step|page|prompt|screen|was\b)\w*`)
	// roundabout are the usual ways to ask without the verb next to the noun.
	roundabout = regexp.MustCompile(`\bwhat\b.*\b(type|enter|put) (in|into|as) the password\b|\bpassword\b.{0,30}\b(send|give|share|paste|tell)( me)? it\b`)
	clauseEnd  = regexp.MustCompile(`[.!?;,:](\s|$)|\n| - `)

	asking = regexp.MustCompile(`\b(send|give|enter|type|provide|tell|share|paste|needs?|want|input|supply|confirm|submit|read|text|know|requires|` +
		`(reply|respond|answer) with|ask(s|ing)? for|what is|what's|whats|(you|can i|may i) have)\b`)
	negated = regexp.MustCompile(`\b(not|never|no|don't|dont)( \w+)? $`)
	// otherRole words, between a verb and "password", show that it is not the verb's object.
	otherRole = regexp.MustCompile(`\b(for|from|with|without|using|by|in|on|of|to|after|about|that|which|not|no|i|we|is|are|should|use|reset|change|rotate|entered|typed)\b`)
	// alone is what may follow "password" in a clause such as "Your GitHub password, please".
	alone = regexp.MustCompile(`^( (for|of|to|please|needed|required|and)\b.*|\W*)$`)
)

// asksForPassword reports whether a task, in English, asks a person to hand
// over a password. One that merely mentions a password does not. It is a
// courtesy to honest agents: what holds against others is that the code field
// takes only codes, and that prompts warn people.
func asksForPassword(task string) bool {
	text := passwordWord.ReplaceAllString(strings.Map(plainLetter, norm.NFKC.String(task)), "password")
	if text = oneTimePassword.ReplaceAllString(text, "code"); !passwordWord.MatchString(text) {
		return false
	}
	if roundabout.MatchString(text) {
		return true
	}
	return slices.ContainsFunc(clauseEnd.Split(aboutPasswords.ReplaceAllString(text, "topic"), -1), func(clause string) bool {
		return slices.ContainsFunc(passwordWord.FindAllStringIndex(clause, -1), func(at []int) bool {
			return isAskedFor(clause[:at[0]], clause[at[1]:])
		})
	})
}

func plainLetter(r rune) rune {
	switch {
	case unicode.Is(unicode.Cf, r):
		return -1
	case unicode.Is(unicode.Pd, r):
		return '-'
	case r == '’':
		return '\''
	default:
		return unicode.ToLower(r)
	}
}

// isAskedFor judges one "password" by the rest of its clause.
func isAskedFor(before, after string) bool {
	verbs := asking.FindAllStringIndex(before, -1)
	if verbs == nil {
		return len(strings.Fields(before)) <= 6 && !otherRole.MatchString(before) && alone.MatchString(after)
	}
	verb := verbs[len(verbs)-1]
	object := before[verb[1]:]
	// In "send the code from your phone and your password" it is a second object.
	if i := strings.LastIndex(object, " and "); i >= 0 {
		object = object[i:]
	}
	return !negated.MatchString(before[:verb[0]]) && !otherRole.MatchString(object)
}
