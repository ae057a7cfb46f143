// Package placement puts generated inputs where an operator looks for them.
package placement

import (
	"context"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/project/samples"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// Discovery says what an apiserver serves. An *apiclient.Client is one.
type Discovery interface {
	// Locate returns a kind's resource, and the given namespace unless the kind is cluster-scoped.
	Locate(ctx context.Context, kind schema.GroupVersionKind, namespace string) (schema.GroupVersionResource, string, error)
}

// Placement is that of one kind. An object to which it gives no namespace goes into the sandbox's, if its kind is namespaced.
type Placement struct {
	crd      *apiextensionsv1.CustomResourceDefinition
	operator *subject.Process
	// namespace is the instances'. It is empty if any will do, or if they have none.
	namespace string
	// isFixed says that the operator watches no other, and labels are those that it is created with.
	isFixed bool
	labels  map[string]string
	// home is the operator's own namespace.
	home string
	// namespaced has the resources of the companions' kinds that live in namespaces.
	namespaced map[schema.GroupKind]schema.GroupResource
}

// Learn finds out from the operator's watches where a kind's instances go, and from discovery which of the samples'
// companions live in namespaces. It reports whether the operator watches the kind at all.
func Learn(
	ctx context.Context, api Discovery, crd *apiextensionsv1.CustomResourceDefinition, operator *subject.Process, home string,
	all []samples.Sample,
) (Placement, bool) {
	p := Placement{crd: crd, operator: operator, home: home, namespaced: map[schema.GroupKind]schema.GroupResource{}}
	kinds := inputs.ReferableKinds()
	for _, sample := range all {
		for _, companion := range sample.Companions {
			kinds = append(kinds, companion.GroupVersionKind())
		}
	}
	for _, kind := range kinds {
		// A kind that is not served needs no namespace: its creation fails, and reports the same error.
		resource, namespace, err := api.Locate(ctx, kind, "any")
		if err == nil && namespace != "" {
			p.namespaced[kind.GroupKind()] = resource.GroupResource()
		}
	}
	watched := p.operator.WatchedNamespaces(schema.GroupResource{Group: crd.Spec.Group, Resource: crd.Spec.Names.Plural})
	if len(watched) > 0 && !slices.Contains(watched, "") {
		p.namespace, p.isFixed = watched[0], true
	}
	return p, len(watched) > 0
}

// In returns a Placement in another namespace, which has the given labels if it has to be created.
// Where the operator watches only one, that stays.
func (p Placement) In(namespace string, labels map[string]string) Placement {
	p.labels = labels
	if !p.isFixed && p.crd.Spec.Scope != apiextensionsv1.ClusterScoped {
		p.namespace = namespace
	}
	return p
}

// Instance makes an input of a sample, or of a variant of it.
func (p Placement) Instance(content inputs.Content) *unstructured.Unstructured {
	o := history.AsInput(&unstructured.Unstructured{Object: content})
	// A manual may have a placeholder there.
	if o.GetName() == "" || isPlaceholder(o.GetName()) {
		o.SetName("demo")
	}
	o.SetNamespace(p.namespace)
	return o
}

func isPlaceholder(name string) bool { return strings.ContainsAny(name, "<>{}$ ") }
