package placement

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/project/samples"
)

const generatedAnnotation = v1alpha1.Group + "/generated"

// IsGenerated reports whether a companion was made up for a field that names it, and so may be one that the operator means to create.
// The other companions, which are the objects of the sample's file and the Namespaces for those, are complete without it.
func IsGenerated(companion *unstructured.Unstructured) bool {
	return companion.GetAnnotations()[generatedAnnotation] != ""
}

func markGenerated(o *unstructured.Unstructured) {
	o.SetAnnotations(map[string]string{generatedAnnotation: "true"})
}

// Companions returns the other objects of a sample's file, and what the sample and the given variants of it refer to.
// Namespaces come first.
func (p Placement) Companions(sample samples.Sample, variants ...inputs.Content) []*unstructured.Unstructured {
	contents := append([]inputs.Content{sample.Object.Object}, variants...)
	given := p.given(sample, contents)
	all := slices.Clone(given)
	s := p.schema(sample.GroupVersionKind().Version)
	ofSample := inputs.Needs(s, sample.Object.Object)
	for _, need := range inputs.Needs(s, contents...) {
		made := (&unstructured.Unstructured{Object: need.Object}).DeepCopy()
		made.SetNamespace(cmp.Or(made.GetNamespace(), p.beside(made)))
		companion := find(all, made, true)
		if companion == nil {
			companion = supply(made, need, given, ofSample)
			all = append(all, companion)
		}
		addKeys(companion, made, need.Keys)
	}
	return p.withNamespaces(all)
}

func (p Placement) schema(version string) *inputs.Schema {
	for _, v := range p.crd.Spec.Versions {
		if v.Name == version && v.Schema != nil {
			return v.Schema.OpenAPIV3Schema
		}
	}
	return nil
}

// given places the other objects of a sample's file. Those that were beside the sample go beside the instance,
// and also wherever the contents say that they are.
func (p Placement) given(sample samples.Sample, contents []inputs.Content) (all []*unstructured.Unstructured) {
	for _, companion := range sample.Companions {
		if isPlaceholder(companion.GetName()) || isPlaceholder(companion.GetNamespace()) {
			continue
		}
		original := cmp.Or(companion.GetNamespace(), sample.GetNamespace())
		_, isNamespaced := p.namespaced[companion.GroupVersionKind().GroupKind()]
		places := sets.New[string]()
		if isNamespaced && original != sample.GetNamespace() {
			places.Insert(original)
		} else {
			places.Insert(p.beside(companion.Unstructured))
		}
		if isNamespaced {
			places.Insert(namedPlaces(companion.GetName(), original, contents)...)
		}
		for _, namespace := range sets.List(places) {
			o := history.AsInput(companion.Unstructured)
			o.SetNamespace(namespace)
			all = append(all, o)
		}
	}
	return all
}

// namedPlaces lists the namespaces in which the contents may look for an object: its original one if any field names that,
// and those that stand beside its name.
func namedPlaces(name, original string, contents []inputs.Content) (namespaces []string) {
	for _, content := range contents {
		texts := map[fieldpath.Path]string{}
		fieldpath.Leaves(content, nil, func(at fieldpath.Path, value any) {
			if text, ok := value.(string); ok && text != "" && !at.Under("metadata", "status") {
				texts[at] = text
			}
		})
		for at, text := range texts {
			holder, isNamespace := strings.CutSuffix(at.String(), ".namespace")
			isBesideName := isNamespace && texts[fieldpath.Path(holder).Key("name")] == name
			if isBesideName || text == original && strings.Contains(strings.ToLower(at.Last()), "namespace") {
				namespaces = append(namespaces, text)
			}
		}
	}
	return namespaces
}

// find returns the object that has the kind and the name of another, or nil.
func find(all []*unstructured.Unstructured, like *unstructured.Unstructured, sameNamespace bool) *unstructured.Unstructured {
	for _, o := range all {
		isSame := o.GroupVersionKind().GroupKind() == like.GroupVersionKind().GroupKind() && o.GetName() == like.GetName()
		if isSame && (!sameNamespace || o.GetNamespace() == like.GetNamespace()) {
			return o
		}
	}
	return nil
}

// supply returns the companion for a need that nothing meets yet. The sample's file may have it in another namespace.
// Otherwise it is the made-up one, with the keys of what the sample names in the same field, as the operator reads those.
func supply(
	made *unstructured.Unstructured, need inputs.Need, given []*unstructured.Unstructured, ofSample []inputs.Need,
) *unstructured.Unstructured {
	if elsewhere := find(given, made, false); elsewhere != nil {
		copied := elsewhere.DeepCopy()
		copied.SetNamespace(made.GetNamespace())
		return copied
	}
	markGenerated(made)
	for _, other := range ofSample {
		model := find(given, &unstructured.Unstructured{Object: other.Object}, false)
		if model != nil && model.GetKind() == made.GetKind() && sets.New(other.Fields...).HasAny(need.Fields...) {
			addKeys(made, model, keysOf(model))
			if labels := model.GetLabels(); made.GetLabels() == nil {
				made.SetLabels(labels) // The operator's cache may hold only objects with its label.
			}
		}
	}
	return made
}

var dataSections = []string{"data", "stringData", "binaryData"}

func keysOf(o *unstructured.Unstructured) (keys []string) {
	for _, section := range dataSections {
		data, _ := o.Object[section].(inputs.Content)
		keys = slices.AppendSeq(keys, maps.Keys(data))
	}
	return keys
}

// addKeys copies those of the keys that a Secret or a ConfigMap lacks from another.
func addKeys(to, from *unstructured.Unstructured, keys []string) {
	for _, key := range sets.List(sets.New(keys...).Delete(keysOf(to)...)) {
		for _, section := range dataSections {
			source, _ := from.Object[section].(inputs.Content)
			if value, ok := source[key]; ok {
				data := inputs.Content{key: value}
				present, _ := to.Object[section].(inputs.Content)
				maps.Copy(data, present)
				to.Object[section] = data
			}
		}
	}
}

// withNamespaces puts the Namespaces first, and adds those that the instance and the other companions live in.
func (p Placement) withNamespaces(all []*unstructured.Unstructured) []*unstructured.Unstructured {
	namespaces := map[string]*unstructured.Unstructured{}
	var others []*unstructured.Unstructured
	occupied, essential := sets.New(p.namespace), sets.New(p.namespace)
	for _, o := range all {
		if o.GetAPIVersion() == "v1" && o.GetKind() == "Namespace" {
			namespaces[o.GetName()] = o
			continue
		}
		others = append(others, o)
		occupied.Insert(o.GetNamespace())
		if !IsGenerated(o) {
			essential.Insert(o.GetNamespace())
		}
	}
	for name := range occupied {
		o := namespaces[name]
		if o == nil {
			o = apiclient.Namespace(name)
			markGenerated(o)
		}
		if essential.Has(name) && IsGenerated(o) {
			o.SetAnnotations(nil)
		}
		if name == p.namespace && p.labels != nil {
			o.SetLabels(labels.Merge(o.GetLabels(), p.labels))
		}
		namespaces[name] = o
	}
	var first []*unstructured.Unstructured
	for _, name := range slices.Sorted(maps.Keys(namespaces)) {
		if !slices.Contains([]string{"", p.home, metav1.NamespaceDefault, metav1.NamespaceSystem, metav1.NamespacePublic}, name) {
			first = append(first, namespaces[name])
		}
	}
	return append(first, others...)
}

// beside is the namespace for a companion of which nothing says where it goes. That of a cluster-scoped instance goes where
// the operator watches its kind, or else into the operator's own.
func (p Placement) beside(companion *unstructured.Unstructured) string {
	resource, namespaced := p.namespaced[companion.GroupVersionKind().GroupKind()]
	switch {
	case !namespaced:
		return ""
	case p.crd.Spec.Scope != apiextensionsv1.ClusterScoped:
		return p.namespace
	}
	return cmp.Or(append(p.operator.WatchedNamespaces(resource), p.home)...)
}
