package secrets

import (
	"strings"
	"unicode/utf8"
)

// A scanner makes one pass over the words of a text. Most words cost it a few table
// lookups, and what it reads around one is bounded.
type scanner struct {
	text   string
	format format
	spans  []span

	command  command // the known program whose arguments are being read
	table    table   // that the scanner is in
	quotes   quoteCount
	valueEnd int // no name before this is looked at, as it lies in a value
	tokenEnd int // likewise for tokens
}

// maxValue is the most bytes that one value may have, private keys aside.
const maxValue = 16 << 10

// scan returns the values in a text that look like credentials, in order.
func scan(text string, f format) []span {
	s := scanner{text: text, format: f}
	for i := 0; i < len(text); {
		c := text[i]
		if !isWordByte(c) {
			i += s.between(i)
			continue
		}
		start := i
		for i < len(text) && isWordByte(text[i]) {
			i++
		}
		if strings.HasSuffix(text[start:i], "--BEGIN") {
			i = s.privateKey(i)
		} else {
			s.word(start, i)
		}
	}
	return apart(s.spans)
}

// between takes a byte that is in no word, and returns how many bytes to skip.
func (s *scanner) between(i int) int {
	if s.table != noTable {
		s.leaveTable(i)
	}
	switch rest := s.text[i:]; {
	case rest[0] == '\\' && len(rest) > 1 && strings.IndexByte("nrt\n\"'\\", rest[1]) >= 0:
		return 2 // so that the n of \n does not start the next word
	case rest[0] == maskStart[0] && strings.HasPrefix(rest, maskStart):
		return len(maskStart)
	case s.command.usages != nil:
		s.command.see(rest[0])
	}
	return 1
}

func (s *scanner) word(start, end int) {
	word := s.text[start:end]
	if bare := strings.TrimLeft(word, "-"); len(bare) >= shortestToken { // a dash may be a patch's
		s.token(end-len(bare), bare)
	}
	if end == len(s.text) {
		s.argument(start, end)
		return
	}
	switch s.text[end] {
	case ':':
		s.connection(start, end)
	case '/':
		s.secretURL(word, end)
	}
	if start < s.valueEnd {
		return
	}
	s.argument(start, end)
	s.enterTable(start, end)
	if hasStem(word) {
		s.named(start, end)
	} else if word == "value" {
		s.valueBeforeName(start, end)
	}
}

// add leaves out a span that holds a mask, so that masked text stays as it is.
func (s *scanner) add(found span) {
	for found.end < len(s.text) && !utf8.RuneStart(s.text[found.end]) { // a bounded read may end within a character
		found.end++
	}
	if found.start < found.end && !strings.Contains(s.text[found.start:found.end], maskStart) {
		s.spans = append(s.spans, found)
	}
}

// ahead returns at most n bytes from at. Go's regexp takes time for all that it is
// given, even if it is anchored.
func (s *scanner) ahead(at, n int) string { return s.text[at:min(len(s.text), at+n)] }

func (s *scanner) behind(at, n int) string { return s.text[max(0, at-n):at] }

// lineBefore returns the end of what stands before at on its line.
func (s *scanner) lineBefore(at int) string {
	before := s.behind(at, 120)
	return before[strings.LastIndexByte(before, '\n')+1:]
}

// destroys reports whether the command that at lies in removes something.
func (s *scanner) destroys(at int) bool {
	before := s.lineBefore(at)
	for _, word := range wordsOf(before[strings.LastIndexAny(before, ";&|")+1:]) {
		if listed(word, destructive) {
			return true
		}
	}
	return false
}

const destructive = "delete destroy remove rm rmdir drop dropdb purge disable kill shred unlink truncate terminate"

// A quoteCount follows the quotation marks on a line.
type quoteCount struct {
	at             int
	single, double bool // whether one is open
	inSingle       bool // whether the double one was opened within a single one
}

// quotesAt counts up to an offset, or stays where it is if it has gone further.
func (s *scanner) quotesAt(at int) quoteCount {
	q := &s.quotes
	for ; q.at < at; q.at++ {
		switch s.text[q.at] {
		case '\\':
			q.at++
		case '\n':
			q.single, q.double = false, false
		case '\'':
			q.single = !q.single
		case '"':
			if q.double = !q.double; q.double {
				q.inSingle = q.single
			} else if !q.inSingle {
				q.single = false // that of "it's" opened nothing
			}
		}
	}
	return *q
}

// opens reports whether the quotation mark at that offset starts a quotation, as far
// as its line tells.
func (s *scanner) opens(at int) bool {
	q := s.quotesAt(at)
	return s.text[at] == '\'' && !q.single || s.text[at] == '"' && !q.double
}

// openQuote returns the mark of a quotation that an offset lies in, or 0.
func (s *scanner) openQuote(at int) byte {
	switch q := s.quotesAt(at); {
	case q.double:
		return '"'
	case q.single:
		return '\''
	}
	return 0
}

const (
	digits      = "0123456789"
	lowercase   = "abcdefghijklmnopqrstuvwxyz"
	uppercase   = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	letters     = lowercase + uppercase
	base64Chars = letters + digits + "+/="
	blanks      = " \t"
)

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLower(c byte) bool  { return c-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return isLower(c | 0x20) }

func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '.' || c == '-' }

// run returns the start of s that is made of chars.
func run(s, chars string) string { return s[:len(s)-len(strings.TrimLeft(s, chars))] }

func allOf(s, chars string) bool { return strings.TrimLeft(s, chars) == "" }

func hasDigit(s string) bool { return strings.ContainsAny(s, digits) }

func startsWith(s, chars string) bool { return s != "" && strings.IndexByte(chars, s[0]) >= 0 }

func endsIn(s, chars string) bool { return s != "" && strings.IndexByte(chars, s[len(s)-1]) >= 0 }
