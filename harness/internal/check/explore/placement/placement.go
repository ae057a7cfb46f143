// Package placement puts generated inputs where an operator looks for them.
package placement

import (
	"cmp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/project/samples"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// Placement is that of one kind.
type Placement struct {
	operator *subject.Process
	// namespace is the instances'. It is empty if any will do, or if they have none.
	namespace     string
	clusterScoped bool
	// home is the operator's own namespace.
	home string
}

// Learn finds it out from the operator's watches, and reports whether it watches the kind at all.
func Learn(crd *apiextensionsv1.CustomResourceDefinition, operator *subject.Process, home string) (Placement, bool) {
	p := Placement{operator: operator, clusterScoped: crd.Spec.Scope == apiextensionsv1.ClusterScoped, home: home}
	watched := probe.WatchedNamespaces(operator, schema.GroupResource{Group: crd.Spec.Group, Resource: crd.Spec.Names.Plural})
	if len(watched) > 0 && !slices.Contains(watched, "") {
		p.namespace = watched[0]
	}
	return p, len(watched) > 0
}

// Instance makes an input of a sample, or of a variant of it.
func (p Placement) Instance(content inputs.Content) *unstructured.Unstructured {
	o := probe.Input(&unstructured.Unstructured{Object: content})
	o.SetName(cmp.Or(o.GetName(), "demo"))
	o.SetNamespace(p.namespace)
	return o
}

// Companions returns the other objects of a sample's file, and what the given contents refer to. Namespaces come first.
func (p Placement) Companions(sample samples.Sample, contents ...inputs.Content) []*unstructured.Unstructured {
	var all, namespaced []*unstructured.Unstructured
	for _, o := range sample.Companions {
		all = append(all, probe.Input(o.Unstructured))
	}
	for _, content := range inputs.References(contents...) {
		made := &unstructured.Unstructured{Object: content}
		if !slices.ContainsFunc(all, func(o *unstructured.Unstructured) bool {
			return o.GetKind() == made.GetKind() && o.GetName() == made.GetName()
		}) {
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

// beside is the namespace for a companion. That of a cluster-scoped instance goes where the operator watches its kind, or else into the operator's own.
func (p Placement) beside(companion *unstructured.Unstructured) string {
	if kind := companion.GetKind(); strings.HasPrefix(kind, "Cluster") || strings.HasSuffix(kind, "Class") {
		return ""
	}
	if !p.clusterScoped {
		return p.namespace
	}
	resource, _ := meta.UnsafeGuessKindToResource(companion.GroupVersionKind())
	return cmp.Or(append(probe.WatchedNamespaces(p.operator, resource.GroupResource()), p.home)...)
}
