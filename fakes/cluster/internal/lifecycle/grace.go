package lifecycle

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

// grace is how long Kubernetes leaves the content of a deleted namespace alone.
const grace = 5 * time.Second

// allowGrace reports whether a namespace's content must stay for now. An
// operator that is finalizing something may need the rest, such as a Secret,
// and in Kubernetes it would have it. The wait ends with the finalizer.
func (s *sweeper) allowGrace(ctx context.Context, ns *corev1.Namespace, content []object) (bool, error) {
	now, end := s.store.Now().Time, s.graceEnds.Get(ns)
	if end.IsZero() || end.After(now.Add(grace)) { // the clock may have been set back
		end = now.Add(grace)
		s.graceEnds.Set(ns, end)
	}
	if s.store.Emptying(ns.Name) || !now.Before(end) {
		return false, nil
	}
	wait, err := s.finalizing(ctx, ns, content)
	if wait {
		s.queue.AddAt(ns.Name, end)
	}
	return wait, err
}

func operatorsFinalizer(finalizer string) bool {
	return finalizer != foreground && finalizer != orphan && !isProtection(finalizer)
}

// finalizing reports whether an operator's finalizer holds the namespace, or
// something that is on its way out whatever becomes of the namespace.
func (s *sweeper) finalizing(ctx context.Context, ns *corev1.Namespace, content []object) (bool, error) {
	if slices.ContainsFunc(ns.Finalizers, operatorsFinalizer) {
		return true, nil
	}
	seen := sets.New[types.UID]()
	for _, o := range content {
		if !slices.ContainsFunc(o.Finalizers, operatorsFinalizer) {
			continue
		}
		if o.deleting() {
			return true, nil
		}
		if going, err := s.going(ctx, o.kind, ns.Name, o.Name, o.UID, seen); going || err != nil {
			return going, err
		}
	}
	return false, nil
}

// going reports whether an object has been deleted, or is about to be
// collected. It asks the apiserver, since a test deletes the object and its
// namespace so close together that a mirror may show only the latter.
func (s *sweeper) going(ctx context.Context, k *kind, namespace, name string, uid types.UID, seen sets.Set[types.UID]) (bool, error) {
	if k == nil || seen.Has(uid) {
		return false, nil
	}
	seen.Insert(uid)
	if !k.namespaced {
		namespace = ""
	}
	live, err := k.in(namespace).Get(ctx, name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return true, nil
	case err != nil:
		return false, err
	case live.UID != uid || live.DeletionTimestamp != nil:
		return true, nil
	}
	for _, ref := range live.OwnerReferences {
		if ref.Kind == "Namespace" {
			return false, nil // that owner goes only after its content
		}
		if going, err := s.going(ctx, s.catalog.lookup(groupKind(ref)), namespace, ref.Name, ref.UID, seen); !going || err != nil {
			return false, err
		}
	}
	return len(live.OwnerReferences) > 0, nil
}
