package session

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Tidy is called after Stop. It deletes what the scenario created outside its
// namespace, and takes off the finalizers that no subject is left to take off.
// It does what it can: whatever stays goes with the control plane.
func (s *Session) Tidy(ctx context.Context) {
	type fate struct{ ours, created, finalizers bool }
	fates := map[Ref]*fate{}
	var order []Ref
	for _, w := range s.Writes() {
		if !w.Changed || w.Resource.Resource == "events" {
			continue
		}
		if w.Gone {
			delete(fates, w.Ref)
			continue
		}
		if fates[w.Ref] == nil {
			fates[w.Ref], order = &fate{}, append(order, w.Ref)
		}
		f := fates[w.Ref]
		f.ours, f.created = f.ours || w.Created, f.created || w.Created && w.ByScenario
		f.finalizers = w.Finalizers
	}

	clusters := s.hub.allClusters()
	for _, ref := range slices.Backward(order) {
		f, own := fates[ref], ref.Namespace == s.Namespace
		if f == nil || ref.Resource.Resource == "namespaces" && ref.Name == s.Namespace {
			continue
		}
		client := clusters[ref.Cluster].Direct.Resource(ref.Resource).Namespace(ref.Namespace)
		// A CRD's finalizer is the apiserver's, which removes its objects.
		if f.finalizers && (own || f.ours) && ref.Resource.Resource != "customresourcedefinitions" {
			_, _ = client.Patch(ctx, ref.Name, types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`), metav1.PatchOptions{})
		}
		if f.created && !own {
			_ = client.Delete(ctx, ref.Name, metav1.DeleteOptions{})
		}
	}
}
