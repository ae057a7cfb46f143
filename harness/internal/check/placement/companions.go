package placement

import (
	"cmp"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/project/samples"
)

const generatedAnnotation = v1alpha1.Group + "/generated"

// IsGenerated reports whether a companion was made up for a field that names it, and so may be one that the operator means to create.
// The other companions, which are the objects of the sample's file and the Namespaces for those, are complete without it.
func IsGenerated(companion *unstructured.Unstructured) bool {
	return companion.GetAnnotations()[generatedAnnotation] != ""
}

// Companions returns the other objects of a sample's file, and what the given contents refer to. Namespaces come first.
func (p Placement) Companions(sample samples.Sample, contents ...inputs.Content) []*unstructured.Unstructured {
	var all, namespaced []*unstructured.Unstructured
	for _, o := range sample.Companions {
		all = append(all, input(o.Unstructured))
	}
	for _, content := range inputs.References(contents...) {
		made := &unstructured.Unstructured{Object: content}
		if !slices.ContainsFunc(all, func(o *unstructured.Unstructured) bool {
			return o.GetKind() == made.GetKind() && o.GetName() == made.GetName()
		}) {
			made.SetAnnotations(map[string]string{generatedAnnotation: "true"})
			all = append(all, made)
		}
	}
	var namespaces []*unstructured.Unstructured
	needed := sets.New(p.namespace)
	for _, o := range all {
		if o.GetKind() == "Namespace" {
			namespaces = append(namespaces, o)
			continue
		}
		if o.GetNamespace() == "" || o.GetNamespace() == sample.GetNamespace() {
			o.SetNamespace(p.beside(o))
		}
		namespaced = append(namespaced, o)
		needed.Insert(o.GetNamespace())
	}
	for _, name := range sets.List(needed.Delete("", p.home)) {
		namespaces = append(namespaces, apiclient.Namespace(name))
	}
	return append(namespaces, namespaced...)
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
	return cmp.Or(append(p.watchedNamespaces(resource), p.home)...)
}
