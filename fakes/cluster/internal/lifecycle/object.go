package lifecycle

import (
	"context"
	"path"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

// An object is the metadata of an object of any kind.
type object struct {
	*metav1.PartialObjectMetadata
	kind *kind
}

// An objectKey names an object of a watched kind.
type objectKey struct {
	kind            *kind
	namespace, name string
}

func (o object) key() objectKey { return objectKey{o.kind, o.Namespace, o.Name} }

func (k objectKey) String() string { return path.Join(k.kind.resource.String(), k.namespace, k.name) }

func (k objectKey) get() (o object, found bool) {
	meta := k.kind.mirror.Get(k.namespace, k.name)
	return object{meta, k.kind}, meta != nil
}

func (o object) deleting() bool { return o.DeletionTimestamp != nil }

func (o object) isPod() bool { return o.kind.resource == schema.GroupResource{Resource: "pods"} }

// awaits reports whether the object's deletion waits for a finalizer.
func (o object) awaits(finalizer string) bool {
	return o.deleting() && slices.Contains(o.Finalizers, finalizer)
}

// reference returns the object's reference to an owner, or nil. A reference
// cannot reach into another namespace.
func (o object) reference(owner object) *metav1.OwnerReference {
	i := slices.IndexFunc(o.OwnerReferences, func(ref metav1.OwnerReference) bool { return ref.UID == owner.UID })
	if i < 0 || owner.Namespace != "" && owner.Namespace != o.Namespace {
		return nil
	}
	return &o.OwnerReferences[i]
}

func (o object) delete(ctx context.Context, policy metav1.DeletionPropagation, only metav1.Preconditions) error {
	options := metav1.DeleteOptions{PropagationPolicy: &policy, Preconditions: &only}
	if o.isPod() {
		options.GracePeriodSeconds = new(int64(0)) // there is no container to stop
	}
	return ignoreNotFound(o.kind.in(o.Namespace).Delete(ctx, o.Name, options))
}

func (o object) removeFinalizers(ctx context.Context, drop func(string) bool) error {
	return setMetadata(ctx, o, "finalizers", slices.DeleteFunc(slices.Clone(o.Finalizers), drop))
}

func (o object) setOwners(ctx context.Context, owners []metav1.OwnerReference) error {
	return setMetadata(ctx, o, "ownerReferences", owners)
}

// setMetadata replaces a list in the metadata, unless the object has changed.
func setMetadata[E any](ctx context.Context, o object, field string, list []E) error {
	patch, err := control.MetadataPatch(o, field, list)
	if err != nil {
		return err
	}
	_, err = o.kind.in(o.Namespace).Patch(ctx, o.Name, types.MergePatchType, patch, metav1.PatchOptions{})
	return ignoreNotFound(err)
}

func ignoreNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
