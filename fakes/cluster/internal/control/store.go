package control

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A Store holds the tables and loops of one set of fakes. A kind is watched
// once, and only if a fake has asked for its table before [Store.Watch].
type Store struct {
	Group *Group
	API   *API
	// Demand is nil unless details are left out.
	Demand *Demand

	tables     map[Resource]Watcher
	mirrors    []Watcher
	loops      []*Loop
	founding   []func(context.Context) error
	namespaces *Table[*corev1.Namespace]
	emptying   *Memo[*corev1.Namespace, bool]
}

// NewStore returns a Store that has only the table of namespaces.
func NewStore(group *Group, api *API) *Store {
	s := &Store{Group: group, API: api, tables: map[Resource]Watcher{}}
	s.namespaces = s.Namespaces()
	s.emptying = NewMemo[bool](s.namespaces)
	return s
}

// A Resource says what a table holds.
type Resource struct {
	Name          string
	ClusterScoped bool
	// Fields is a field selector, for a table that needs only some objects.
	Fields string
}

// TableOf returns the table for a resource whose objects are like example, an empty one.
func TableOf[T Object](s *Store, example T, r Resource) *Table[T] {
	if t, found := s.tables[r].(*Table[T]); found {
		return t
	}
	t := &Table[T]{Client: func(namespace string) Client[T] {
		if r.ClusterScoped {
			namespace = ""
		}
		return ClientFor(s.API, example, r.Name, namespace)
	}}
	t.Mirror = NewMirror(r.Name, selected[T]{t.Client(""), r.Fields}, func(before, after T) {
		for _, notify := range t.listeners {
			notify(before, after)
		}
	})
	s.tables[r], s.mirrors = t, append(s.mirrors, t)
	return t
}

// Now returns the cluster's time.
func (s *Store) Now() metav1.Time { return metav1.NewTime(s.Group.Clock.Now()) }

// Watch returns once every table is watching.
func (s *Store) Watch() error { return s.Group.Watch(s.mirrors...) }

// Found adds a step that creates what a cluster has from its beginning. It runs once, in [Store.Start].
func (s *Store) Found(step func(*Pass) error) {
	s.founding = append(s.founding, func(ctx context.Context) error { return step(&Pass{Ctx: ctx, store: s}) })
}

// Start runs the loops. It returns once the cluster-scoped objects are in
// order, so that the first test does not find a cluster half made.
func (s *Store) Start() error {
	var first errgroup.Group
	ctx := s.Group.Context()
	for _, step := range s.founding {
		first.Go(func() error { return step(ctx) })
	}
	for _, l := range s.loops {
		first.Go(func() error {
			if l.sync(ctx, "") != nil {
				l.Wake("") // the queue tries again, and reports what keeps failing
			}
			return nil
		})
	}
	if err := first.Wait(); err != nil && !errors.Is(err, ErrAgain) {
		return err
	}
	for _, l := range s.loops {
		l.queue.Start(s.Group)
	}
	s.Demand.start(s.Group)
	return nil
}

// Terminating reports whether a namespace is known to be on its way out.
func (s *Store) Terminating(namespace string) bool {
	ns := s.namespaces.Get("", namespace)
	return ns != nil && ns.DeletionTimestamp != nil
}

// MarkEmptying records that a namespace's content is being deleted, so that no status there is worth a write.
func (s *Store) MarkEmptying(ns *corev1.Namespace) { s.emptying.Set(ns, true) }

// Emptying reports whether MarkEmptying was called for a namespace that still exists.
func (s *Store) Emptying(namespace string) bool {
	ns := s.namespaces.Get("", namespace)
	return ns != nil && s.emptying.Get(ns)
}
