package inputs

import (
	"maps"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"
)

// describe returns a schema that also describes what a value has in the places that s leaves open. It does not change s.
func describe(s *Schema, value any) *Schema {
	if s == nil {
		s = &Schema{XPreserveUnknownFields: new(true)}
	}
	described := *s
	switch v := value.(type) {
	case Content:
		described.Properties = map[string]Schema{}
		maps.Copy(described.Properties, s.Properties)
		for name, inner := range v {
			if has(s, name) || ptr.Deref(s.XPreserveUnknownFields, false) && !isMap(s) {
				described.Properties[name] = *describe(child(s, name), inner)
			}
		}
	case []any:
		for _, element := range v {
			described.Items = &apiextensionsv1.JSONSchemaPropsOrArray{Schema: describe(child(&described, item), element)}
		}
	}
	if s.Type == "" && !s.XIntOrString {
		described.Type = typeOf(value)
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
