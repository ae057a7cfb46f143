// Package apply brings live objects in line with manifests.
package apply

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconform/reconform/fakes/operator/internal/merge"
)

var (
	// ErrMerge means that the manifest cannot be merged into the live object.
	ErrMerge = errors.New("cannot merge")
	// ErrForeign means that the live object has another controller.
	ErrForeign = errors.New("controlled by another owner")
	// ErrTerminating means that the live object must be gone before the manifest can be applied.
	ErrTerminating = errors.New("waiting for the old object to be deleted")
)

// Rejected reports whether the apiserver refused a write for its content, so
// that sending it again cannot help. Forbidden is not among these: quotas and
// permissions change.
func Rejected(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsRequestEntityTooLargeError(err)
}

// Fallback says what may be done to a live object that has no merge base. With
// the zero value it is left alone, and Apply returns ErrNoBase.
type Fallback struct {
	// Rebuild returns the manifest that was last applied. It is tried first, and
	// returns ErrNoBase if it cannot tell.
	Rebuild func(ctx context.Context, manifest *unstructured.Unstructured) (merge.Object, error)
	// Recreate allows the object to be deleted and created again.
	Recreate bool
}

// Applier applies manifests.
type Applier struct {
	client client.Client
	// Merge computes what a live object should become.
	Merge merge.Func
	// Write turns live into merged, and leaves the apiserver's answer in merged.
	Write func(ctx context.Context, live, merged *unstructured.Unstructured) error
}

// New returns an Applier that reads and writes through c, which must have no
// cache. The kinds in its scheme are merged strategically.
func New(c client.Client) *Applier {
	// A mistyped field is refused, where it would be dropped with a warning.
	c = client.WithFieldValidation(c, metav1.FieldValidationStrict)
	return &Applier{
		client: c,
		Merge:  merge.ThreeWay(c.Scheme()),
		// The change and its new base go in one request, so no crash can part them.
		// The lock makes sure that the merge saw all that others have written.
		Write: func(ctx context.Context, live, merged *unstructured.Unstructured) error {
			return c.Patch(ctx, merged, client.MergeFromWithOptions(live, client.MergeFromWithOptimisticLock{}))
		},
	}
}

// Apply creates the object or merges the manifest into it, and returns the live result.
func (a *Applier) Apply(ctx context.Context, manifest *unstructured.Unstructured, fallback Fallback) (*unstructured.Unstructured, error) {
	var result *unstructured.Unstructured
	err := retry.RetryOnConflict(retry.DefaultRetry, func() (err error) {
		result, err = a.attempt(ctx, manifest, fallback)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", manifest.GetKind(), manifest.GetName(), err)
	}
	return result, nil
}

func (a *Applier) attempt(ctx context.Context, manifest *unstructured.Unstructured, fallback Fallback) (*unstructured.Unstructured, error) {
	live := &unstructured.Unstructured{}
	live.SetGroupVersionKind(manifest.GroupVersionKind())
	switch err := a.client.Get(ctx, client.ObjectKeyFromObject(manifest), live); {
	case apierrors.IsNotFound(err):
		return a.create(ctx, manifest)
	case err != nil:
		return nil, err
	}
	if err := mayChange(live, manifest); err != nil {
		return nil, err
	}

	base, err := readBase(live)
	if err != nil && fallback.Rebuild != nil {
		base, err = fallback.Rebuild(ctx, manifest)
	}
	if errors.Is(err, ErrNoBase) && fallback.Recreate {
		return a.recreate(ctx, manifest, live)
	}
	if err != nil {
		return nil, err
	}

	merged, err := a.merged(base, manifest, live.Object)
	if err != nil || reflect.DeepEqual(merged, live) {
		return live, err
	}
	return merged, a.Write(ctx, live, merged)
}

func mayChange(live, manifest *unstructured.Unstructured) error {
	if live.GetDeletionTimestamp() != nil {
		return ErrTerminating
	}
	theirs, ours := metav1.GetControllerOf(live), metav1.GetControllerOf(manifest)
	switch {
	case theirs == nil || ours == nil || theirs.UID == ours.UID:
		return nil
	case theirs.Kind == ours.Kind && theirs.Name == ours.Name:
		// Left by a deleted owner of the same name; the garbage collector will take it.
		return ErrTerminating
	}
	return fmt.Errorf("%w, %s %s", ErrForeign, theirs.Kind, theirs.Name)
}

func (a *Applier) merged(base merge.Object, manifest *unstructured.Unstructured, live merge.Object) (*unstructured.Unstructured, error) {
	content, err := a.Merge(base, manifest.Object, live)
	merged := &unstructured.Unstructured{Object: content}
	if err == nil {
		err = recordBase(merged, manifest)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrMerge, err)
	}
	return merged, nil
}

// create merges the manifest into nothing, so that null means on the first apply
// what it means on each later one.
func (a *Applier) create(ctx context.Context, manifest *unstructured.Unstructured, options ...client.CreateOption) (*unstructured.Unstructured, error) {
	object, err := a.merged(nil, manifest, nil)
	if err != nil {
		return nil, err
	}
	return object, a.client.Create(ctx, object, options...)
}

// recreate deletes live only once the apiserver has found the manifest valid, and
// only if it is still the revision that was seen to have no base.
func (a *Applier) recreate(ctx context.Context, manifest, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if _, err := a.create(ctx, manifest, client.DryRunAll); client.IgnoreAlreadyExists(err) != nil {
		return nil, err
	}
	seen := client.Preconditions{UID: new(live.GetUID()), ResourceVersion: new(live.GetResourceVersion())}
	if err := a.client.Delete(ctx, live, seen, client.PropagationPolicy(metav1.DeletePropagationBackground)); client.IgnoreNotFound(err) != nil {
		return nil, err
	}
	object, err := a.create(ctx, manifest)
	if apierrors.IsAlreadyExists(err) {
		return nil, ErrTerminating
	}
	return object, err
}
