package mcpserver

import (
	"encoding/json"
	"reflect"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/handoff/handoff/relay/api"
)

func inputSchema[T any]() *jsonschema.Schema {
	schema := schemaFor[T]()
	if ttl := schema.Properties["ttl_seconds"]; ttl != nil {
		ttl.Type, ttl.Minimum, ttl.Maximum = "integer", new(1.0), new(api.MaxTTL.Seconds())
	}
	if schema.Properties == nil { // some clients insist on the keyword
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	return schema
}

// outputSchema leaves objects open, so that a client which has cached it still
// accepts results once they have gained a field.
func outputSchema[T any]() *jsonschema.Schema {
	schema := schemaFor[T]()
	walk(schema, func(s *jsonschema.Schema) {
		if s.Properties != nil {
			s.AdditionalProperties = nil
		}
	})
	return schema
}

func schemaFor[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[json.RawMessage](): {Type: "object"},
		reflect.TypeFor[time.Time]():       {Type: "string", Format: "date-time"},
		reflect.TypeFor[api.Kind]():        enum(api.Kinds()...),
		reflect.TypeFor[api.Status](): enum(api.StatusPending, api.StatusApproved, api.StatusDenied, api.StatusDone,
			api.StatusCodeReady, api.StatusExpired, api.StatusCancelled, api.StatusWouldRequest),
		reflect.TypeFor[api.FieldType](): enum(api.FieldText, api.FieldNumber, api.FieldChoice, api.FieldChoices),
		reflect.TypeFor[api.Source]():    enum(api.SourceGate, api.SourceSDK, api.SourcePreToolUse, api.SourcePermissionRequest),
		reflect.TypeFor[api.Decision]():  enum(api.DecisionAllow, api.DecisionDeny, api.DecisionPending, api.DecisionNone),
		reflect.TypeFor[api.Code](): enum(api.InvalidArgument, api.Unauthorized, api.Forbidden, api.NotFound,
			api.Conflict, api.RateLimited, api.Internal),
	}})
	if err != nil {
		panic(err) // a type of ours that has no JSON form
	}
	// Go's pointers and slices come out as ["null", T], which some models' APIs refuse.
	walk(schema, func(s *jsonschema.Schema) {
		if len(s.Types) > 0 {
			s.Type, s.Types = s.Types[len(s.Types)-1], nil
		}
	})
	return schema
}

func enum[Word ~string](words ...Word) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, word := range words {
		schema.Enum = append(schema.Enum, string(word))
	}
	return schema
}

func walk(schema *jsonschema.Schema, visit func(*jsonschema.Schema)) {
	if schema == nil {
		return
	}
	visit(schema)
	walk(schema.Items, visit)
	for _, property := range schema.Properties {
		walk(property, visit)
	}
}
