package secrets

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handoff/handoff/relay/text"
)

// These keys say what their values are. They are compared in lower case.
const (
	commandKeys = "command commands cmd commandline command_line script run shell"
	fileKeys    = "file_path filepath notebook_path path file filename"
	// In an object that has one of each, the label says what the value is.
	labelKeys = "name key label element field selector locator placeholder target id type parameterkey"
	valueKeys = "value values text keys parametervalue secure_value"
)

// JSON masks the credentials in a JSON value, and leaves all other values byte for
// byte. A masked number becomes a string. What is not JSON is masked as text.
func (m *Masker) JSON(raw []byte) []byte {
	if !json.Valid(raw) {
		return []byte(m.Text(string(raw)))
	}
	return m.maskJSON(raw, nil)
}

// maskJSON needs only the start of a valid value. It also masks the whole of any
// string whose key is in hidden.
func (m *Masker) maskJSON(raw []byte, hidden []string) []byte {
	for range maxPasses {
		d := document{masker: m, raw: raw, decoder: text.JSONDecoder(raw), file: fileOf(raw), hidden: hidden}
		d.value("", &object{})
		slices.SortFunc(d.scalars, func(a, b *scalar) int { return cmp.Compare(a.start, b.start) })
		passages := make([]*passage, len(d.scalars))
		for i, s := range d.scalars {
			passages[i] = s.passage
		}
		showUsedVariables(passages)

		covered := make([]string, len(d.scalars))
		for i, s := range d.scalars { // all of them first, as prose may come before what it repeats
			covered[i] = m.cover(s.passage)
		}
		var out []byte
		copied := 0
		for i, s := range d.scalars {
			if s.prose {
				covered[i] = m.repeats(covered[i])
			}
			if covered[i] != s.text {
				out, _ = jsontext.AppendQuote(append(out, raw[copied:s.start]...), covered[i]) // it mends invalid UTF-8
				copied = s.end
			}
		}
		if out == nil {
			break
		}
		raw = append(out, raw[copied:]...)
	}
	return raw
}

// fileOf returns the file that a tool's input is about, or "".
func fileOf(raw []byte) string {
	decoder := text.JSONDecoder(raw)
	if token, _ := decoder.ReadToken(); token.Kind() != '{' {
		return ""
	}
	for {
		key, err := decoder.ReadToken()
		if err != nil || key.Kind() != '"' {
			return ""
		}
		if listed(strings.ToLower(key.String()), fileKeys) && decoder.PeekKind() == '"' {
			file, _ := decoder.ReadToken()
			return file.String()
		}
		if decoder.SkipValue() != nil {
			return ""
		}
	}
}

// A document reads a JSON value, and keeps only the scalars that matter to masking.
type document struct {
	masker  *Masker
	raw     []byte
	decoder *jsontext.Decoder
	file    string
	hidden  []string
	scalars []*scalar
}

// A scalar is a key, a string or a number.
type scalar struct {
	*passage
	start, end int // in the document
	kept       bool
	prose      bool // its key is one of proseKeys
}

// An object is what the members of one JSON object say about each other.
type object struct {
	kind    kind   // of its values, by its label
	label   string // that gave the kind
	values  []*scalar
	program string
}

func (d *document) keep(s *scalar) {
	if !s.kept && (len(s.spans) > 0 || s.prose || mayReadVariable(s.text)) {
		s.kept, d.scalars = true, append(d.scalars, s)
	}
}

// value reads one value, and returns it if it is a scalar. An error ends the document.
func (d *document) value(key string, in *object) (s *scalar, ok bool) {
	switch d.decoder.PeekKind() {
	case '{':
		return nil, d.object(key)
	case '[':
		return nil, d.array(key, in)
	case '"', '0':
		s = d.scalar(key)
		return s, s != nil
	}
	return nil, d.decoder.SkipValue() == nil
}

func (d *document) scalar(key string) *scalar {
	raw, err := d.decoder.ReadValue()
	if err != nil {
		return nil
	}
	end, text := int(d.decoder.InputOffset()), []byte(raw)
	if raw.Kind() == '"' {
		text, _ = jsontext.AppendUnquote(nil, raw) // it mends invalid UTF-8
	}
	s := &scalar{passage: d.passage(key, string(text)), start: end - len(raw), end: end, prose: listed(strings.ToLower(key), proseKeys)}
	d.keep(s)
	return s
}

func (d *document) passage(key, text string) *passage {
	d.masker.reserve(text)
	switch lower := strings.ToLower(key); {
	case slices.Contains(d.hidden, key) && text != "" && !strings.HasPrefix(text, maskStart):
		return &passage{text: text, spans: []span{{end: len(text)}}}
	case listed(lower, commandKeys), key != "" && holdsCode(key):
		return newPassage(text, shell)
	case key == "", listed(lower, "patch diff description message"): // A patch may change files of several formats.
		return newPassage(text, formatOf("", text))
	}
	return newPassage(text, formatOf(d.file, text))
}

func (d *document) object(own string) (ok bool) {
	_, _ = d.decoder.ReadToken() // it was peeked
	o := &object{kind: kindOf(own), label: own}
	for ok = true; ok && d.decoder.PeekKind() == '"'; {
		name := d.scalar("")
		if name == nil {
			ok = false
			break
		}
		key := name.text[max(0, len(name.text)-maxName):]
		if listed(own, codeTables) {
			key = "command" // whatever it is called
		}
		var s *scalar
		if s, ok = d.value(key, o); s != nil {
			d.member(key, s, o)
		}
	}
	for _, s := range o.values {
		d.name(s, o.kind, o.label)
	}
	_, err := d.decoder.ReadToken()
	return ok && err == nil
}

func (d *document) member(key string, s *scalar, o *object) {
	switch lower := strings.ToLower(key); {
	case listed(lower, valueKeys):
		o.values = append(o.values, s)
	case listed(lower, labelKeys):
		if k := kindOfLabel(s.text); k > o.kind {
			o.kind, o.label = k, s.text
		}
	case listed(lower, commandKeys):
		o.program = s.text
	case strings.Contains(key, " "):
		d.name(s, kindOfLabel(key), key)
	default:
		d.name(s, kindOf(key), key)
	}
}

// name masks the whole of a scalar, if its name's kind admits it.
func (d *document) name(s *scalar, k kind, name string) {
	if number := d.raw[s.start] != '"'; !number || k >= oneTimeCode && len(s.text) >= 4 {
		s.addWhole(k, name)
		d.keep(s)
	}
}

// maxArguments is how many of a list's strings are read as a command's arguments.
const maxArguments = 256

func (d *document) array(key string, in *object) (ok bool) {
	_, _ = d.decoder.ReadToken() // it was peeked
	var arguments []*scalar
	k := min(kindOf(key), ambiguous) // a list under "password" may be of rules or errors
	for ok = true; ok && d.decoder.PeekKind() != ']'; {
		var s *scalar
		if s, ok = d.value(key, in); s == nil {
			continue
		}
		d.name(s, k, key)
		if len(arguments) < maxArguments {
			arguments = append(arguments, s)
		}
	}
	d.arguments(in.program, arguments)
	_, err := d.decoder.ReadToken()
	return ok && err == nil
}

// arguments reads a list as the words of a command, in which a flag names the next.
func (d *document) arguments(program string, list []*scalar) {
	if len(list) == 0 {
		return
	}
	var line strings.Builder
	line.WriteString(program[:min(len(program), maxName)])
	starts := make([]int, len(list))
	for i, s := range list {
		line.WriteByte(' ')
		if starts[i] = line.Len(); len(s.text) > maxValue || strings.ContainsAny(s.text, " \t\n") {
			line.WriteByte('_') // It may be a script, and has been read by itself.
		} else {
			line.WriteString(s.text)
		}
	}
	for _, found := range scan(line.String(), prose) {
		i, exact := slices.BinarySearch(starts, found.start)
		if !exact {
			i--
		}
		if i < 0 {
			continue
		}
		found.start, found.end = found.start-starts[i], found.end-starts[i]
		if s := list[i]; found.end <= len(s.text) && !strings.ContainsAny(s.text, " \t\n") {
			s.spans = append(s.spans, found)
			d.keep(s)
		}
	}
	for _, s := range list {
		s.spans = apart(s.spans)
	}
}
