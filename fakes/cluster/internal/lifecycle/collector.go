package lifecycle

import (
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

const (
	foreground = metav1.FinalizerDeleteDependents
	orphan     = metav1.FinalizerOrphanDependents
)

// A collector is the garbage collector. The mirrors may prove that an owner
// exists or has been deleted. If they have never shown it, it asks the apiserver.
type collector struct {
	catalog *catalog
	graph   *graph
	queue   *control.Queue[objectKey]
	delay   *Delay
}

// CollectGarbage deletes objects whose owners are gone, and carries out
// foreground and orphan deletions.
func (f *Fakes) CollectGarbage(delay *Delay) {
	c := &collector{catalog: f.catalog, graph: newGraph(), delay: delay}
	c.queue = control.NewQueue(f.store.Group, "garbage collection", c.sync)
	f.catalog.onObject = append(f.catalog.onObject, c.observe)
	f.catalog.onKind = append(f.catalog.onKind, func(gk schema.GroupKind) { c.enqueue(c.graph.ownedByKind(gk)) })
	f.queues = append(f.queues, c.queue)
}

func (c *collector) enqueue(objects []object) {
	for _, o := range objects {
		c.queue.Add(o.key())
	}
}

func (c *collector) observe(o object, exists bool) {
	if !o.kind.collected {
		return
	}
	for _, ref := range c.graph.record(o, exists) {
		if owner, found := c.graph.get(ref.UID); found && owner.awaits(foreground) {
			c.queue.Add(owner.key())
		}
	}
	if !exists || o.awaits(foreground) {
		c.enqueue(c.graph.dependents(o.UID))
	}
	if exists && (o.deleting() || len(o.OwnerReferences) > 0) {
		c.queue.Add(o.key())
	}
}

func (c *collector) sync(ctx context.Context, key objectKey) error {
	o, found := key.get()
	switch {
	case !found:
		return nil
	case o.awaits(orphan):
		return c.orphanDependents(ctx, o)
	case o.awaits(foreground):
		return c.awaitDependents(ctx, o)
	case o.deleting() || len(o.OwnerReferences) == 0 || c.delay.putsOff(key, func() { c.queue.Add(key) }):
		return nil
	}
	return c.checkOwners(ctx, o)
}

// checkOwners deletes o if no owner holds it, and otherwise drops the
// references that do not.
func (c *collector) checkOwners(ctx context.Context, o object) error {
	var holding []metav1.OwnerReference
	var awaited, unseen bool
	for _, ref := range o.OwnerReferences {
		state, err := c.stateOfOwner(ctx, o, ref)
		if err != nil || state == ownerUnknowable {
			return err
		}
		if state == ownerHolds || state == ownerHoldsUnseen {
			holding = append(holding, ref)
		}
		awaited = awaited || state == ownerWaits
		unseen = unseen || state == ownerHoldsUnseen
	}
	if len(holding) == len(o.OwnerReferences) {
		if unseen {
			return control.ErrAgain // no watch is sure to report this owner's end
		}
		return nil
	}
	if len(holding) > 0 {
		return o.setOwners(ctx, holding)
	}

	policy := metav1.DeletePropagationBackground
	switch dependents := c.graph.dependents(o.UID); {
	case awaited && len(dependents) > 0:
		// A dependent that already waits may be waiting for o: unblock, or a cycle would never end.
		if slices.ContainsFunc(dependents, func(d object) bool { return d.awaits(foreground) }) &&
			slices.ContainsFunc(o.OwnerReferences, blocks) {
			owners := slices.Clone(o.OwnerReferences)
			for i := range owners {
				if blocks(owners[i]) {
					owners[i].BlockOwnerDeletion = new(false)
				}
			}
			return o.setOwners(ctx, owners) // the change brings o back here
		}
		policy = metav1.DeletePropagationForeground
	case slices.Contains(o.Finalizers, orphan):
		policy = metav1.DeletePropagationOrphan
	case slices.Contains(o.Finalizers, foreground):
		policy = metav1.DeletePropagationForeground
	}
	// The revision guards against an adoption or orphaning that the mirror has yet to show.
	return o.delete(ctx, policy, metav1.Preconditions{UID: &o.UID, ResourceVersion: &o.ResourceVersion})
}

func blocks(ref metav1.OwnerReference) bool { return ptr.Deref(ref.BlockOwnerDeletion, false) }

type ownerState int

const (
	ownerGone        ownerState = iota
	ownerHolds                  // it exists
	ownerHoldsUnseen            // it exists, but in no mirror
	ownerWaits                  // it is being deleted in the foreground
	ownerUnknowable             // its kind is not served, or is namespaced while the dependent is not
)

func (c *collector) stateOfOwner(ctx context.Context, o object, ref metav1.OwnerReference) (ownerState, error) {
	k := c.catalog.lookup(groupKind(ref))
	if k == nil || k.namespaced && o.Namespace == "" {
		return ownerUnknowable, nil
	}
	key := objectKey{kind: k, name: ref.Name}
	if k.namespaced {
		key.namespace = o.Namespace
	}
	if owner, found := c.graph.get(ref.UID); found && owner.key() == key {
		if owner.awaits(foreground) {
			return ownerWaits, nil
		}
		return ownerHolds, nil
	}
	if c.graph.hasEnded(ref.UID) {
		return ownerGone, nil
	}

	live, err := k.in(key.namespace).Get(ctx, ref.Name, metav1.GetOptions{})
	switch {
	case objectNotFound(err):
		return ownerGone, nil
	case apierrors.IsNotFound(err):
		// The path is not served. The objects went only if the CRD did.
		_, err := c.catalog.crds.Get(ctx, k.resource.String(), metav1.GetOptions{})
		if apierrors.IsNotFound(err) && k.retired.Load() {
			return ownerGone, nil
		}
		return ownerHoldsUnseen, ignoreNotFound(err)
	case err != nil:
		return ownerUnknowable, err
	case live.UID != ref.UID:
		return ownerGone, nil
	case object{live, k}.awaits(foreground):
		return ownerWaits, nil
	}
	return ownerHoldsUnseen, nil
}

// objectNotFound tells a 404 for an object from a 404 for its whole resource.
func objectNotFound(err error) bool {
	var status *apierrors.StatusError
	return apierrors.IsNotFound(err) && !apierrors.IsUnexpectedServerError(err) &&
		errors.As(err, &status) && status.ErrStatus.Details != nil && status.ErrStatus.Details.Name != ""
}

// awaitDependents ends a foreground deletion once no dependent blocks it.
func (c *collector) awaitDependents(ctx context.Context, owner object) error {
	blocking := func(o object) bool {
		ref := o.reference(owner)
		return ref != nil && blocks(*ref)
	}
	if slices.ContainsFunc(c.graph.dependents(owner.UID), blocking) {
		return nil
	}
	if slices.ContainsFunc(c.candidates(ctx, owner, func(k *kind) bool { return !k.mirrored() }), blocking) {
		return control.ErrAgain
	}
	return owner.removeFinalizers(ctx, func(f string) bool { return f == foreground })
}

// orphanDependents lists every kind afresh: a dependent that it missed would be
// deleted, which is the one thing that the user asked not to happen.
func (c *collector) orphanDependents(ctx context.Context, owner object) error {
	for _, o := range c.candidates(ctx, owner, func(*kind) bool { return true }) {
		if o.reference(owner) == nil {
			continue
		}
		rest := slices.DeleteFunc(slices.Clone(o.OwnerReferences), func(ref metav1.OwnerReference) bool { return ref.UID == owner.UID })
		if err := o.setOwners(ctx, rest); err != nil {
			return err
		}
	}
	return owner.removeFinalizers(ctx, func(f string) bool { return f == orphan })
}

// candidates returns objects that may depend on owner: everything within its
// reach of the kinds that live accepts, and what the graph knows besides.
func (c *collector) candidates(ctx context.Context, owner object, live func(*kind) bool) []object {
	kinds := c.catalog.served(func(k *kind) bool {
		return k.collected && (k.namespaced || owner.Namespace == "") && live(k)
	})
	// As in Kubernetes, a kind that cannot be listed does not hold up the others.
	objects, _ := listLive(ctx, kinds, owner.Namespace)
	for _, known := range c.graph.dependents(owner.UID) {
		if !slices.ContainsFunc(objects, func(o object) bool { return o.UID == known.UID }) {
			objects = append(objects, known)
		}
	}
	return objects
}
