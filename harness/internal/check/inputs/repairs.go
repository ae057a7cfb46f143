package inputs

import (
	"maps"
	"slices"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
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
		contents := k.withOneMore(alone, parent(v.Path))
		if i > 0 {
			contents = append([]Content{alone}, contents...)
		}
		for _, to := range contents {
			if repair := v; len(all) < maxRepairs && k.leavesIgnoredAlone(v.From, to) {
				repair.To = to
				if v.Alternative != nil {
					repair.Alternative = k.set(to, v.Path, get(v.Alternative, v.Path))
				}
				all = append(all, repair)
			}
		}
	}
	return all
}

// withoutOneRival takes out one optional field at a time from the objects above a path, from the innermost up to the spec.
func (k *Kind) withoutOneRival(object Content, path fieldpath.Path) (all []Content) {
	segments := path.Segments()
	for i := len(segments) - 1; i > 0; i-- {
		at := fieldpath.Join(segments[:i]...)
		s := schemaAt(k.schema, at)
		holder, _ := get(object, at).(Content)
		for _, name := range slices.Sorted(maps.Keys(holder)) {
			if name != segments[i].Name && name != switchOf(s) && has(s, name) && !slices.Contains(s.Required, name) {
				all = append(all, k.set(object, at.Key(name), nil))
			}
		}
	}
	return all
}

// withOneMore sets one plain field at a time that the object at a path lacks.
func (k *Kind) withOneMore(object Content, at fieldpath.Path) (all []Content) {
	s := schemaAt(k.schema, at)
	if s == nil {
		return nil
	}
	for _, name := range propertyNames(s) {
		field, path := property(s, name), at.Key(name)
		if get(object, path) != nil || field.Type == "object" || field.Type == "array" {
			continue
		}
		values, _ := scalars(field, path, nil)
		for _, value := range values[:min(2, len(values))] {
			if value != any(false) {
				all = append(all, k.set(object, path, value))
			}
		}
	}
	return all
}
