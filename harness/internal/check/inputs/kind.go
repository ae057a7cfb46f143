package inputs

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// Hints are what a project's subject file says of its fields. A path is as in "spec.tls.secretName", and may begin with a kind and a dot.
type Hints struct {
	// Ignore lists fields to leave as the samples have them, with all below them.
	Ignore []string
	// Values gives the values to try in a field, in place of generated ones.
	Values map[string][]any
}

// Kind generates the inputs of one version of a kind.
type Kind struct {
	name    string
	schema  *Schema
	samples []Content
	fields  []field
	// ignored and hinted are the hints, by paths without the kind's name.
	ignored []fieldpath.Path
	hinted  map[fieldpath.Path][]any
}

// field is a place in a kind's schema.
type field struct {
	path   fieldpath.Path
	schema *Schema
	// optional is false for a list's item, and for a field that its object requires.
	optional bool
	// tooDeep says that the field is only listed, and stands for those below it too.
	tooDeep bool
}

// maxDepth keeps the walk out of what no user would set by hand. A sample or a hint leads it further.
const maxDepth = 7

// NewKind reads a schema, which may be nil. Where it leaves a value open, the samples of its version show what goes there.
func NewKind(name string, s *Schema, hints Hints, samples ...Content) *Kind {
	k := &Kind{name: name, schema: s, samples: samples, hinted: map[fieldpath.Path][]any{}}
	for _, sample := range samples {
		k.schema = describe(k.schema, sample)
	}
	for _, text := range hints.Ignore {
		k.ignored = append(k.ignored, k.parsePath(text))
	}
	for _, text := range slices.Sorted(maps.Keys(hints.Values)) {
		path := k.parsePath(text)
		if _, isHinted := k.hinted[path]; !isHinted || strings.HasPrefix(text, name+".") {
			k.hinted[path], _ = decode(encode(hints.Values[text])).([]any)
		}
	}
	hinted := slices.Sorted(maps.Keys(k.hinted))
	for _, path := range hinted {
		k.describeHint(path)
	}
	k.walk("", k.schema, false)
	for _, path := range hinted {
		k.addHinted(path)
	}
	k.fields = slices.DeleteFunc(k.fields, func(f field) bool { return f.path.Under(k.ignored...) })
	return k
}

func (k *Kind) parsePath(text string) fieldpath.Path {
	return fieldpath.Join(fieldpath.Path(strings.TrimPrefix(text, k.name+".")).Segments()...)
}

// describeHint lets a hint's values describe an open field of the spec that no sample has.
func (k *Kind) describeHint(path fieldpath.Path) {
	if schemaAt(k.schema, path) == nil && path.Under("spec") && len(k.hinted[path]) > 0 {
		k.schema = describe(k.schema, set(nil, nil, "", path.Segments(), k.hinted[path][0]))
	}
}

// addHinted adds a field that has values in the hints, if the walk has passed it over.
func (k *Kind) addHinted(path fieldpath.Path) {
	if !k.isSettable(path) {
		return
	}
	if i := slices.IndexFunc(k.fields, func(f field) bool { return f.path == path }); i >= 0 {
		k.fields[i].tooDeep = false
		return
	}
	k.fields = append(k.fields, field{path: path, schema: schemaAt(k.schema, path)})
}

// isSettable reports whether a path leads to a field that is a user's to set.
func (k *Kind) isSettable(path fieldpath.Path) bool {
	return path != "" && schemaAt(k.schema, path) != nil && !path.Under("apiVersion", "kind", "metadata", "status")
}

// walk lists the fields below a path, in the order of their names. It does not enter Kubernetes' own types.
// If onlySampled is true, it lists only those that a sample sets.
func (k *Kind) walk(at fieldpath.Path, s *Schema, onlySampled bool) {
	if s == nil || depth(at) > 0 && shapeOf(s) != nil {
		return
	}
	if s.Type == "array" {
		k.walk(at.Item(""), items(s), onlySampled)
		return
	}
	names := propertyNames(s)
	if isMap(s) && !hasFields(s.AdditionalProperties.Schema) && !isOpen(s.AdditionalProperties.Schema) {
		return
	}
	if isMap(s) && len(names) == 0 {
		names = words[:1]
	}
	for i, name := range names {
		path := at.Key(name)
		// One entry of a map stands for all, so the others are varied only in what the samples give them.
		sampledOnly := onlySampled || isMap(s) && i > 0
		if isBookkeeping(at, s, name) || sampledOnly && !anySets(k.samples, path) {
			continue
		}
		f := field{path: path, schema: property(s, name), optional: !slices.Contains(s.Required, name)}
		f.tooDeep = depth(path) > maxDepth && !anySets(k.samples, path)
		k.fields = append(k.fields, f)
		if !f.tooDeep {
			k.walk(path, f.schema, sampledOnly)
		}
	}
}

// hasFields reports whether a value is an object, or a list or map of objects.
func hasFields(s *Schema) bool {
	switch {
	case s == nil:
		return false
	case isMap(s):
		return hasFields(s.AdditionalProperties.Schema)
	}
	return s.Type == "object" || hasFields(items(s))
}

// isBookkeeping reports whether a field is the type or the status of an object, which may be an embedded one, or the top metadata.
// So is the part of a template's metadata that only the apiserver writes.
func isBookkeeping(at fieldpath.Path, s *Schema, name string) bool {
	isResource := at == "" || s.XEmbeddedResource
	switch name {
	case "status":
		return isResource || has(s, "spec")
	case "apiVersion", "kind":
		return isResource || has(s, "metadata")
	case "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "generation", "managedFields",
		"resourceVersion", "selfLink", "uid":
		return at.Last() == "metadata"
	}
	return name == "metadata" && at == ""
}

// Paths lists the fields that variants may change, with those that Unreachable explains.
func (k *Kind) Paths() (paths []string) {
	for _, f := range k.fields {
		paths = append(paths, f.path.String())
	}
	return paths
}

// Unreachable returns the fields of Paths for which no variant with a value can be made, each with the reason.
func (k *Kind) Unreachable() map[string]string {
	reasons := map[string]string{}
	starts := append(slices.Clip(k.samples), k.Least())
	for _, f := range k.fields {
		_, isHinted := k.hinted[f.path]
		switch {
		case f.tooDeep:
			reasons[f.path.String()] = fmt.Sprintf("it is more than %d levels deep, and no sample or hint sets it", maxDepth)
		case !isHinted && isOpen(f.schema) && f.schema.Type == "object" && len(f.schema.Properties) == 0:
			reasons[f.path.String()] = "its schema is open, and no sample or hint shows what goes in it"
		case slices.ContainsFunc(starts, func(sample Content) bool { return len(k.vary(sample, f)) > 0 }):
		case isHinted:
			reasons[f.path.String()] = "the hints give it no other value"
		case slices.ContainsFunc(k.ignored, func(ignored fieldpath.Path) bool { return ignored.Under(f.path) }):
			reasons[f.path.String()] = "each change to it would reach a field that the hints ignore"
		case len(f.schema.Properties) > 0:
			reasons[f.path.String()] = "it can change only in its fields"
		default:
			reasons[f.path.String()] = "no other value is known that its schema allows"
		}
	}
	return reasons
}

// Names reports whether a path of the hints leads to a field of this kind to which the hint can apply.
func (k *Kind) Names(text string) bool {
	path := k.parsePath(text)
	_, hasValues := k.hinted[path]
	isOverruled := hasValues && path.Under(k.ignored...)
	return k.isSettable(path) && !isOverruled
}

// leavesIgnoredAlone is false for a change to an object above a field that the hints say to ignore, if that takes the field with it.
func (k *Kind) leavesIgnoredAlone(from, to Content) bool {
	return !slices.ContainsFunc(k.ignored, func(path fieldpath.Path) bool { return !reflect.DeepEqual(get(from, path), get(to, path)) })
}

// Least is the smallest object that the schema allows, without its type and metadata.
func (k *Kind) Least() Content {
	object, _ := least(k.schema, "").(Content)
	if spec := property(k.schema, "spec"); spec != nil {
		object["spec"] = least(spec, "spec")
	}
	return object
}
