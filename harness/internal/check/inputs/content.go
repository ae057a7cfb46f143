// Package inputs generates the objects that `reconform check` gives an operator. It starts
// from a sample, changes one thing at a time as the CRD's schema allows, and touches no cluster.
package inputs

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// Content is an object, or a part of one, as JSON has it.
type Content = map[string]any

// anItem stands in a path for the first item of a list.
var anItem = fieldpath.Segment{IsItem: true}

// parent is the path of the object that has a field.
func parent(path fieldpath.Path) fieldpath.Path {
	segments := path.Segments()
	for i, segment := range slices.Backward(segments) {
		if !segment.IsItem {
			return fieldpath.Join(segments[:i]...)
		}
	}
	return ""
}

// depth counts the keys below the top one, which is mostly "spec".
func depth(path fieldpath.Path) int { return len(path.Keys()) - 1 }

// get returns nil if the field is not set.
func get(value any, path fieldpath.Path) any {
	for _, segment := range path.Segments() {
		object, _ := value.(Content)
		list, _ := value.([]any)
		switch {
		case !segment.IsItem:
			value = object[segment.Name]
		case len(list) > 0:
			value = list[0]
		default:
			return nil
		}
	}
	return value
}

// bringForward reorders the lists on a path so that get finds the field, and reports whether any of their items has it.
func bringForward(value any, path []fieldpath.Segment) (_ any, found bool) {
	if len(path) == 0 {
		return value, value != nil
	}
	switch v := value.(type) {
	case Content:
		if inner, found := bringForward(v[path[0].Name], path[1:]); found {
			v = maps.Clone(v)
			v[path[0].Name] = inner
			return v, true
		}
	case []any:
		for i, element := range v {
			if inner, found := bringForward(element, path[1:]); found && path[0].IsItem {
				return slices.Concat([]any{inner}, v[:i], v[i+1:]), true
			}
		}
	}
	return value, false
}

// anySets reports whether any of the objects has a field, in any item of the lists on its path.
func anySets(objects []Content, path fieldpath.Path) bool {
	segments := path.Segments()
	return slices.ContainsFunc(objects, func(object Content) bool {
		_, found := bringForward(object, segments)
		return found
	})
}

// set returns value with a field replaced, or removed if field is nil. It shares what it does not change.
// The objects and lists on the way get whatever else their schemas then require.
func set(value any, s *Schema, at fieldpath.Path, path []fieldpath.Segment, field any) any {
	if len(path) == 0 {
		return field
	}
	if path[0].IsItem {
		list, _ := value.([]any)
		first := set(get(list, "[]"), items(s), at.Item(""), path[1:], field)
		return lengthen(append([]any{first}, list[min(1, len(list)):]...), s, at, minItems(s))
	}
	name := path[0].Name
	existing, exists := value.(Content)
	if !exists {
		existing, _ = least(s, at).(Content)
	}
	object := Content{}
	maps.Copy(object, existing)
	object[name] = set(object[name], property(s, name), at.Key(name), path[1:], field)
	if object[name] == nil {
		delete(object, name)
		return object
	}
	return conform(object, s, at, name)
}

func contains(values []any, value any) bool {
	return slices.ContainsFunc(values, func(other any) bool { return reflect.DeepEqual(other, value) })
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

// encode writes as JSON what has been read from JSON or YAML, and so cannot fail.
func encode(value any) []byte {
	text, _ := json.Marshal(value)
	return text
}

// decode reads JSON that has been read before. Whole numbers become int64, as in a sample.
func decode(text []byte) (value any) {
	_ = utiljson.Unmarshal(text, &value)
	return value
}

// parse reads one of this package's own literals.
func parse(text string) (value any) {
	if err := utilyaml.Unmarshal([]byte(text), &value); err != nil {
		panic(err)
	}
	return value
}
