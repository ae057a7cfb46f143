package control

import (
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// ChildrenOf returns what owner controls, leaving out what is being deleted.
func (t *Table[T]) ChildrenOf(owner metav1.Object) []T {
	return slices.DeleteFunc(t.ControlledBy(owner), Deleting)
}

// ControllerOf returns the object in t that controls o, or nil.
func (t *Table[T]) ControllerOf(o metav1.Object) (owner T) {
	var none T
	if ref := metav1.GetControllerOfNoCopy(o); ref != nil {
		if owner = t.Get(o.GetNamespace(), ref.Name); owner != none && owner.GetUID() == ref.UID {
			return owner
		}
	}
	return none
}

// Deleting reports whether an object's deletion has begun.
func Deleting[T Object](o T) bool { return o.GetDeletionTimestamp() != nil }

// OwnedBy returns the owner references of a new child.
func OwnedBy(owner metav1.Object, kind schema.GroupVersionKind) []metav1.OwnerReference {
	return []metav1.OwnerReference{*metav1.NewControllerRef(owner, kind)}
}

// Adopt takes the orphans that match a selector, and releases the children that no longer do.
func Adopt[O, T Object](p *Pass, owners *Table[O], owner O, kind schema.GroupVersionKind, selector *metav1.LabelSelector, children *Table[T]) error {
	matcher, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return err
	}
	for _, o := range append(children.ControlledBy(owner), children.Orphans(p.Namespace)...) {
		others := func() []metav1.OwnerReference {
			return slices.DeleteFunc(slices.Clone(o.GetOwnerReferences()), func(ref metav1.OwnerReference) bool { return ref.UID == owner.GetUID() })
		}
		switch matches := matcher.Matches(labels.Set(o.GetLabels())); {
		case Deleting(o):
		case !matches && metav1.IsControlledBy(o, owner):
			err = children.SetOwners(p, o, others())
		case matches && metav1.GetControllerOfNoCopy(o) == nil:
			// The owner's own orphan deletion may be why the child is free.
			if err = stillThere(p, owners, owner); err == nil {
				err = children.SetOwners(p, o, append(others(), OwnedBy(owner, kind)...))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// MayReplace returns ErrOutdated if a child is being deleted because its owner is.
// The watch on the children can report that before the one on the owners does.
func MayReplace[O, T Object](p *Pass, owners *Table[O], owner O, children *Table[T]) error {
	if IsShadow(owner) || !slices.ContainsFunc(children.ControlledBy(owner), Deleting) {
		return nil
	}
	return stillThere(p, owners, owner)
}

func stillThere[T Object](p *Pass, t *Table[T], o T) error {
	if IsShadow(o) {
		return p.needsStored()
	}
	live, err := t.Client(p.Namespace).Get(p.Ctx, o.GetName(), metav1.GetOptions{})
	if apierrors.IsNotFound(err) || err == nil && (live.GetUID() != o.GetUID() || Deleting(live)) {
		return ErrOutdated
	}
	return err
}
