package inputs

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Hints are what a project's subject file says of its fields. A path is as in "spec.tls.secretName", and may begin with a kind and a dot.
type Hints struct {
	// Ignore lists fields to leave as the samples have them, with all below them.
	Ignore []string `yaml:"ignore"`
	// Values gives the values to try in a field, in place of generated ones.
	Values map[string][]any `yaml:"values"`
}

// Variant is a change of one thing.
type Variant struct {
	Path Path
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

// Kind generates the inputs of one version of a kind.
type Kind struct {
	name   string
	schema *Schema
	fields []field
	hints  Hints
}

// NewKind reads a schema, which may be nil. Where it leaves a value open, the samples of its version show what goes there.
func NewKind(name string, s *Schema, hints Hints, samples ...Content) *Kind {
	for _, sample := range samples {
		s = describe(s, sample)
	}
	k := &Kind{name: name, schema: s, hints: hints}
	k.fields = slices.DeleteFunc(fields(s), func(f field) bool {
		return slices.ContainsFunc(hints.Ignore, func(ignored string) bool {
			rest, ok := strings.CutPrefix(f.path.String(), strings.TrimPrefix(ignored, name+"."))
			return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
		})
	})
	return k
}

// Paths lists the fields that variants may change.
func (k *Kind) Paths() (paths []string) {
	for _, f := range k.fields {
		paths = append(paths, f.path.String())
	}
	return paths
}

// Unreachable returns the fields of Paths for which no variant can be made, each with the reason.
func (k *Kind) Unreachable() map[string]string {
	reasons := map[string]string{}
	for _, f := range k.fields {
		values, empty := k.candidates(f, nil)
		if len(values) == 0 && empty == nil && f.path.depth() > 0 {
			reasons[f.path.String()] = "no valid value is known"
		}
	}
	return reasons
}

// Names reports whether a path of the hints leads to a field of this kind.
func (k *Kind) Names(path string) bool {
	return k.schemaAt(k.parsePath(path)) != nil
}

func (k *Kind) parsePath(path string) Path {
	return strings.Split(strings.ReplaceAll(strings.TrimPrefix(path, k.name+"."), item, "."+item), ".")
}

// leavesIgnoredAlone is false for a change to an object above a field that the hints say to ignore, if that takes the field with it.
func (k *Kind) leavesIgnoredAlone(from, to Content) bool {
	return !slices.ContainsFunc(k.hints.Ignore, func(path string) bool {
		return !reflect.DeepEqual(get(from, k.parsePath(path)), get(to, k.parsePath(path)))
	})
}

// Least is the smallest object that the schema allows, without its type and metadata.
func (k *Kind) Least() Content {
	object, _ := least(k.schema, nil).(Content)
	if spec := child(k.schema, "spec"); spec != nil {
		object["spec"] = least(spec, Path{"spec"})
	}
	return object
}

// Variants lists the changes to a sample. If covered is not nil, they are those of the fields that the sample sets and none of covered does.
func (k *Kind) Variants(sample Content, covered []Content) (all []Variant) {
	for _, f := range k.fields {
		// A field of a list's items may mean something only in the item that has it.
		reordered, isSet := bringForward(sample, f.path)
		if covered != nil && (!isSet || slices.ContainsFunc(covered, func(other Content) bool { _, isSet := bringForward(other, f.path); return isSet })) {
			continue
		}
		all = append(all, k.vary(reordered.(Content), f, get(reordered, f.path))...)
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

func (k *Kind) vary(sample Content, f field, current any) (variants []Variant) {
	// A field that the sample has, or whose object it has, is one that users set too.
	rank := perLevel * f.path.depth()
	if get(sample, f.path.parent()) != nil {
		rank = min(rank, perLevel*2)
	}
	// A switch opens a whole feature, and a value that the sample gives is surely read.
	if f.path.name() == switchOf(k.schemaAt(f.path.parent())) {
		rank = 0
	} else if current != nil {
		rank = min(rank, perLevel)
	}
	on, switches := k.switchOn(sample, f.path)
	add := func(from Content, value any, v Variant) {
		v.Path, v.From, v.FromSample, v.To, v.Rank = f.path, sample, true, k.set(from, f.path, value), rank+v.Rank
		if !reflect.DeepEqual(v.To, sample) && k.leavesIgnoredAlone(sample, v.To) {
			variants = append(variants, v)
		}
	}
	if f.optional && current != nil {
		add(sample, nil, Variant{Rank: -perLevel})
	}
	values, empty := k.candidates(f, current)
	for i, value := range values {
		entries, _ := value.(Content)
		var alternative Content
		if len(values) > 1 {
			alternative = k.set(on, f.path, values[(i+1)%len(values)])
		}
		isOff := value == false && current == nil || value == int64(0) //nolint:staticcheck // value is no bool.
		isLater := f.schema.Format == "date-time" || mattersLater.MatchString(f.path.String())
		add(on, value, Variant{Alternative: alternative, Rank: i * farFetched, Meaningful: !isOff && !isLater && !isDefault(f.schema, value), Unordered: isMap(f.schema) && len(entries) > 1})
	}
	if empty != nil {
		add(sample, empty, Variant{Rank: map[bool]int{true: farFetched}[f.schema.Type == "array" || isMap(f.schema)]})
	}
	if len(values) == 0 {
		return variants
	}
	// These two go from a state that is not the sample's.
	full := k.set(on, f.path, values[0])
	if fewer := lessOne(values[0], f.schema); fewer != nil {
		variants = append(variants, Variant{Path: f.path, From: full, To: k.set(full, f.path, fewer), Rank: rank + farFetched})
	}
	if last := len(switches) - 1; last >= 0 {
		variants = append(variants, Variant{Path: switches[last], From: full, To: k.set(full, switches[last], false), Rank: rank + 2*farFetched})
	}
	return variants
}

func (k *Kind) set(object Content, path Path, value any) Content {
	return set(object, k.schema, nil, path, value).(Content)
}

// switchOn turns on the switch of each object above a field, and returns their paths.
func (k *Kind) switchOn(object Content, path Path) (_ Content, switches []Path) {
	s := k.schema
	for i, name := range path {
		if flag := switchOf(s); flag != "" && flag != name {
			switches = append(switches, path[:i].with(flag))
			object = k.set(object, path[:i].with(flag), true)
		}
		s = child(s, name)
	}
	return object, switches
}

// candidates returns the values to try, the most ordinary first, and the field's empty value if it has one worth trying.
func (k *Kind) candidates(f field, current any) (values []any, empty any) {
	for _, key := range []string{k.name + "." + f.path.String(), f.path.String()} {
		if given, ok := k.hints.Values[key]; ok {
			encoded, _ := json.Marshal(given) // What was read from YAML with string keys encodes.
			values, _ = parse(string(encoded)).([]any)
			return values, nil
		}
	}
	s, at := f.schema, f.path
	switch known := shapeOf(s); {
	case known != nil && at.depth() > 0:
		for _, value := range known.parsed(s, at) {
			values = append(values, merge(current, value))
		}
		return values, Content{}
	case s.Type == "array":
		list, _ := current.([]any)
		list = slices.Clone(list)
		for n := range 2 {
			if element := example(child(s, item), at.with(item), n); element != nil && !slices.ContainsFunc(list, func(e any) bool { return reflect.DeepEqual(e, element) }) {
				list = append(list, element)
			}
		}
		return []any{list}, []any{}
	case isMap(s) && isAboutResources.MatchString(at.name()):
		values = []any{merge(current, entries(s, at, 2))}
		for _, quantity := range quantities[1:] {
			values = append(values, merge(current, Content{"cpu": quantity}))
		}
		return values, Content{}
	case isMap(s):
		return []any{merge(current, entries(s, at, len(words)))}, Content{}
	case s.Type == "object" && at.depth() == 0: // The least spec is a sample of its own.
		return nil, nil
	case s.Type == "object":
		return nil, least(s, at)
	}
	values = slices.DeleteFunc(scalars(s, at), func(value any) bool { return value == current || current == nil && isDefault(s, value) })
	if s.Type == "string" && len(s.Enum) == 0 && !slices.Equal(textsFor(s, at), quantities) {
		values = values[:min(1, len(values))] // One text is like another.
	}
	return values, nil
}

func isDefault(s *Schema, value any) bool {
	return s.Default != nil && reflect.DeepEqual(parse(string(s.Default.Raw)), value)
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
