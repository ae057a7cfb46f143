package inputs

import (
	"maps"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// describe returns a schema that also describes what a value has in the places that s leaves open. It does not change s.
// A map's keys become properties, and the first text that a field is seen to have becomes its example.
func describe(s *Schema, value any) *Schema {
	if s == nil {
		s = &Schema{XPreserveUnknownFields: new(true)}
	}
	described := *s
	if s.Type == "" && !s.XIntOrString {
		described.Type = typeOf(value)
	}
	switch v := value.(type) {
	case Content:
		if described.Type != "object" {
			break
		}
		described.Properties = map[string]Schema{}
		maps.Copy(described.Properties, s.Properties)
		for name, inner := range v {
			if known := property(s, name); known != nil || isOpen(s) && inner != nil {
				described.Properties[name] = *describe(known, inner)
			}
		}
	case []any:
		for _, element := range v {
			described.Items = &apiextensionsv1.JSONSchemaPropsOrArray{Schema: describe(items(&described), element)}
		}
	case string:
		if s.Example == nil && v != "" {
			described.Example = &apiextensionsv1.JSON{Raw: encode(v)}
		}
	}
	return &described
}

// typeOf is the name that a schema has for a value's type.
func typeOf(value any) string {
	switch value.(type) {
	case Content:
		return "object"
	case []any:
		return "array"
	case string:
		return "string"
	case bool:
		return "boolean"
	case int64:
		return "integer"
	case float64:
		return "number"
	}
	return ""
}
