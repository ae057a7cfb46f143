package inputs

import (
	"maps"
	"slices"
)

// maxRepairs bounds the repairs of one variant.
const maxRepairs = 48

// Repairs lists near relations of a variant that has been refused, the nearest first. They are for the two commonest rules
// that only a webhook or an expression states: of several fields just one may be set, and one field needs another beside it.
func (k *Kind) Repairs(v Variant) (all []Variant) {
	if get(v.To, v.Path) == nil {
		return nil
	}
	for i, alone := range append([]Content{v.To}, k.withoutOneRival(v.To, v.Path)...) {
		contents := k.withOneMore(alone, v.Path.parent())
		if i > 0 {
			contents = append([]Content{alone}, contents...)
		}
		for _, to := range contents {
			if repair := v; len(all) < maxRepairs && k.leavesIgnoredAlone(v.From, to) {
				repair.To = to
				all = append(all, repair)
			}
		}
	}
	return all
}

func (k *Kind) schemaAt(path Path) *Schema {
	s := k.schema
	for _, name := range path {
		s = child(s, name)
	}
	return s
}

// withoutOneRival takes out one optional field at a time from the objects above a path, from the innermost up to the spec.
func (k *Kind) withoutOneRival(object Content, path Path) (all []Content) {
	for i := len(path) - 1; i > 0; i-- {
		holder, _ := get(object, path[:i]).(Content)
		for _, name := range slices.Sorted(maps.Keys(holder)) {
			if s := k.schemaAt(path[:i]); name != path[i] && name != switchOf(s) && has(s, name) && !slices.Contains(s.Required, name) {
				all = append(all, k.set(object, path[:i].with(name), nil))
			}
		}
	}
	return all
}

// withOneMore sets one plain field at a time that the object at a path lacks.
func (k *Kind) withOneMore(object Content, at Path) (all []Content) {
	s := k.schemaAt(at)
	if s == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		field, path := child(s, name), at.with(name)
		if get(object, path) != nil || field.Type == "object" || field.Type == "array" {
			continue
		}
		values := scalars(field, path)
		for _, value := range values[:min(2, len(values))] {
			if value != false { //nolint:staticcheck // value is no bool.
				all = append(all, k.set(object, path, value))
			}
		}
	}
	return all
}
