package inputs

import (
	"maps"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// least is the smallest value that a schema allows.
func least(s *Schema, at fieldpath.Path) any {
	switch {
	case s == nil:
		return nil
	case s.Type != "object":
		return example(s, at, 0)
	}
	return conform(required(s, at), s, at, "")
}

// required has the fields that an object cannot do without.
func required(s *Schema, at fieldpath.Path) Content {
	object := Content{}
	for _, name := range s.Required {
		if field := property(s, name); field != nil && field.Default == nil {
			object[name] = least(field, at.Key(name))
		}
	}
	return object
}

// example is the nth ordinary value for a schema, or nil if none is known. An object gets its required fields, or else a first one.
func example(s *Schema, at fieldpath.Path, n int) any {
	switch known := shapeOf(s); {
	case known != nil && len(known.values) == 0:
		return Content{}
	case known != nil:
		return known.parsed(s, at)[min(n, len(known.values)-1)]
	case s == nil || s.Type != "object" && s.Type != "array":
		return nthScalar(s, at, n)
	case s.Type == "array":
		first := slices.DeleteFunc([]any{example(items(s), at.Item(""), n)}, func(v any) bool { return v == nil })
		return lengthen(first, s, at, minItems(s))
	case isMap(s):
		return entries(s, at, 1)
	}
	object, names := Content{}, s.Required
	if len(names) == 0 && has(s, "name") {
		names = []string{"name"}
	} else if len(names) == 0 {
		names = propertyNames(s)[:min(1, len(s.Properties))]
	}
	for _, name := range names {
		if value := example(property(s, name), at.Key(name), n); value != nil {
			object[name] = value
		}
	}
	return conform(object, s, at, "")
}

// maxFilled bounds the items and keys that are made up for one list or map.
const maxFilled = 256

// lengthen adds new items to a list until it has n, or no more are known. Items are repeated only to reach the schema's minimum.
func lengthen(list []any, s *Schema, at fieldpath.Path, n int) []any {
	if s == nil {
		return list
	}
	list = append([]any{}, list...)
	for i := 0; len(list) < n && i < min(2*n, maxFilled); i++ {
		element := example(items(s), at.Item(""), i)
		longer := append(slices.Clip(list), element)
		if element != nil && !hasDuplicates(longer, s) && (len(list) < minItems(s) || !contains(list, element)) {
			list = longer
		}
	}
	return list
}

// entries fills a map with n keys, or with as many as its schema asks for or has room for.
func entries(s *Schema, at fieldpath.Path, n int) Content {
	n = min(max(n, int(ptr.Deref(s.MinProperties, 0))), int(ptr.Deref(s.MaxProperties, maxFilled)))
	filled := Content{}
	for i := range n {
		key := nthWord(i)
		if isAboutResources.MatchString(at.Last()) && i < len(resourceNames) {
			key = resourceNames[i]
		}
		if value := example(property(s, key), at.Key(key), i%2); value != nil {
			filled[key] = value
		}
	}
	return filled
}

var resourceNames = []string{"cpu", "memory", "ephemeral-storage"}

// conform makes an object meet what its schema asks of its fields together, if it can. The field that keep names stays as it is.
func conform(object Content, s *Schema, at fieldpath.Path, keep string) Content {
	if s == nil || s.Type != "object" {
		return object
	}
	if s.XEmbeddedResource {
		object = merge(Content{"apiVersion": "v1", "kind": "ConfigMap"}, object).(Content)
	}
	if allows(s, object) {
		return object
	}
	for _, all := range s.AllOf {
		object = withBranch(object, s, at, keep, all, nil)
	}
	choices := []Content{object}
	for _, branch := range s.AnyOf {
		choices = append(choices, withBranch(object, s, at, keep, branch, nil))
	}
	for _, branch := range s.OneOf {
		choices = append(choices, withBranch(object, s, at, keep, branch, s.OneOf))
	}
	for _, choice := range choices {
		if sized := resize(choice, s, at, keep); allows(s, sized) {
			return sized
		}
	}
	return object
}

// withBranch gives an object what one branch of a oneOf, anyOf or allOf asks for, and takes out what only its rivals require.
func withBranch(object Content, s *Schema, at fieldpath.Path, keep string, branch Schema, rivals []Schema) Content {
	object = maps.Clone(object)
	for _, rival := range rivals {
		for _, name := range rival.Required {
			if name != keep && !slices.Contains(branch.Required, name) && !slices.Contains(s.Required, name) {
				delete(object, name)
			}
		}
	}
	for _, name := range branch.Required {
		if object[name] == nil {
			object[name] = least(property(s, name), at.Key(name))
		}
	}
	for name, narrowed := range branch.Properties {
		if name != keep && object[name] != nil && len(narrowed.Enum) > 0 {
			object[name] = decode(narrowed.Enum[0].Raw)
		}
	}
	return object
}

// resize adds or removes optional fields until their number is within the schema's bounds.
func resize(object Content, s *Schema, at fieldpath.Path, keep string) Content {
	object = maps.Clone(object)
	fewest := int(ptr.Deref(s.MinProperties, 0))
	spare := Content{}
	if isMap(s) || isOpen(s) {
		spare = entries(s, at, fewest)
	}
	for _, name := range slices.Concat(propertyNames(s), slices.Sorted(maps.Keys(spare))) {
		if len(object) < fewest && object[name] == nil {
			object[name] = example(property(s, name), at.Key(name), 0)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if s.MaxProperties != nil && len(object) > int(*s.MaxProperties) && name != keep && !slices.Contains(s.Required, name) {
			delete(object, name)
		}
	}
	return object
}
