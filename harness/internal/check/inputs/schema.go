package inputs

import (
	"encoding/json"
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// Schema describes a value. A nil one allows anything.
type Schema = apiextensionsv1.JSONSchemaProps

// property is the schema of an object's field, or of a map's value.
func property(s *Schema, name string) *Schema {
	if s == nil {
		return nil
	}
	if found, ok := s.Properties[name]; ok {
		return &found
	}
	if isMap(s) {
		return s.AdditionalProperties.Schema
	}
	return nil
}

// items is the schema of a list's items.
func items(s *Schema) *Schema {
	if s == nil || s.Items == nil {
		return nil
	}
	return s.Items.Schema
}

func child(s *Schema, segment fieldpath.Segment) *Schema {
	switch {
	case segment == anItem:
		return items(s)
	case segment.IsItem:
		return nil
	}
	return property(s, segment.Name)
}

func schemaAt(s *Schema, path fieldpath.Path) *Schema {
	for _, segment := range path.Segments() {
		s = child(s, segment)
	}
	return s
}

// HasPlaceFor reports whether an object of a schema can have a field.
func HasPlaceFor(s *Schema, path fieldpath.Path) bool {
	for _, segment := range path.Segments() {
		inner := child(s, segment)
		if inner == nil {
			return isOpen(s)
		}
		s = inner
	}
	return true
}

func isMap(s *Schema) bool {
	return s != nil && s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil
}

// isOpen reports whether a value may have fields that its schema does not describe.
func isOpen(s *Schema) bool {
	return !isMap(s) && (ptr.Deref(s.XPreserveUnknownFields, false) || s.AdditionalProperties != nil && s.AdditionalProperties.Allows)
}

func has(s *Schema, names ...string) bool {
	return s != nil && !slices.ContainsFunc(names, func(name string) bool { _, ok := s.Properties[name]; return !ok })
}

func propertyNames(s *Schema) []string { return slices.Sorted(maps.Keys(s.Properties)) }

func minItems(s *Schema) int {
	if s == nil {
		return 0
	}
	return int(ptr.Deref(s.MinItems, 0))
}

// defaultOf is nil if the schema has no default.
func defaultOf(s *Schema) any {
	if s == nil || s.Default == nil {
		return nil
	}
	return decode(s.Default.Raw)
}

// switchOf names the flag that turns an object's other fields on, or is empty.
func switchOf(s *Schema) string {
	for _, name := range []string{"enabled", "enable"} {
		if has(s, name) && s.Properties[name].Type == "boolean" {
			return name
		}
	}
	return ""
}

// allows reports whether a value meets the constraints of its own schema. Those of its fields and items are not looked at.
func allows(s *Schema, value any) bool {
	if s == nil {
		return true
	}
	if list, ok := value.([]any); ok && hasDuplicates(list, s) {
		return false
	}
	own := Schema{
		Format: s.Format, Pattern: s.Pattern, MinLength: s.MinLength, MaxLength: s.MaxLength,
		Minimum: s.Minimum, Maximum: s.Maximum, ExclusiveMinimum: s.ExclusiveMinimum, ExclusiveMaximum: s.ExclusiveMaximum,
		MultipleOf: s.MultipleOf, MinItems: s.MinItems, MaxItems: s.MaxItems,
		MinProperties: s.MinProperties, MaxProperties: s.MaxProperties,
		OneOf: s.OneOf, AnyOf: s.AnyOf, AllOf: s.AllOf, Not: s.Not,
	}
	text := encode(own)
	if string(text) == "{}" {
		return true
	}
	var converted spec.Schema
	if err := json.Unmarshal(text, &converted); err != nil {
		return true // The apiserver has the last word.
	}
	if !s.XIntOrString && s.Type != "" {
		converted.Type = spec.StringOrArray{s.Type}
	}
	return validate.NewSchemaValidator(&converted, nil, "", strfmt.Default).Validate(withDefaults(value, s)).IsValid()
}

// withDefaults adds the fields that the apiserver adds to an object before it validates it.
func withDefaults(value any, s *Schema) any {
	object, isObject := value.(Content)
	if !isObject || s == nil {
		return value
	}
	defaulted := Content{}
	for name, field := range s.Properties {
		if field.Default != nil {
			defaulted[name] = defaultOf(&field)
		}
	}
	maps.Copy(defaulted, object)
	return defaulted
}

// hasDuplicates reports whether a list that is a set or a map has an item, or a key, twice.
func hasDuplicates(list []any, s *Schema) bool {
	if ptr.Deref(s.XListType, "atomic") == "atomic" {
		return false
	}
	var seen []any
	for _, identity := range list {
		if object, ok := withDefaults(identity, items(s)).(Content); ok && len(s.XListMapKeys) > 0 {
			keys := Content{}
			for _, key := range s.XListMapKeys {
				keys[key] = object[key]
			}
			identity = keys
		}
		if contains(seen, identity) {
			return true
		}
		seen = append(seen, identity)
	}
	return false
}
