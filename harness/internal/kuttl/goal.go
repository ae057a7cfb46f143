package kuttl

import (
	"cmp"
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/kuttl/explain"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
	"github.com/reconform/reconform/harness/internal/observe/gate"
	"github.com/reconform/reconform/harness/internal/observe/tap"
)

// asserted is the objects in a step's assert files, as a gate.Goal.
type asserted struct {
	objects   []manifest.Object
	namespace string
	client    *apiclient.Client
}

// goal is nil where the gate alone decides: in a profile's scenarios, and in a case that is to be replayed.
func (r *run) goal(step steps.Step) gate.Goal {
	if !r.BackToBack || len(step.Assert) == 0 || step.Kubeconfig != "" {
		return nil
	}
	return asserted{step.Assert, r.sandbox.Namespace, r.sandbox.Host.Main().Direct}
}

func (g asserted) BeginsCheck(x *tap.Exchange) bool {
	first := g.objects[0]
	return x.Header(checkHeader) != "" && x.Name == first.GetName() && x.APIGroup == first.GroupVersionKind().Group
}

func (g asserted) Reached(ctx context.Context) bool {
	for _, want := range g.objects {
		matches := func(got unstructured.Unstructured) bool { return explain.Matches(want.Unstructured, &got) }
		if !slices.ContainsFunc(g.candidates(ctx, want.Unstructured), matches) {
			return false
		}
	}
	return true
}

// candidates passes over errors, which kuttl will meet and report.
func (g asserted) candidates(ctx context.Context, want *unstructured.Unstructured) []unstructured.Unstructured {
	resource, namespace, err := g.client.Locate(ctx, want.GroupVersionKind(), cmp.Or(want.GetNamespace(), g.namespace))
	if err != nil {
		return nil
	}
	client := g.client.Resource(resource).Namespace(namespace)
	if want.GetName() != "" {
		if got, err := client.Get(ctx, want.GetName(), metav1.GetOptions{}); err == nil {
			return []unstructured.Unstructured{*got}
		}
	} else if list, err := client.List(ctx, metav1.ListOptions{LabelSelector: labels.Set(want.GetLabels()).String()}); err == nil {
		return list.Items
	}
	return nil
}
