package relay

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var (
	oneTimePassword = regexp.MustCompile(`\b(one[ -]?time|single[ -]use|otp|totp)[ -]+(\w+ )?pass ?word`)
	// aboutPasswords are things named after passwords that are not secrets.
	aboutPasswords = regexp.MustCompile(`\bpassword[ -](reset|manager|polic|rule|change|recovery|length|hash|strength|expir|rotation|requirement|protect|less|log ?in|auth|field|step|page|prompt|screen|was\b)\w*`)
	passwordWord   = regexp.MustCompile(`\b(pass ?word|passwd|pwd|pass ?phrase)s?\b`)
	clauseEnd      = regexp.MustCompile(`[.!?;,](\s|$)|\n| - `)
	asking         = regexp.MustCompile(`\b(send|give|enter|type|provide|tell|share|paste|need|needs|want|reply|respond|input|supply|confirm|submit|read|text|know|asks|asking|requires|what|whats|which|have)\b`)
	notAsking      = regexp.MustCompile(`\b(not|never|no|don'?t|without|after|already|reset|rotate|change|entered|typed|submitted)\b`)
	// bareRequest is a clause such as "Your GitHub password" or "Password for root".
	bareRequest = regexp.MustCompile(`^\W*(\S+ ){0,6}password( (for|of|to|please|needed|required|and)\b.*|\W*)$`)
)

// asksForPassword reports whether a task, in English, asks a person to hand
// over a password. One that merely mentions a password does not. It is a
// courtesy to honest agents: what holds against others is that the code field
// takes only codes, and that prompts warn people.
func asksForPassword(task string) bool {
	text := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(task))
	if !strings.Contains(text, "pass") && !strings.Contains(text, "pwd") {
		return false
	}
	text = strings.ReplaceAll(text, "’", "'")
	text = oneTimePassword.ReplaceAllString(text, "code")
	text = aboutPasswords.ReplaceAllString(text, "topic")
	text = passwordWord.ReplaceAllString(text, "password")
	return slices.ContainsFunc(clauseEnd.Split(text, -1), func(clause string) bool {
		last := strings.LastIndex(clause, "password")
		if last < 0 {
			return false
		}
		before := clause[:last]
		if verbs := asking.FindAllStringIndex(before, -1); verbs != nil {
			// What counts is the last verb, with the word or two in front of it.
			before = before[max(0, verbs[len(verbs)-1][0]-len("do not ever ")):]
			return !notAsking.MatchString(before)
		}
		return !notAsking.MatchString(before) && bareRequest.MatchString(clause)
	})
}
