package secrets

import (
	"strings"

	"github.com/handoff/handoff/relay/text"
)

// The lengths from which a value can count as random.
const (
	shortSecret = 8
	longSecret  = 16
)

var (
	// notASecret matches a flag, a switch, a placeholder, a reference to a variable or to
	// a vault, a URL, an address and an account on a blockchain.
	notASecret = text.LazyRegexp(`^(?:(?i:true|false|yes|no|on|off|null|nil|none|undefined|required|optional|string|str|redacted|password|x+|[01])|` +
		`--?[a-zA-Z][a-z-]*|<.*>|\[[a-zA-Z ]*\]|\{\w*\}|%\(?\w+\)?[%s]|%\w|!\w+!|[$:@][a-zA-Z_.:]+|\$[A-Z\d_]+|(?i:your)[-_ ].*|\W+|` +
		`[a-z][a-z\d+]*://.*|arn:.*|\d+(?:\.\d+){3}|0x[\da-fA-F]{40})$`)
	hostName = text.LazyRegexp(`^(?:(?:[a-z\d-]+\.)+[a-z]{2,12}\.?|localhost)$`)
	// laterCommand matches a shell operator and then what could be a program.
	laterCommand = text.LazyRegexp(`[;&|]\s*(?:[a-z]{2,}\d?|[\w.~-]*/[\w./-]+)(?:$|[\s;&|<>])|\s[;&|<>]|[;&|<>]\s|\s(?:--?[a-zA-Z]|[/~.])`)
)

// admits reports whether value can be a secret of this kind. If literal is false, its
// place could as well hold a variable's name, a program or a word of a sentence.
func (k kind) admits(value string, literal bool) bool {
	switch {
	case k == ordinary, value == "", len(value) > maxValue, computed(value), isPath(value):
		return false
	case k == oneTimeCode:
		return len(value) >= 3 && len(value) <= 24 && hasDigit(value) && allOf(value, digits+uppercase+" -") || ambiguous.admits(value, literal)
	case k != password && (len(value) < shortSecret || strings.ContainsAny(value, blanks) && !literal):
		return false
	case len(value) <= 200 && notASecret().MatchString(value), strings.Contains(value, "://"):
		return false
	case k == vague:
		return len(value) >= longSecret && random(value)
	case k == ambiguous:
		return random(value)
	}
	return literal || random(value) || len(value) >= 4 && strings.ContainsAny(value, digits+"!#$%*+@^~") && !hostName().MatchString(value)
}

// computed reports whether a shell or a template would put something else in a value.
func computed(value string) bool {
	for _, start := range [...]string{"$(", "${", "{{", "#{", "<(", ">(", "<%", "\n", "\r"} {
		if strings.Contains(value, start) {
			return true
		}
	}
	return strings.Count(value, "`") > 1
}

// hidesCommand reports whether a part of value could be a command, if its quotes are
// not what they seem.
func hidesCommand(value string) bool {
	return strings.ContainsAny(value, ";&|<> \t") && (startsWith(value, ";&|<> \t") || endsIn(value, blanks) || laterCommand().MatchString(value))
}

// isPath tells a file's path from base64, which has slashes too.
func isPath(value string) bool {
	if !strings.ContainsAny(value, `/\`) {
		return false
	}
	rooted := startsWith(value, "/.~") || strings.HasPrefix(value[1:], `:\`)
	return rooted && !allOf(value, base64Chars) || wordy(value) && (rooted || allOf(value, letters+digits+`/\._=-`))
}

// random reports whether value looks generated, and not like a name that somebody chose.
func random(value string) bool { return !strings.ContainsAny(value, " \t\\") && !wordy(value) }

// wordy reports whether value is made of words and short numbers, as are prod-db-01
// and stripeLive2024.
func wordy(value string) bool {
	for segment := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(`-_./\:=@ `, r) }) {
		if len(segment) > 6 && !wordySegment(segment) {
			return false
		}
	}
	return true
}

func wordySegment(segment string) bool {
	var count, numbers, inWords, inNumbers, abbreviation int
	for piece := range pieces(segment) {
		count++
		switch {
		case isDigit(piece[0]):
			numbers, inNumbers = numbers+1, inNumbers+len(piece)
		case pronounceable(piece):
			inWords += len(piece)
		case len(piece) <= 3 && abbreviation == 0 && len(segment) < 20:
			abbreviation = len(piece)
		}
	}
	return numbers <= 2 && inNumbers <= 12 && 7*(count-2) <= 2*len(segment)-3 && 8*inWords >= 7*(len(segment)-inNumbers-abbreviation)
}

func pronounceable(word string) bool {
	vowels, consonants := 0, 0
	for i := range len(word) {
		if strings.IndexByte("aeiouy", word[i]|0x20) >= 0 {
			vowels, consonants = vowels+1, 0
		} else if consonants++; consonants > 4 {
			return false
		}
	}
	return len(word) >= 2 && (len(word) <= 8 && vowels > 0 || len(word) <= 16 && 5*vowels >= len(word) || len(word) <= 24 && 3*vowels >= len(word))
}

// couldRun reports whether value could be a command or its name.
func couldRun(value string) bool {
	return allOf(value, lowercase+digits+"-_") && wordy(value) || strings.ContainsAny(value, " \t;&|")
}
