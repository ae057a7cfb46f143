package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
)

// ErrOutdated means that a mirror is behind. Its next event brings another pass.
var ErrOutdated = errors.New("outdated")

// A Table reads one kind from its mirror, and its writes return once the mirror shows them.
type Table[T Object] struct {
	*Mirror[T]
	// Client returns the client for a namespace. A cluster-scoped kind ignores it.
	Client func(namespace string) Client[T]

	listeners  []func(before, after T)
	shadowRule *ShadowRule[T]
}

// OnChange adds a function to call after each change, as in [NewMirror]. The Store must not be watching yet.
func (t *Table[T]) OnChange(changed func(before, after T)) {
	t.listeners = append(t.listeners, changed)
}

// selected is the part of a kind that a field selector picks.
type selected[T Object] struct {
	client Client[T]
	fields string
}

func (s selected[T]) List(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
	o.FieldSelector = s.fields
	return s.client.List(ctx, o)
}

func (s selected[T]) Watch(ctx context.Context, o metav1.ListOptions) (watch.Interface, error) {
	o.FieldSelector = s.fields
	return s.client.Watch(ctx, o)
}

func (t *Table[T]) settle(p *Pass, written T, err error) error {
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		return fmt.Errorf("%w: %w", ErrAgain, err)
	} else if err != nil {
		return err
	}
	p.wrote = true
	return t.AwaitWrite(p.Ctx, written)
}

// Create makes an object, in the pass's namespace if its kind has one.
func (t *Table[T]) Create(p *Pass, o T) error {
	if p.store.Terminating(p.Namespace) {
		return ErrOutdated // the apiserver would refuse
	}
	if t.shadowRule != nil && t.shadowRule.Hidden(p.Namespace, o) {
		return t.createShadow(p, o)
	}
	if namesShadow(o.GetOwnerReferences()) {
		return p.needsStored()
	}
	written, err := t.Client(p.Namespace).Create(p.Ctx, o, metav1.CreateOptions{})
	return t.settle(p, written, err)
}

// Update writes after, a changed copy of before, if they differ.
func (t *Table[T]) Update(p *Pass, before, after T) error {
	if equality.Semantic.DeepEqual(before, after) {
		return nil
	}
	if IsShadow(before) {
		return t.replaceShadow(p, before, after)
	}
	written, err := t.Client(p.Namespace).Update(p.Ctx, after, metav1.UpdateOptions{})
	return t.settle(p, written, err)
}

// UpdateStatus is Update for the status.
func (t *Table[T]) UpdateStatus(p *Pass, before, after T) error {
	if equality.Semantic.DeepEqual(before, after) {
		return nil
	}
	if IsShadow(before) {
		return t.replaceShadow(p, before, after)
	}
	written, err := t.Client(p.Namespace).UpdateStatus(p.Ctx, after, metav1.UpdateOptions{})
	return t.settle(p, written, err)
}

// SetOwners replaces an object's owner references.
func (t *Table[T]) SetOwners(p *Pass, o T, owners []metav1.OwnerReference) error {
	if IsShadow(o) || namesShadow(owners) {
		return p.needsStored()
	}
	return setMetadata(p, t, o, "ownerReferences", owners)
}

// SetFinalizers replaces an object's finalizers.
func (t *Table[T]) SetFinalizers(p *Pass, o T, finalizers []string) error {
	return setMetadata(p, t, o, "finalizers", finalizers)
}

// setMetadata patches, because the object may be the user's and hold fields that our types lack.
func setMetadata[T Object, E any](p *Pass, t *Table[T], o T, field string, list []E) error {
	patch, err := MetadataPatch(o, field, list)
	if err != nil {
		return err
	}
	written, err := t.Client(p.Namespace).Patch(p.Ctx, o.GetName(), types.MergePatchType, patch, metav1.PatchOptions{})
	if err := t.settle(p, written, err); err != nil {
		return err
	}
	// A patch that ends a deletion returns the revision before it.
	return t.Await(p.Ctx, o, func(now T) bool { return Revision(now) > Revision(o) })
}

// MetadataPatch returns a merge patch that replaces a list in o's metadata, unless o has changed.
func MetadataPatch[E any](o metav1.Object, field string, list []E) ([]byte, error) {
	return json.Marshal(map[string]any{"metadata": map[string]any{"resourceVersion": o.GetResourceVersion(), field: list}})
}

// Delete removes objects without a grace period: there is no container to stop.
func (t *Table[T]) Delete(p *Pass, objects ...T) error {
	return t.DeleteWith(p, metav1.DeletePropagationBackground, objects...)
}

// DeleteWith is Delete with a policy for the dependents.
func (t *Table[T]) DeleteWith(p *Pass, policy metav1.DeletionPropagation, objects ...T) error {
	var none T
	for _, o := range objects {
		if IsShadow(o) {
			if err := t.replaceShadow(p, o, none); err != nil {
				return err
			}
			continue
		}
		options := metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), Preconditions: metav1.NewUIDPreconditions(string(o.GetUID()))}
		if o.GetDeletionTimestamp() == nil { // otherwise someone has chosen a policy already
			options.PropagationPolicy = &policy
		}
		if err := t.Client(p.Namespace).Delete(p.Ctx, o.GetName(), options); err != nil && !apierrors.IsNotFound(err) && !apierrors.IsConflict(err) {
			return err
		}
		p.wrote = true
		if err := t.AwaitDeletion(p.Ctx, o); err != nil {
			return err
		}
	}
	return nil
}

// Exists asks the apiserver whether the object with some name and UID is there.
func (t *Table[T]) Exists(ctx context.Context, namespace, name string, uid types.UID) (bool, error) {
	live, err := t.Client(namespace).Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return err == nil && live.GetUID() == uid, err
}
