package inputs

import (
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// Schema describes a value. A nil one allows anything.
type Schema = apiextensionsv1.JSONSchemaProps

// child is the schema of a field, of a map's value or of a list's item.
func child(s *Schema, name string) *Schema {
	switch {
	case s == nil:
		return nil
	case name == item && s.Items != nil:
		return s.Items.Schema
	case isMap(s):
		return s.AdditionalProperties.Schema
	}
	if property, ok := s.Properties[name]; ok {
		return &property
	}
	return nil
}

func isMap(s *Schema) bool {
	return s != nil && s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil
}

// field is a place in a kind's schema.
type field struct {
	path   Path
	schema *Schema
	// optional is false for a list's item, and for a field that its object requires.
	optional bool
}

// maxDepth keeps the walk out of what no user would set by hand.
const maxDepth = 7

// fields lists what a user may set, in the order of the names. It does not enter Kubernetes' own types.
func fields(root *Schema) (all []field) {
	var walk func(Path, *Schema)
	walk = func(at Path, s *Schema) {
		if s == nil || at.depth() >= maxDepth || len(at) > 1 && shapeOf(s) != nil {
			return
		}
		if items := child(s, item); s.Type == "array" {
			walk(at.with(item), items)
			return
		}
		for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
			// An embedded object has a status and a type too, and nobody sets those.
			if name == "status" && (len(at) == 0 || has(s, "spec")) || (name == "apiVersion" || name == "kind") && has(s, "metadata") || name == "metadata" && len(at) == 0 {
				continue
			}
			all = append(all, field{at.with(name), child(s, name), !slices.Contains(s.Required, name)})
			walk(at.with(name), child(s, name))
		}
	}
	walk(nil, root)
	return all
}

func has(s *Schema, names ...string) bool {
	return s != nil && !slices.ContainsFunc(names, func(name string) bool { _, ok := s.Properties[name]; return !ok })
}

// least is the smallest value that a schema allows.
func least(s *Schema, at Path) any {
	switch {
	case s == nil:
		return nil
	case s.Type == "array":
		return []any{example(child(s, item), at.with(item), 0)}
	case s.Type != "object":
		return example(s, at, 0)
	}
	object := Content{}
	for _, name := range s.Required {
		if property := child(s, name); property != nil && property.Default == nil {
			object[name] = least(property, at.with(name))
		}
	}
	return object
}

// switchOf names the flag that turns an object's other fields on, or is empty.
func switchOf(s *Schema) string {
	for _, name := range []string{"enabled", "enable"} {
		if flag := child(s, name); has(s, name) && flag.Type == "boolean" {
			return name
		}
	}
	return ""
}
