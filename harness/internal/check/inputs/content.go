// Package inputs generates the objects that `reconform check` gives an operator. It starts
// from a sample, changes one thing at a time as the CRD's schema allows, and touches no cluster.
package inputs

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
)

// Content is an object, or a part of one, as JSON has it.
type Content = map[string]any

// item stands in a Path for the first item of a list.
const item = "[]"

// Path leads to a field.
type Path []string

// String reads as "spec.ports[].name".
func (p Path) String() string { return strings.ReplaceAll(strings.Join(p, "."), "."+item, item) }

func (p Path) with(name string) Path { return append(slices.Clip(p), name) }

// name is that of the field, or of the list if the path leads to an item.
func (p Path) name() string {
	for _, name := range slices.Backward(p) {
		if name != item {
			return name
		}
	}
	return ""
}

// parent is the path of the object that has the field.
func (p Path) parent() Path {
	for len(p) > 0 && p[len(p)-1] == item {
		p = p[:len(p)-1]
	}
	return p[:max(0, len(p)-1)]
}

// depth counts the names below the top one, which is mostly "spec".
func (p Path) depth() int {
	return len(slices.DeleteFunc(slices.Clone(p), func(name string) bool { return name == item })) - 1
}

// get returns nil if the field is not set.
func get(value any, path Path) any {
	for _, name := range path {
		switch v := value.(type) {
		case Content:
			value = v[name]
		case []any:
			if name != item || len(v) == 0 {
				return nil
			}
			value = v[0]
		default:
			return nil
		}
	}
	return value
}

// bringForward reorders the lists on a path so that get finds the field, and reports whether any of their items has it.
func bringForward(value any, path Path) (_ any, found bool) {
	if len(path) == 0 {
		return value, value != nil
	}
	switch v := value.(type) {
	case Content:
		if inner, found := bringForward(v[path[0]], path[1:]); found {
			v = maps.Clone(v)
			v[path[0]] = inner
			return v, true
		}
	case []any:
		for i, element := range v {
			if inner, found := bringForward(element, path[1:]); found {
				return slices.Concat([]any{inner}, v[:i], v[i+1:]), true
			}
		}
	}
	return value, false
}

// set returns value with a field replaced, or removed if field is nil. It shares what it does not change.
// An object that has to be made on the way gets the fields that its schema requires.
func set(value any, s *Schema, at, path Path, field any) any {
	if len(path) == 0 {
		return field
	}
	name, here := path[0], at.with(path[0])
	if name == item {
		list, _ := value.([]any)
		if len(list) == 0 {
			list = []any{nil}
		}
		return append([]any{set(list[0], child(s, item), here, path[1:], field)}, list[1:]...)
	}
	object, exists := value.(Content)
	if object = maps.Clone(object); !exists {
		if object, exists = least(s, at).(Content); !exists {
			object = Content{}
		}
	}
	if object[name] = set(object[name], child(s, name), here, path[1:], field); object[name] == nil {
		delete(object, name)
	}
	return object
}

// merge lays over on top of under, object by object.
func merge(under, over any) any {
	lower, isObject := under.(Content)
	upper, isAlsoObject := over.(Content)
	if !isObject || !isAlsoObject {
		return over
	}
	merged := maps.Clone(lower)
	for name, value := range upper {
		merged[name] = merge(lower[name], value)
	}
	return merged
}

// Show writes a value on one line, as YAML's flow style would.
func Show(value any) string {
	var parts []string
	switch v := value.(type) {
	case Content:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, name+": "+Show(v[name]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []any:
		for _, element := range v {
			parts = append(parts, Show(element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case nil:
		return "null"
	case string:
		return strconv.Quote(v)
	}
	return fmt.Sprint(value)
}

// parse reads one of this package's own literals.
func parse(text string) (value any) {
	if err := utilyaml.Unmarshal([]byte(text), &value); err != nil {
		panic(err)
	}
	return value
}
