package kube

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Remove deletes the object and reports whether it is gone, or still held by a finalizer.
func Remove(ctx context.Context, c *Cluster, ref Ref) (gone bool, err error) {
	err = c.For(ref).Delete(ctx, ref.Name, metav1.DeleteOptions{})
	if err == nil {
		_, err = c.For(ref).Get(ctx, ref.Name, metav1.GetOptions{})
	}
	return apierrors.IsNotFound(err), client.IgnoreNotFound(err)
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
