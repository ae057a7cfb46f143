package inputs

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// This file has the variants that no schema suggests.

// OwnKeys are keys that the operator itself gives its children.
type OwnKeys struct {
	// Labels are those by which it selects Pods, and Variables those of their containers.
	Labels, Variables []string
}

var (
	labelsPath      = fieldpath.Of("metadata", "labels")
	annotationsPath = fieldpath.Of("metadata", "annotations")
)

// MetadataVariants changes a sample's own labels and annotations.
func MetadataVariants(sample Content, own OwnKeys) (all []Variant) {
	add := func(path fieldpath.Path, value any, rank int) {
		metadata, _ := sample["metadata"].(Content)
		metadata, to := merge(Content{}, Content(metadata)).(Content), maps.Clone(sample)
		metadata[path.Last()], to["metadata"] = value, metadata
		if value == nil {
			delete(metadata, path.Last())
		}
		if !reflect.DeepEqual(get(sample, path), value) {
			all = append(all, Variant{Path: path, From: sample, FromSample: true, To: to, Rank: rank})
		}
	}
	for i, path := range []fieldpath.Path{labelsPath, annotationsPath} {
		current, _ := get(sample, path).(Content)
		add(path, nil, i)
		add(path, merge(get(sample, path), keyed(words[:1])), i)
		if path == labelsPath && own.Labels != nil {
			add(path, merge(get(sample, path), keyed(own.Labels)), farFetched)
		}
		// An annotation is a setting like any other, and the only one that Kubernetes' own kinds have for a controller.
		for _, key := range slices.Sorted(maps.Keys(current)) {
			if value, _ := current[key].(string); path == annotationsPath {
				others := maps.Clone(current)
				delete(others, key)
				if len(others) > 0 {
					add(path, others, perLevel)
				}
				add(path, merge(current, Content{key: otherText(key, value)}), perLevel)
			}
		}
	}
	return all
}

func keyed(keys []string) Content {
	object := Content{}
	for _, key := range keys {
		object[key] = words[0]
	}
	return object
}

// otherText is another value of the same form.
func otherText(key, value string) any {
	if opposite, isFlag := map[string]string{"true": "false", "false": "true"}[value]; isFlag {
		return opposite
	}
	values, _ := stringsFor(&Schema{Type: "string"}, fieldpath.Of(key), value)
	if i := slices.IndexFunc(values, func(other any) bool { return other != value }); i >= 0 {
		return values[i]
	}
	return words[0]
}

// Clashes gives the fields for labels and for variables a key that the operator uses itself.
func (k *Kind) Clashes(sample Content, own OwnKeys) (all []Variant) {
	for _, f := range k.fields {
		var value any
		switch current := get(sample, f.path); {
		case f.tooDeep:
		case isMap(f.schema) && strings.HasSuffix(strings.ToLower(f.path.Last()), "labels") && own.Labels != nil:
			value = merge(current, keyed(own.Labels))
		case has(items(f.schema), "name", "value", "valueFrom") && own.Variables != nil:
			list, _ := current.([]any)
			value = append(slices.Clip(list), Content{"name": own.Variables[0], "value": words[0]})
		}
		if _, isHinted := k.hinted[f.path]; value != nil && !isHinted {
			on, _ := k.switchOn(sample, f.path)
			all = append(all, Variant{Path: f.path, From: sample, FromSample: true, To: k.set(on, f.path, value), Rank: k.rank(sample, f.path) + 1})
		}
	}
	return all
}

// Awkward has what a text must be quoted for in most formats.
const Awkward = "alpha: \"beta\" #\ngamma"

// Plain is the text that a field gets where nothing is known of its form.
const Plain = "alpha"

// Awkwardly returns a variant with Awkward in the place of its plain word, if it has one and the schema allows that.
func (k *Kind) Awkwardly(v Variant) (_ Content, ok bool) {
	var value any
	switch current := get(v.To, v.Path).(type) {
	case string:
		if current == Plain {
			value = Awkward
		}
	case Content:
		if current[Plain] == Plain && allows(property(schemaAt(k.schema, v.Path), Plain), Awkward) {
			value = merge(current, Content{Plain: Awkward})
		}
	}
	if value == nil || v.Path.Under("metadata") {
		return nil, false
	}
	changed := k.set(v.To, v.Path, value)
	return changed, k.fits(changed, v.Path)
}

// Beside returns an object that has the change of a variant too.
func (k *Kind) Beside(object Content, v Variant) Content {
	on, _ := k.switchOn(object, v.Path)
	return k.set(on, v.Path, get(v.To, v.Path))
}

// Choices lists the variants that pick another value of an enum at the top of the spec, such as a format or a mode.
func (k *Kind) Choices(sample Content) (all []Variant) {
	for _, f := range k.fields {
		if depth(f.path) == 1 && len(f.schema.Enum) > 1 {
			all = append(all, slices.DeleteFunc(k.vary(sample, f), func(v Variant) bool { return !v.Meaningful })...)
		}
	}
	return all
}

// Settings lists one variant that asks for something for each field at the top of the spec.
func (k *Kind) Settings(sample Content) (all []Variant) {
	for _, f := range k.fields {
		if depth(f.path) != 1 || f.tooDeep {
			continue
		}
		variants := k.vary(sample, f)
		if i := slices.IndexFunc(variants, func(v Variant) bool { return v.Meaningful }); i >= 0 {
			all = append(all, variants[i])
		}
	}
	return all
}

// IsSwitch reports whether a variant turns a flag on.
func (v Variant) IsSwitch() bool { return get(v.To, v.Path) == any(true) }
