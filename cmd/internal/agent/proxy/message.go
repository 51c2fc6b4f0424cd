package proxy

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/handoff/handoff/cmd/internal/input"
)

const (
	maxMessage = 32 << 20

	methodCancelled    mcp.MCPMethod = "notifications/cancelled"
	methodInitialized  mcp.MCPMethod = "notifications/initialized"
	methodProgress     mcp.MCPMethod = "notifications/progress"
	methodTasksChanged mcp.MCPMethod = "notifications/tasks"
)

var errTooLong = fmt.Errorf("a message is over the limit of %d MiB", maxMessage>>20)

// eachLine calls use until it returns false. The line is valid only meanwhile.
func eachLine(r io.Reader, use func(line []byte) bool) error {
	lines := input.Lines(r, maxMessage)
	for lines.Scan() {
		if !use(lines.Bytes()) {
			return nil
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errTooLong
	}
	return lines.Err()
}

// A message is one JSON-RPC message, of either side or the proxy's own.
type message struct {
	JSONRPC json.RawMessage `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  mcp.MCPMethod   `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   json.RawMessage `json:"error,omitempty"`

	// line is what gets passed on: the bytes that came, less the white space
	// between tokens, where a carriage return could start a second message.
	line []byte
}

// parse copies data. With an error, it still fills in what it could read.
func parse(data []byte) (m message, err error) {
	var line bytes.Buffer
	if err := json.Compact(&line, data); err != nil {
		return m, err
	}
	m.line = line.Bytes()
	err = json.Unmarshal(m.line, &m)
	return m, err
}

func (m message) isRequest() bool  { return m.Method != "" && m.ID != nil }
func (m message) isResponse() bool { return m.Method == "" && (m.Result != nil || m.Error != nil) }

func (m message) answers(request message) bool {
	return m.isResponse() && keyOf(m.ID) == keyOf(request.ID)
}

// check refuses a client's message that another parser might read differently,
// and so take for a tool call that was never judged.
func (m message) check() error {
	var members map[string]jsontext.Value
	if err := jsonv2.Unmarshal(m.line, &members, jsontext.AllowInvalidUTF8(true)); err != nil {
		return errors.New("the message has the same key twice in one object; keep one")
	}
	for name := range members {
		if !slices.Contains([]string{"jsonrpc", "id", "method", "params", "result", "error"}, name) {
			return fmt.Errorf("%.40q is no member of a JSON-RPC message; leave it out", name)
		}
	}
	switch {
	case m.Method == "" && (!m.isResponse() || m.Params != nil):
		return errors.New("the message needs a method, or else a result or an error")
	case resembles(string(m.Method), string(mcp.MethodToolsCall)):
		return fmt.Errorf("the method %.40q must be written tools/call", m.Method)
	case m.Method == mcp.MethodToolsCall && m.ID == nil:
		return errors.New("tools/call needs an id")
	case m.isRequest() && keyOf(m.ID) == "":
		return errors.New("the id must be a string or a number")
	}
	return nil
}

// resembles reports whether name is not exact, but a lenient parser might take
// it so: one that ignores case or punctuation, or stops at a NUL.
func resembles(name, exact string) bool {
	letters := func(s string) string {
		s, _, _ = strings.Cut(s, "\x00")
		return strings.Map(func(r rune) rune {
			if !unicode.IsLetter(r) {
				return -1
			}
			return unicode.ToLower(unicode.ToUpper(r))
		}, s)
	}
	return name != exact && letters(name) == letters(exact)
}

// A key is the same for every spelling of an id, and empty for what is no id.
type key string

func keyOf(id json.RawMessage) key {
	value := jsontext.Value(bytes.Clone(id))
	if kind := value.Kind(); kind != '"' && kind != '0' || value.Canonicalize(jsontext.CanonicalizeRawInts(false)) != nil {
		return ""
	}
	return key(value)
}

// meta is what the proxy reads of a request's _meta.
type meta struct {
	ProgressToken json.RawMessage `json:"progressToken"`
	// Version is on every request since 2026-07-28, which has no initialize.
	Version string `json:"io.modelcontextprotocol/protocolVersion"`
}

func (m message) meta() meta {
	var params struct {
		Meta meta `json:"_meta"`
	}
	_ = json.Unmarshal(m.Params, &params) // bad params are the server's to refuse
	return params.Meta
}

// encode is for the proxy's own values, which always can be.
func encode(value any) json.RawMessage {
	data, _ := json.Marshal(value)
	return data
}

// compose finishes a message of the proxy's own.
func compose(m message) message {
	m.JSONRPC = encode(mcp.JSONRPC_VERSION)
	m.line = encode(m)
	return m
}

// failure is an error response. A nil id becomes null.
func failure(id json.RawMessage, code int, err error) message {
	return compose(message{ID: encode(id), Error: encode(mcp.JSONRPCErrorDetails{Code: code, Message: "handoff: " + err.Error()})})
}
