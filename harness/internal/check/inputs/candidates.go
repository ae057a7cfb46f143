package inputs

import (
	"reflect"
	"slices"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// candidates are the values for a field.
type candidates struct {
	// values each make a variant. The most ordinary is first.
	values []any
	// spare values serve only as alternatives.
	spare []any
	// empty is the field's empty value, if it has one worth trying.
	empty any
}

func (k *Kind) candidates(f field, current any) candidates {
	if given, ok := k.hinted[f.path]; ok {
		return candidates{values: given}
	}
	s, at := f.schema, f.path
	if isOpen(s) && current != nil && typeOf(current) != s.Type {
		s = describe(nil, current) // The samples disagree on the type.
	}
	switch known := shapeOf(s); {
	case known != nil && depth(at) > 0:
		return mergedWith(current, s, at, known.parsed(s, at)...)
	case s.Type == "array":
		list, _ := current.([]any)
		changed := extend(list, s, at)
		return candidates{values: []any{changed}, spare: []any{lessOne(changed, s)}, empty: []any{}}
	case isMap(s) && isAboutResources.MatchString(at.Last()) && !hasFields(s):
		values := []any{entries(s, at, 2)}
		for _, quantity := range quantities[1:] {
			if allows(property(s, "cpu"), quantity) {
				values = append(values, Content{"cpu": quantity})
			}
		}
		return mergedWith(current, s, at, values...)
	case isMap(s):
		return mergedWith(current, s, at, entries(s, at, len(words)))
	case s.Type == "object" && depth(at) == 0: // The least spec is a sample of its own.
		return candidates{}
	case s.Type == "object":
		return candidates{empty: least(s, at)}
	}
	inEffect := current
	if current == nil {
		inEffect = defaultOf(s)
	}
	all, tried := scalars(s, at, inEffect)
	isNew := func(value any) bool { return !reflect.DeepEqual(value, inEffect) }
	var c candidates
	for _, value := range all {
		if isNew(value) && len(c.values) < tried {
			c.values = append(c.values, value)
		} else {
			c.spare = append(c.spare, value)
		}
	}
	return c
}

// mergedWith lays each value over a field's present one. It adds the present one with more, and with less, of each resource.
func mergedWith(current any, s *Schema, at fieldpath.Path, values ...any) candidates {
	c := candidates{empty: required(s, at)}
	for _, value := range values {
		c.values = append(c.values, merge(current, value))
	}
	for direction := range 2 {
		if scaled := scaleResources(current, at, direction); !reflect.DeepEqual(scaled, current) {
			c.values = append(c.values, scaled)
		}
	}
	return c
}

// scaleResources replaces each quantity in a map of resources with the nth of its neighbours.
func scaleResources(value any, at fieldpath.Path, n int) any {
	object, isObject := value.(Content)
	if !isObject {
		if near := nearQuantities(value); len(near) > n && isAboutResources.MatchString(parent(at).Last()) {
			return near[n]
		}
		return value
	}
	scaled := Content{}
	for name, inner := range object {
		scaled[name] = scaleResources(inner, at.Key(name), n)
	}
	return scaled
}

// extend adds two items to a list. If it has no room, a new item takes the place of its last.
func extend(list []any, s *Schema, at fieldpath.Path) []any {
	longer := lengthen(list, s, at, max(len(list)+2, minItems(s)))
	if s.MaxItems == nil || len(longer) <= int(*s.MaxItems) {
		return longer
	}
	if room := int(*s.MaxItems); len(list) >= room && room > 0 {
		return slices.Concat(list[:room-1], longer[len(longer)-1:])
	}
	return longer[:*s.MaxItems]
}
