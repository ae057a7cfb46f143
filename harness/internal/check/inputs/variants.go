package inputs

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// Variant is a change of one thing.
type Variant struct {
	Path fieldpath.Path
	// From and To are whole objects, which differ at Path. They share memory with the sample and with other variants.
	From, To Content
	// Alternative is To with another ordinary value at Path. To's value may be the operator's built-in default, so a field is
	// without effect only if this changes nothing either. It is nil if To's value cannot be a default, or if there is no other.
	Alternative Content
	// Rank orders variants: those with a lower one are more likely to show a bug.
	Rank int
	// Meaningful says that To asks for something, with every switch above it on, so that it ought to have an effect.
	Meaningful bool
	// FromSample says that From is the sample, although perhaps with the items of a list in another order.
	FromSample bool
	// Unordered says that To has a map with several keys, which Go walks in a random order.
	Unordered bool
}

// Variants lists the changes to a sample.
// If covered is not nil, they are those of the fields that the sample sets and none of covered does.
func (k *Kind) Variants(sample Content, covered []Content) (all []Variant) {
	for _, f := range k.fields {
		if !f.tooDeep && (covered == nil || anySets([]Content{sample}, f.path) && !anySets(covered, f.path)) {
			all = append(all, k.vary(sample, f)...)
		}
	}
	return all
}

// The steps by which ranks rise. A field that is one level deeper comes after the first two tries of a shallower one.
const (
	perLevel = 2
	// farFetched is added where the change is seldom the one that matters.
	farFetched = 3
)

// mattersLater matches the fields that mostly take effect only when something else has happened.
var mattersLater = named(`(^|\.)ttl|expir|failure|retry|retries|shutdown|deletion|reclaim`)

func (k *Kind) rank(sample Content, path fieldpath.Path) int {
	switch {
	case path.Last() == switchOf(schemaAt(k.schema, parent(path))): // A switch opens a whole feature.
		return 0
	case get(sample, path) != nil: // A value that the sample gives is surely read.
		return perLevel * min(depth(path), 1)
	case get(sample, parent(path)) != nil: // A field whose object the sample has is one that users set too.
		return perLevel * min(depth(path), 2)
	}
	return perLevel * depth(path)
}

func (k *Kind) vary(sample Content, f field) (variants []Variant) {
	// A field of a list's items may mean something only in the item that has it.
	reordered, _ := bringForward(sample, f.path.Segments())
	sample = reordered.(Content)
	current, rank := get(sample, f.path), k.rank(sample, f.path)
	_, isHinted := k.hinted[f.path]
	add := func(v Variant) {
		isValid := isHinted || k.fits(v.To, v.Path) && (v.FromSample || k.fits(v.From, f.path))
		if isValid && !reflect.DeepEqual(v.To, v.From) && k.leavesIgnoredAlone(sample, v.From) && k.leavesIgnoredAlone(sample, v.To) {
			variants = append(variants, v)
		}
	}
	change := func(from Content, value any, rank int) Variant {
		return Variant{Path: f.path, From: sample, FromSample: true, To: k.set(from, f.path, value), Rank: rank}
	}
	if f.optional && current != nil {
		add(change(sample, nil, rank-perLevel))
	}
	on, switches := k.switchOn(sample, f.path)
	c := k.candidates(f, current)
	for i, value := range c.values {
		// A third value is hardly more far-fetched than a second.
		v := change(on, value, rank+min(i*farFetched, i+farFetched-1))
		entries, _ := value.(Content)
		v.Unordered = isMap(f.schema) && len(entries) > 1
		v.Meaningful = asksForSomething(f, current, value)
		if v.Meaningful && (isHinted || !isMadeUp(value)) {
			v.Alternative = k.alternative(on, f, value, slices.Concat(c.values, c.spare))
		}
		add(v)
	}
	if c.empty != nil && (f.schema.Type == "array" || isMap(f.schema)) {
		add(change(sample, c.empty, rank+farFetched))
	} else if c.empty != nil {
		add(change(sample, c.empty, rank))
	}
	if len(c.values) == 0 {
		return variants
	}
	// These two go from a state that is not the sample's.
	full := k.set(on, f.path, c.values[0])
	if fewer := lessOne(c.values[0], f.schema); fewer != nil {
		add(Variant{Path: f.path, From: full, To: k.set(full, f.path, fewer), Rank: rank + farFetched})
	}
	if last := len(switches) - 1; last >= 0 {
		add(Variant{Path: switches[last], From: full, To: k.set(full, switches[last], false), Rank: rank + 2*farFetched})
	}
	return variants
}

// asksForSomething reports whether a value ought to have an effect at once.
func asksForSomething(f field, current, value any) bool {
	isOff := value == any(false) && current == nil || value == any(int64(0))
	isLater := f.schema.Format == "date-time" || mattersLater.MatchString(f.path.String())
	isDefault := reflect.DeepEqual(defaultOf(f.schema), value) || len(f.schema.Enum) == 1
	return !isOff && !isLater && !isDefault
}

// madeUp matches the words that this package invents, and that no operator has as a default.
var madeUp = named(`\b(alpha|beta|gamma|example\.test)\b`)

func isMadeUp(value any) bool { return HasMadeUp(Show(value)) }

// HasMadeUp reports whether a text has one of the words that this package invents.
func HasMadeUp(text string) bool { return madeUp.MatchString(text) }

// MadeUpTexts lists the plain values that this package invents.
func MadeUpTexts() []string { return slices.Clone(words) }

// WithoutMadeUp takes those words out of a text.
func WithoutMadeUp(text string) string { return madeUp.ReplaceAllString(text, "") }

// alternative sets a field to another of its values than the given one and the present one. It is nil if there is none.
func (k *Kind) alternative(object Content, f field, value any, others []any) Content {
	for _, other := range others {
		if other == nil || isSame(other, value) || isSame(other, get(object, f.path)) {
			continue
		}
		if changed := k.set(object, f.path, other); k.fits(changed, f.path) && k.leavesIgnoredAlone(object, changed) {
			return changed
		}
	}
	return nil
}

// isSame also holds for two spellings of one quantity.
func isSame(a, b any) bool {
	first, notQuantity := resource.ParseQuantity(fmt.Sprint(a))
	second, otherNotQuantity := resource.ParseQuantity(fmt.Sprint(b))
	return reflect.DeepEqual(a, b) || notQuantity == nil && otherNotQuantity == nil && first.Equal(second)
}

func (k *Kind) set(object Content, path fieldpath.Path, value any) Content {
	return set(object, k.schema, "", path.Segments(), value).(Content)
}

// fits reports whether the schema allows each of the values on a path.
func (k *Kind) fits(object Content, path fieldpath.Path) bool {
	s, value := k.schema, any(object)
	for _, segment := range path.Segments() {
		s, value = child(s, segment), get(value, fieldpath.Join(segment))
		if value != nil && !allows(s, value) {
			return false
		}
	}
	return true
}

// switchOn turns on the switch of each object above a field, and returns their paths.
func (k *Kind) switchOn(object Content, path fieldpath.Path) (_ Content, switches []fieldpath.Path) {
	s, segments := k.schema, path.Segments()
	for i, segment := range segments {
		if flag := switchOf(s); flag != "" && flag != segment.Name {
			at := fieldpath.Join(segments[:i]...).Key(flag)
			object, switches = k.set(object, at, true), append(switches, at)
		}
		s = child(s, segment)
	}
	return object, switches
}

// lessOne takes the first item out of a list, or the first key out of a map. It is nil if that would leave nothing.
func lessOne(value any, s *Schema) any {
	if list, ok := value.([]any); ok && len(list) > 1 {
		return list[1:]
	}
	if all, ok := value.(Content); ok && isMap(s) && len(all) > 1 {
		fewer := maps.Clone(all)
		delete(fewer, slices.Min(slices.Collect(maps.Keys(all))))
		return fewer
	}
	return nil
}
