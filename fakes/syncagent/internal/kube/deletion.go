package kube

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Remove deletes the object and reports whether it is gone, or still held by a finalizer.
func Remove(ctx context.Context, c *Cluster, ref Ref) (gone bool, err error) {
	obj, err := c.Get(ctx, ref)
	if err == nil && obj != nil && obj.GetDeletionTimestamp() == nil {
		if err = c.For(ref).Delete(ctx, ref.Name, metav1.DeleteOptions{}); err == nil {
			obj, err = c.Get(ctx, ref)
		}
	}
	return obj == nil && err == nil, err
}

// AddFinalizer adds a finalizer to obj, unless obj has changed since it was read.
func AddFinalizer(ctx context.Context, c *Cluster, ref Ref, obj *unstructured.Unstructured, finalizer string) error {
	if slices.Contains(obj.GetFinalizers(), finalizer) {
		return nil
	}
	return setFinalizers(ctx, c, ref, obj, append(obj.GetFinalizers(), finalizer))
}

// RemoveFinalizer undoes AddFinalizer, on the same condition.
func RemoveFinalizer(ctx context.Context, c *Cluster, ref Ref, obj *unstructured.Unstructured, finalizer string) error {
	if !slices.Contains(obj.GetFinalizers(), finalizer) {
		return nil
	}
	return setFinalizers(ctx, c, ref, obj, slices.DeleteFunc(obj.GetFinalizers(), func(f string) bool { return f == finalizer }))
}

func setFinalizers(ctx context.Context, c *Cluster, ref Ref, obj *unstructured.Unstructured, finalizers []string) error {
	patched, err := c.Patch(ctx, ref, map[string]any{
		"metadata": map[string]any{"resourceVersion": obj.GetResourceVersion(), "finalizers": finalizers},
	})
	if err != nil {
		return fmt.Errorf("setting the finalizers of %s: %w", ref, err)
	}
	*obj = *patched
	return nil
}
