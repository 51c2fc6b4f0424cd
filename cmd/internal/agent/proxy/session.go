package proxy

import (
	"encoding/json"
	"net/http"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
)

// A session is what HTTP wants in headers and a stdio client never says. It is
// learnt from the messages that pass.
type session struct {
	mu          sync.Mutex
	id, version string
	// tools holds the schemas that say which arguments are repeated in headers.
	tools map[string]*mcp.Tool
}

// modern reports whether the client speaks 2026-07-28 or later.
func (s *session) modern() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return mcp.IsModernProtocol(s.version)
}

func (s *session) currentID() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.id
}

// describe sets the headers that go with m, which is empty for a GET or DELETE.
func (s *session) describe(m message, header http.Header) {
	stated := m.meta().Version
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case m.Method == mcp.MethodInitialize: // perhaps after trying a later revision
		s.id, s.version = "", ""
	case stated != "":
		s.version = stated
	}
	if s.id != "" {
		header.Set(mcp.HeaderSessionID, s.id)
	}
	if s.version != "" {
		header.Set(mcp.HeaderProtocolVersion, s.version)
	}
	if m.Method == "" || !mcp.RequiresStandardHeaders(s.version) {
		return
	}
	for name, value := range mcp.StandardHeaders(s.version, m.Method, m.Params) {
		header.Set(name, value)
	}
	if m.Method == mcp.MethodToolsCall {
		tool, _ := mcp.ExtractHeaderName(m.Method, m.Params)
		for name, value := range mcp.GenerateParamHeaders(s.tools[tool], m.Params) {
			header.Set(name, value)
		}
	}
}

func (s *session) join(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.id = id
}

// learn reads the response to a request of the given method.
func (s *session) learn(method mcp.MCPMethod, response message) {
	if method != mcp.MethodInitialize && method != mcp.MethodToolsList {
		return
	}
	var result struct {
		ProtocolVersion string `json:"protocolVersion"`
		Tools           []struct {
			Name        string          `json:"name"`
			InputSchema json.RawMessage `json:"inputSchema"`
		} `json:"tools"`
	}
	_ = json.Unmarshal(response.Result, &result) // an error response teaches nothing
	s.mu.Lock()
	defer s.mu.Unlock()
	if method == mcp.MethodInitialize {
		s.version = result.ProtocolVersion
	}
	for _, tool := range result.Tools {
		s.tools[tool.Name] = &mcp.Tool{RawInputSchema: tool.InputSchema}
	}
}
