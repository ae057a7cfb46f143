package explore

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/project/samples"
	"github.com/reconform/reconform/reports"
)

// maxSamples bounds the samples of one kind that are used.
const maxSamples = 12

// kindsOf returns the kinds that the project defines or has samples of. It also checks what the subject file says of them.
func kindsOf(p *project.Project) (all []*kind, _ error) {
	var known []string
	for i, crd := range slices.Concat(p.CRDs, foreignKinds(p)) {
		k := newKind(crd, p)
		k.isForeign = i >= len(p.CRDs)
		if len(k.generators) > 0 {
			all, known = append(all, k), append(known, k.name())
		}
	}
	if all == nil {
		return nil, errors.New("the project's manifests define no kind, and it has no sample of another; " +
			"name the folder of its CRDs with --crd-dir, or an object that it works on with --sample")
	}
	hints := p.File.Hints
	for _, path := range slices.Concat(hints.Ignore, slices.Sorted(maps.Keys(hints.Values))) {
		if !slices.ContainsFunc(all, func(k *kind) bool { return k.hasField(path) }) {
			return nil, fmt.Errorf("%s: the hints name %s, which is no field of %s", p.FilePath, path, strings.Join(known, " or "))
		}
	}
	for _, rule := range p.Invariants() {
		if _, err := chooseKinds(all, []string{rule.Kind}); err != nil {
			return nil, fmt.Errorf("%s: the invariant %s: %w", rule.Place, rule.Name, err)
		}
	}
	connect(all)
	markDependants(all)
	return all, nil
}

// chooseKinds returns the kinds that are named, or all of them.
func chooseKinds(all []*kind, names []string) ([]*kind, error) {
	var known []string
	for _, k := range all {
		known = append(known, k.name())
	}
	for _, name := range names {
		if !slices.ContainsFunc(known, func(kind string) bool { return strings.EqualFold(kind, name) }) {
			return nil, fmt.Errorf("the project has no kind %q; it has %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(k *kind) bool {
		return names != nil && !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(k.name(), name) })
	}), nil
}

// foreignKinds makes up a definition for each kind that the project has samples of, and does not define.
// It has no schema, so the samples show the fields. Its resource and its scope are filled in from the cluster.
func foreignKinds(p *project.Project) (crds []*apiextensionsv1.CustomResourceDefinition) {
	seen := sets.New[schema.GroupKind]()
	for _, crd := range p.CRDs {
		seen.Insert(schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind})
	}
	for _, sample := range p.Samples {
		if id := sample.GroupVersionKind(); !seen.Has(id.GroupKind()) {
			seen.Insert(id.GroupKind())
			crds = append(crds, &apiextensionsv1.CustomResourceDefinition{Spec: apiextensionsv1.CustomResourceDefinitionSpec{
				Group: id.Group, Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: id.Kind},
				Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{Name: id.Version, Served: true}},
			}})
		}
	}
	return crds
}

func (k *kind) hasField(path string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(k.generators)), func(g *inputs.Kind) bool { return g.Names(path) })
}

func newKind(crd *apiextensionsv1.CustomResourceDefinition, p *project.Project) *kind {
	k := &kind{
		crd: crd, leastQuiet: p.File.Quiet, generators: map[string]*inputs.Kind{}, schemas: map[string]*structural.Structural{},
		behaviours: sets.New[string](), held: sets.New[string](), routine: sets.New[string](), fields: map[string]*reports.FieldCoverage{},
	}
	// The stored version comes first: it is the one that the operator works with, and mostly has every field.
	versions := slices.Clone(crd.Spec.Versions)
	slices.SortStableFunc(versions, func(a, b apiextensionsv1.CustomResourceDefinitionVersion) int {
		return strings.Compare(strconv.FormatBool(b.Storage), strconv.FormatBool(a.Storage))
	})
	var least []samples.Sample
	for _, v := range versions {
		if !v.Served {
			continue
		}
		own, smallest := k.addVersion(v, p)
		k.samples = append(k.samples, own...)
		if least == nil || own == nil {
			least = append(least, smallest)
		}
	}
	k.unusedSamples = max(0, len(k.samples)-maxSamples)
	k.given = len(k.samples) - k.unusedSamples
	k.samples = append(k.samples[:k.given], least...)
	return k
}

// addVersion returns the project's samples in a version, and the least object that its schema allows.
func (k *kind) addVersion(v apiextensionsv1.CustomResourceDefinitionVersion, p *project.Project) (own []samples.Sample, _ samples.Sample) {
	id := schema.GroupVersionKind{Group: k.crd.Spec.Group, Version: v.Name, Kind: k.name()}
	var contents []inputs.Content
	for _, s := range p.Samples {
		if s.GroupVersionKind() == id {
			own, contents = append(own, s), append(contents, s.Object.Object)
		}
	}
	properties := ptr.Deref(v.Schema, apiextensionsv1.CustomResourceValidation{}).OpenAPIV3Schema
	hints := inputs.Hints{Ignore: p.File.Hints.Ignore, Values: p.File.Hints.Values}
	k.generators[v.Name] = inputs.NewKind(k.name(), properties, hints, contents...)
	var internal apiextensions.JSONSchemaProps
	// The apiserver refuses a CRD whose schema cannot be converted, and says why.
	if properties != nil && apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(properties, &internal, nil) == nil {
		k.schemas[v.Name], _ = structural.NewStructural(&internal)
	}
	least := &unstructured.Unstructured{Object: k.generators[v.Name].Least()}
	least.SetGroupVersionKind(id)
	return own, samples.Sample{Object: manifest.Object{File: "the least object that the schema allows", Unstructured: least}}
}

// prune takes out of an object what its schema lacks, as the apiserver would, and returns the paths.
func (k *kind) prune(o *unstructured.Unstructured) []string {
	s := k.schemas[o.GroupVersionKind().Version]
	if s == nil {
		return nil
	}
	return pruning.PruneWithOptions(o.Object, s, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
}
