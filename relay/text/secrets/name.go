package secrets

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"sync"
)

// A kind says what a name tells about its value.
type kind int

const (
	ordinary kind = iota
	// A vague name, such as "stripeKey", holds a secret only if the value is long and random.
	vague
	// An ambiguous name may say which thing is meant, as in "token": "USDC" or
	// "secret": "prod-db", so the value has to be random.
	ambiguous
	// A credential, such as an API key, may be made of words but is not short.
	credential
	// A oneTimeCode is short, and has digits.
	oneTimeCode
	// A password can be anything.
	password
)

// Names are judged by their last word, and the word before it.
const (
	passwordEndings = "password passwd passphrase passcode"
	passwordWords   = "pass pwd pw psk requirepass masterauth storepass keypass sshpass dbpass mnemonic"
	codeWords       = "otp totp pin cvv cvc"
	ambiguousWords  = "token tokens secret secrets credential credentials creds auth pat jwt bearer cookie"
	credentialWords = "authorization apikey apitoken authtoken accesstoken accesskey secretkey privatekey clientsecret"
	queryWords      = "key sig signature code session sessionid sid"
	// These make a credential of a key, a token or a secret.
	credentialOwners = "api access account app application auth bearer bot client consumer encryption jwt license master oauth " +
		"preshared private refresh secret security session shared signing subscription webhook"
	// These make a key or a token something that names or orders things.
	publicOwners = "cache continuation dedup foreign host idempotency issue next object page pagination partition primary " +
		"project pub public publishable recv row s3 site sort"
	codeOwners = "verification verify confirmation security auth authentication authenticator login sms mfa fa factor step " +
		"time otp totp pin digit recovery backup access token"
	// These may follow a name without changing what it is.
	trailers = "prod production staging dev test live old new value string data base b confirm confirmation again plain plaintext raw hex"
)

// stems are the words that can end a secret's name.
var stems = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{"keys": true, "identified": true}
	for _, list := range []string{passwordWords, codeWords, ambiguousWords, credentialWords, queryWords} {
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
	}
	return set
})

// hasStem rules out most words as a secret's name, and allocates nothing.
func hasStem(word string) bool {
	var buffer [maxName]byte
	for piece := range pieces(word[max(0, len(word)-maxName):]) {
		lower := buffer[:len(piece)]
		for i := range lower {
			lower[i] = piece[i] | 0x20
		}
		if stems()[string(lower)] || len(lower) >= len("passwd") && bytes.Contains(lower, []byte("pass")) {
			return true
		}
	}
	return false
}

// maxName is how much of the end of a name or a label is read.
const maxName = 80

// pieces yields the runs of digits and the words of s, which may be in camel case.
func pieces(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for end := 0; end < len(s); {
			start := end
			skip := func(in func(byte) bool) {
				for end < len(s) && in(s[end]) {
					end++
				}
			}
			if skip(isDigit); end == start {
				if skip(isUpper); end-start <= 1 {
					skip(isLower)
				} else if end < len(s) && isLower(s[end]) {
					end-- // the K of APIKey
				}
			}
			if end == start {
				end++
			} else if !yield(s[start:end]) {
				return
			}
		}
	}
}

// wordsOf returns the words of a name in lower case, without its numbers.
func wordsOf(name string) []string {
	words := make([]string, 0, 4)
	for piece := range pieces(name) {
		if !isDigit(piece[0]) {
			words = append(words, strings.ToLower(piece))
		}
	}
	return words
}

// kindOf judges the name of a variable, a key, a header or a flag.
func kindOf(name string) kind {
	if !hasStem(name) {
		return ordinary
	}
	name = name[max(0, len(name)-maxName):]
	k := kindOfWords(wordsOf(name), trailers)
	if k == ambiguous && isEnvName(name) && strings.Contains(name, "_") {
		return credential
	}
	return k
}

func kindOfWords(words []string, ignored string) kind {
	for len(words) > 1 && listed(words[len(words)-1], ignored) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return ordinary
	}
	last, owner := words[len(words)-1], ""
	if len(words) > 1 {
		owner = words[len(words)-2]
	}
	for ending := range strings.SplitSeq(passwordEndings, " ") {
		if strings.HasSuffix(last, ending) {
			last = "pass"
		}
	}
	switch keyLike := listed(last, "key keys token secret"); {
	case listed(owner, "no ask has is use show hide require reset forgot skip"): // a switch, or an act on an account
		return ordinary
	case listed(last, passwordWords):
		return password
	case listed(last, codeWords), last == "code" && listed(owner, codeOwners):
		return oneTimeCode
	case keyLike && listed(owner, publicOwners):
		return ordinary
	case listed(last, credentialWords), keyLike && listed(owner, credentialOwners):
		return credential
	case listed(last, ambiguousWords):
		return ambiguous
	case keyLike && owner != "":
		return vague
	}
	return ordinary
}

// kindOfLabel judges what a form's field is called, such as "Password for admin" or
// "input[name=otp]".
func kindOfLabel(label string) kind {
	label = label[:min(len(label), maxName)]
	label, _, _ = strings.Cut(label, " (")
	words := wordsOf(label)
	if slices.Contains(words, "search") {
		return ordinary
	}
	if i := slices.IndexFunc(words, func(word string) bool { return listed(word, "for on in of from sent we to") }); i > 0 {
		if k := kindOfLabel(strings.Join(words[:i], " ")); k != ordinary {
			return k
		}
	}
	const controls = trailers + " field input box textbox text entry textarea element required here"
	if len(words) > 0 && listed(words[0], "code enter") && slices.Contains(words[:min(2, len(words))], "code") {
		words = append([]string{"login"}, words[slices.Index(words, "code"):]...)
	}
	return max(kindOfWords(words, controls), kindOf(label))
}

// isEnvName reports whether a name is written as environment variables are.
func isEnvName(name string) bool { return name != "" && allOf(name, uppercase+digits+"_") }
