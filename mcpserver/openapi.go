package mcpserver

import (
	"net/http"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
)

// The parts of OpenAPI 3.1 that describe this server.
type (
	apiDocument struct {
		OpenAPI    string                `json:"openapi"`
		Info       apiInfo               `json:"info"`
		Servers    []apiServer           `json:"servers"`
		Security   []map[string][]string `json:"security"`
		Paths      map[string]apiPath    `json:"paths"`
		Components apiComponents         `json:"components"`
	}
	apiInfo struct {
		Title       string `json:"title"`
		Version     string `json:"version"`
		Description string `json:"description"`
	}
	apiServer struct {
		URL string `json:"url"`
	}
	apiPath struct {
		Get  *apiOperation `json:"get,omitempty"`
		Post *apiOperation `json:"post,omitempty"`
	}
	apiOperation struct {
		ID          string             `json:"operationId"`
		Summary     string             `json:"summary"`
		Description string             `json:"description,omitempty"`
		RequestBody *apiBody           `json:"requestBody,omitempty"`
		Responses   map[string]apiBody `json:"responses"`
	}
	apiBody struct {
		Description string              `json:"description"`
		Content     map[string]apiMedia `json:"content"`
	}
	apiMedia struct {
		Schema *jsonschema.Schema `json:"schema"`
	}
	apiComponents struct {
		Schemas         map[string]*jsonschema.Schema `json:"schemas"`
		SecuritySchemes map[string]apiSecurity        `json:"securitySchemes"`
	}
	apiSecurity struct {
		Type   string `json:"type"`
		Scheme string `json:"scheme,omitempty"`
		In     string `json:"in,omitempty"`
		Name   string `json:"name,omitempty"`
	}
)

func (s *server) openAPI() http.HandlerFunc {
	document := sync.OnceValue(s.describe)
	return func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, http.StatusOK, document()) }
}

func (s *server) describe() apiDocument {
	paths := map[string]apiPath{
		"/api/key":               {Post: operation(tool{name: "create_free_key", title: "Get a free key, where the operator allows it", output: outputSchema[freeKey]()})},
		"/healthz":               {Get: operation(tool{name: "healthz", title: "Whether the process is alive", output: outputSchema[health]()})},
		"/readyz":                {Get: operation(tool{name: "readyz", title: "Whether the database can be read and written, and each bot's state", output: outputSchema[health]()})},
		"/.well-known/jwks.json": {Get: operation(tool{name: "jwks", title: "The keys that receipts verify against", output: &jsonschema.Schema{Type: "object"}})},
	}
	for path, t := range s.routes() {
		paths[path] = apiPath{Post: operation(t)}
	}
	return apiDocument{
		OpenAPI:  "3.1.0",
		Info:     apiInfo{Title: "handoff", Version: s.cfg.Version, Description: instructions},
		Servers:  []apiServer{{URL: s.cfg.PublicURL}},
		Security: []map[string][]string{{"bearer": {}}, {"header": {}}, {}},
		Paths:    paths,
		Components: apiComponents{
			Schemas: map[string]*jsonschema.Schema{"Error": outputSchema[errorBody]()},
			SecuritySchemes: map[string]apiSecurity{
				"bearer": {Type: "http", Scheme: "bearer"},
				"header": {Type: "apiKey", In: "header", Name: "X-API-Key"},
			},
		},
	}
}

func operation(t tool) *apiOperation {
	body := func(description string, schema *jsonschema.Schema) apiBody {
		return apiBody{description, map[string]apiMedia{"application/json": {schema}}}
	}
	op := &apiOperation{ID: t.name, Summary: t.title, Description: t.description, Responses: map[string]apiBody{
		"200":     body("The result.", t.output),
		"default": body("A refusal or a fault. 429 and 503 come with Retry-After.", &jsonschema.Schema{Ref: "#/components/schemas/Error"}),
	}}
	if t.input != nil {
		op.RequestBody = new(body("The arguments.", t.input))
	}
	return op
}
