package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

// A sweeper empties deleted namespaces. It takes their content from the mirrors,
// and lists only the kinds that have no current one. An object so new that its
// mirror shows it only after the namespace has gone is deleted then.
type sweeper struct {
	catalog    *catalog
	client     control.Client[*corev1.Namespace]
	namespaces *control.Table[*corev1.Namespace]
	store      *control.Store
	queue      *control.Queue[string]
	graceEnds  *control.Memo[*corev1.Namespace, time.Time]

	mu      sync.Mutex
	endedAt map[string]uint64 // the revision at which a namespace of this name last went
}

// DeleteNamespaces empties each deleted namespace, and lets it go once the
// finalizers of its content have.
func (f *Fakes) DeleteNamespaces() {
	namespaces := f.store.Namespaces()
	s := &sweeper{
		catalog: f.catalog, client: namespaces.Client(""), namespaces: namespaces, store: f.store,
		graceEnds: control.NewMemo[time.Time](namespaces), endedAt: map[string]uint64{},
	}
	queue := control.NewQueue(f.store.Group, "namespace deletion", s.sync)
	s.queue = queue
	namespaces.OnChange(func(before, after *corev1.Namespace) {
		if after == nil {
			s.mu.Lock()
			s.endedAt[before.Name] = control.Revision(before)
			s.mu.Unlock()
		}
		if after == nil || after.DeletionTimestamp != nil {
			queue.Add(cmp.Or(after, before).Name)
		}
	})
	f.catalog.onObject = append(f.catalog.onObject, func(o object, exists bool) {
		if o.Namespace != "" && (f.store.Terminating(o.Namespace) || exists && s.mayBeLeftOver(o)) {
			queue.Add(o.Namespace)
		}
	})
	f.queues = append(f.queues, queue)
}

func (s *sweeper) ended(namespace string) uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.endedAt[namespace]
}

func (s *sweeper) mayBeLeftOver(o object) bool {
	ended := s.ended(o.Namespace)
	return ended > 0 && (control.Revision(o) < ended || s.namespaces.Get("", o.Namespace) == nil)
}

func (s *sweeper) sync(ctx context.Context, name string) error {
	// The content is read before the namespace, so that it cannot belong to a
	// successor of the same name.
	content := s.catalog.mirroredIn(name)
	if len(content) == 0 && s.namespaces.Get("", name) == nil {
		return nil
	}
	ns, err := s.client.Get(ctx, name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return deleteMirrored(ctx, content)
	case err != nil:
		return err
	case ns.DeletionTimestamp == nil:
		ended := s.ended(name)
		return deleteMirrored(ctx, slices.DeleteFunc(content, func(o object) bool { return control.Revision(o) >= ended }))
	case !slices.Contains(ns.Spec.Finalizers, corev1.FinalizerKubernetes):
		return deleteMirrored(ctx, content)
	}

	if wait, err := s.allowGrace(ctx, ns, content); wait || err != nil {
		return err
	}
	s.store.MarkEmptying(ns)
	remaining, failure := s.empty(ctx, name, content)
	if failure == nil && slices.ContainsFunc(remaining, func(o object) bool { return !o.deleting() }) {
		return control.ErrAgain // it came in the meantime
	}
	// Nobody can act on the conditions of a namespace that goes with the next request.
	stays := failure != nil || len(remaining) > 0 || len(ns.Finalizers) > 0 || len(ns.Spec.Finalizers) > 1
	if stays && setDeletionConditions(&ns.Status, remaining, failure, s.store.Now()) {
		if ns, err = s.client.UpdateStatus(ctx, ns, metav1.UpdateOptions{}); err != nil {
			return ignoreNotFound(err)
		}
	}
	switch {
	case failure != nil:
		return failure
	case slices.ContainsFunc(remaining, func(o object) bool { return !o.kind.mirrored() }):
		return control.ErrAgain // no watch will tell when these go
	case len(remaining) > 0:
		return nil
	}
	ns.Spec.Finalizers = slices.DeleteFunc(ns.Spec.Finalizers, func(f corev1.FinalizerName) bool { return f == corev1.FinalizerKubernetes })
	return ignoreNotFound(s.client.GetClient().Put().Resource("namespaces").Name(name).SubResource("finalize").Body(ns).Do(ctx).Error())
}

// empty deletes a namespace's content, and returns what is still there. As in
// Kubernetes, nothing else is touched until the Pods have gone.
func (s *sweeper) empty(ctx context.Context, namespace string, content []object) ([]object, error) {
	notPod := func(o object) bool { return !o.isPod() }
	err := deleteMirrored(ctx, slices.DeleteFunc(slices.Clone(content), notPod))
	if pods := slices.DeleteFunc(s.catalog.mirroredIn(namespace), notPod); len(pods) > 0 {
		return pods, err
	}

	err = deleteMirrored(ctx, slices.DeleteFunc(content, func(o object) bool { return !notPod(o) }))
	unmirrored := s.catalog.served(func(k *kind) bool { return k.namespaced && !k.mirrored() })
	for _, k := range unmirrored {
		if k.mirror != nil {
			k.watch() // it saves a list for each later namespace
		}
	}
	remaining, listErr := deleteListed(ctx, unmirrored, namespace)
	for _, o := range s.catalog.mirroredIn(namespace) {
		if !slices.Contains(unmirrored, o.kind) {
			remaining = append(remaining, o)
		}
	}
	return remaining, errors.Join(err, listErr)
}

// deleteMirrored deletes objects, and returns once their mirrors show it.
func deleteMirrored(ctx context.Context, objects []object) error {
	var deletions errgroup.Group
	deletions.SetLimit(8)
	for _, o := range objects {
		// Deleting again is not idle for these two: it takes their finalizer off.
		if o.deleting() && !o.awaits(foreground) && !o.awaits(orphan) {
			continue
		}
		deletions.Go(func() error {
			err := o.delete(ctx, metav1.DeletePropagationBackground, metav1.Preconditions{UID: &o.UID})
			if err != nil || !o.kind.mirrored() {
				return err
			}
			return o.kind.mirror.AwaitDeletion(ctx, o.PartialObjectMetadata)
		})
	}
	return deletions.Wait()
}

// deleteListed deletes whatever some kinds have in a namespace, and returns what is still there.
func deleteListed(ctx context.Context, kinds []*kind, namespace string) ([]object, error) {
	objects, err := listLive(ctx, kinds, namespace)
	occupied := sets.New[*kind]()
	for _, o := range objects {
		if !o.deleting() {
			occupied.Insert(o.kind)
		}
	}
	options := metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}
	for k := range occupied {
		err = errors.Join(err, ignoreNotFound(k.in(namespace).DeleteCollection(ctx, options, metav1.ListOptions{})))
	}
	left, listErr := listLive(ctx, occupied.UnsortedList(), namespace)
	return append(slices.DeleteFunc(objects, func(o object) bool { return occupied.Has(o.kind) }), left...), errors.Join(err, listErr)
}
