package applyset

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ref is the address of an object on the apiserver.
type ref struct {
	resource        schema.GroupVersionResource
	namespace, name string
}

func (r *reconciler) at(at ref) dynamic.ResourceInterface {
	return r.client.Resource(at.resource).Namespace(at.namespace)
}

// get reads past every cache. It returns nil for an object that does not exist.
func (r *reconciler) get(ctx context.Context, at ref) (*unstructured.Unstructured, error) {
	live, err := r.at(at).Get(ctx, at.name, metav1.GetOptions{})
	return live, client.IgnoreNotFound(err)
}

func (r *reconciler) apply(ctx context.Context, at ref, desired *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	return r.at(at).Apply(ctx, at.name, desired, metav1.ApplyOptions{FieldManager: fieldManager, Force: true})
}

// patch sends the difference, provided that the object is still as it was read.
func (r *reconciler) patch(ctx context.Context, at ref, live, changed *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	patch := client.MergeFromWithOptions(live, client.MergeFromWithOptimisticLock{})
	data, err := patch.Data(changed)
	if err != nil {
		return nil, err
	}
	return r.at(at).Patch(ctx, at.name, patch.Type(), data, metav1.PatchOptions{FieldManager: fieldManager})
}

// delete deletes the object, provided that it is still as it was read.
func (r *reconciler) delete(ctx context.Context, at ref, live *unstructured.Unstructured, policy metav1.DeletionPropagation) error {
	return client.IgnoreNotFound(r.at(at).Delete(ctx, at.name, metav1.DeleteOptions{
		PropagationPolicy: &policy,
		Preconditions:     &metav1.Preconditions{UID: new(live.GetUID()), ResourceVersion: new(live.GetResourceVersion())},
	}))
}

// codeOf tells a lost race, which a retry cures, from other failures. Neither
// is a dispute about ownership.
func codeOf(err error) string {
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err) {
		return codeResourceConflict
	}
	return codeApply
}
