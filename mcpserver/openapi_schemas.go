package mcpserver

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/handoff/handoff/relay/api"
)

// namedSchemas are OpenAPI's components, from which a generator makes one type
// for each of ours. MCP's schemas stay inline, as some models' APIs refuse $ref.
type namedSchemas map[string]*jsonschema.Schema

// add names the structs and enums in a copy of the schema of t, and returns
// what stands for the whole.
func (named namedSchemas) add(schema *jsonschema.Schema, t reflect.Type) *jsonschema.Schema {
	return named.extract(schema.CloneSchemas(), t)
}

func (named namedSchemas) extract(schema *jsonschema.Schema, t reflect.Type) *jsonschema.Schema {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := schemaName(t)
	switch {
	case schema.Items != nil:
		schema.Items = named.extract(schema.Items, t.Elem())
		return schema
	case schema.Type == "object" && t.Kind() == reflect.Struct:
		for _, field := range reflect.VisibleFields(t) {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if property := schema.Properties[key]; property != nil {
				if words := stringEnum(name + "." + key); words != nil {
					property.Enum = words.Enum
				}
				schema.Properties[key] = named.extract(property, field.Type)
			}
		}
	case schema.Type == "object" && t.Kind() == reflect.Map:
		schema.AdditionalProperties = named.extract(schema.AdditionalProperties, t.Elem())
		return schema
	case schema.Type == "object":
		// Without this, generators make a type that admits no field.
		schema.AdditionalProperties = &jsonschema.Schema{}
		return schema
	case schema.Enum == nil || t.PkgPath() == "":
		return schema
	}
	if name == "" {
		return schema
	}
	reference := &jsonschema.Schema{Ref: "#/components/schemas/" + name, Description: schema.Description}
	schema.Description, named[name] = "", schema
	return reference
}

// schemaName is "" for a type that has no name.
func schemaName(t reflect.Type) string {
	renamed := map[reflect.Type]string{reflect.TypeFor[errorBody](): "Error", reflect.TypeFor[api.Code](): "ErrorCode"}
	name := cmp.Or(renamed[t], t.Name())
	if name == "" {
		return ""
	}
	return strings.ToUpper(name[:1]) + name[1:]
}

// stringEnum lists the values of a field whose Go type is a plain string.
func stringEnum(field string) *jsonschema.Schema {
	switch field {
	case "Delivery.state":
		return enum("queued", "sent", "failed", "skipped")
	case "Permission.behavior":
		return enum("allow", "deny")
	case "Usage.plan", "FreeKey.plan":
		return enum("free", "pro")
	}
	return nil
}
