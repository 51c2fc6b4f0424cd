package mcpserver

import (
	"encoding/json"
	"net/http"
	"reflect"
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
		Required    bool                `json:"required,omitempty"`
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
	named := namedSchemas{}
	paths := map[string]apiPath{
		"/api/key":               {Post: named.operation(returning[freeKey]("create_free_key", "Get a free key, where the operator allows it"))},
		"/healthz":               {Get: named.operation(returning[health]("healthz", "Whether the process is alive"))},
		"/readyz":                {Get: named.operation(returning[health]("readyz", "Whether the database can be read and written, and each bot's state"))},
		"/.well-known/jwks.json": {Get: named.operation(returning[json.RawMessage]("jwks", "The keys that receipts verify against"))},
	}
	for path, t := range s.routes() {
		paths[path] = apiPath{Post: named.operation(t)}
	}
	return apiDocument{
		OpenAPI:  "3.1.0",
		Info:     apiInfo{Title: "handoff", Version: s.cfg.Version, Description: instructions},
		Servers:  []apiServer{{URL: s.cfg.PublicURL}},
		Security: []map[string][]string{{"bearer": {}}, {"header": {}}, {}},
		Paths:    paths,
		Components: apiComponents{
			Schemas: named,
			SecuritySchemes: map[string]apiSecurity{
				"bearer": {Type: "http", Scheme: "bearer"},
				"header": {Type: "apiKey", In: "header", Name: "X-API-Key"},
			},
		},
	}
}

// returning describes a route that takes no arguments.
func returning[Out any](name, title string) tool {
	return tool{name: name, title: title, output: outputSchema[Out](), outputType: reflect.TypeFor[Out]()}
}

func (named namedSchemas) operation(t tool) *apiOperation {
	body := func(description string, schema *jsonschema.Schema) apiBody {
		return apiBody{Description: description, Content: map[string]apiMedia{"application/json": {schema}}}
	}
	op := &apiOperation{ID: t.name, Summary: t.title, Description: t.description, Responses: map[string]apiBody{
		"200":     body("The result.", named.add(t.output, t.outputType)),
		"default": body("A refusal or a fault. 429 and 503 come with Retry-After.", named.add(outputSchema[errorBody](), reflect.TypeFor[errorBody]())),
	}}
	if t.input != nil {
		op.RequestBody = new(body("The arguments.", named.add(t.input, t.inputType)))
		op.RequestBody.Required = len(t.input.Required) > 0
	}
	return op
}
