package control

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
)

// Object is a pointer to an API type.
type Object interface {
	comparable
	runtime.Object
	metav1.Object
}

// A Source lists and watches one kind, as client-go's clients do.
type Source[L runtime.Object] interface {
	List(context.Context, metav1.ListOptions) (L, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

// A Mirror is the local copy of one kind, without managedFields. Unlike an
// informer, it can wait until it shows a given write, and it knows whether its
// watch is open. What it returns must not be modified.
type Mirror[T Object] struct {
	// Trim, if set, drops what is not needed from an object before it is kept.
	Trim func(T)

	name    string
	source  cache.ListerWatcher
	changed func(before, after T)
	started chan struct{}

	mu       sync.Mutex
	objects  map[string]map[string]T // by namespace and name
	views    map[string]*view[T]     // by namespace, for those that have been read since they changed
	revision uint64                  // the highest seen
	openedAt time.Time               // zero while no watch is open
	startErr error
	progress chan struct{} // closed and replaced on each change
}

// NewMirror returns a Mirror that calls changed after each change, with nil for
// an object that did not exist before or does not exist now.
func NewMirror[T Object, L runtime.Object](name string, source Source[L], changed func(before, after T)) *Mirror[T] {
	m := &Mirror[T]{
		name: name, changed: changed, objects: map[string]map[string]T{}, views: map[string]*view[T]{},
		started: make(chan struct{}), progress: make(chan struct{}),
	}
	m.source = listThenWatch{&cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
			return source.List(ctx, o)
		},
		WatchFuncWithContext: func(ctx context.Context, o metav1.ListOptions) (watch.Interface, error) {
			w, err := source.Watch(ctx, o)
			m.noteWatch(err)
			if err != nil {
				return nil, err
			}
			return notifyingWatch{w, func() { m.noteWatch(context.Canceled) }}, nil
		},
	}}
	return m
}

// listThenWatch opts out of streaming lists: they wait for etcd's progress
// report, while a plain list is answered from the apiserver's cache at once.
type listThenWatch struct{ *cache.ListWatch }

func (listThenWatch) IsWatchListSemanticsUnSupported() bool { return true }

type notifyingWatch struct {
	watch.Interface
	stopped func()
}

func (w notifyingWatch) Stop() {
	w.stopped()
	w.Interface.Stop()
}

// noteWatch records that a watch has opened or, with an error, that none is open.
func (m *Mirror[T]) noteWatch(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.openedAt = time.Time{}
	if err == nil {
		m.openedAt = time.Now()
	}
	select {
	case <-m.started:
	default:
		m.startErr = err
		close(m.started)
	}
}

// Run keeps the Mirror up to date until ctx ends.
func (m *Mirror[T]) Run(ctx context.Context) {
	reflector := cache.NewReflectorWithOptions(m.source, nil, reflected[T]{m}, cache.ReflectorOptions{Name: m.name})
	for failures := 0; ctx.Err() == nil; {
		err := reflector.ListAndWatchWithContext(ctx)
		if err == nil {
			failures = 0
		} else {
			m.noteWatch(err)
			if failures++; failures == failuresBeforeWarning && ctx.Err() == nil {
				slog.WarnContext(ctx, "cluster fakes: cannot watch "+m.name, "error", err)
			}
		}
		select {
		case <-time.After(min(2*firstRetry<<min(failures, 16), lastRetry)):
		case <-ctx.Done():
		}
	}
}

// Started waits for the first attempt to list and watch, and returns its error.
func (m *Mirror[T]) Started(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-m.started:
	}
	if m.startErr != nil {
		return fmt.Errorf("watching %s: %w", m.name, m.startErr)
	}
	return nil
}

// Current reports whether the watch is open and has had time to replay what
// happened before. Otherwise the Mirror may lack objects of any age.
func (m *Mirror[T]) Current() bool {
	const replay = 500 * time.Millisecond
	m.mu.Lock()
	defer m.mu.Unlock()
	return !m.openedAt.IsZero() && time.Since(m.openedAt) > replay
}

// Get returns an object, or nil.
func (m *Mirror[T]) Get(namespace, name string) T {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.objects[namespace][name]
}

// All returns the objects of every namespace.
func (m *Mirror[T]) All() []T {
	m.mu.Lock()
	defer m.mu.Unlock()
	var all []T
	for _, objects := range m.objects {
		all = slices.AppendSeq(all, maps.Values(objects))
	}
	return all
}

// Namespaces returns the namespaces that hold an object.
func (m *Mirror[T]) Namespaces() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Keys(m.objects))
}

// AwaitWrite blocks until the Mirror shows the write that returned written.
func (m *Mirror[T]) AwaitWrite(ctx context.Context, written metav1.Object) error {
	return m.await(ctx, func() bool { return m.revision >= Revision(written) })
}

// AwaitDeletion blocks until the Mirror shows that o, which it held, is gone or going.
func (m *Mirror[T]) AwaitDeletion(ctx context.Context, o T) error {
	return m.Await(ctx, o, func(now T) bool { return now.GetDeletionTimestamp() != nil })
}

// Await blocks until the Mirror shows that o is gone, or that it has changed so that done holds.
func (m *Mirror[T]) Await(ctx context.Context, o T, done func(T) bool) error {
	return m.await(ctx, func() bool {
		now, found := m.objects[o.GetNamespace()][o.GetName()]
		return !found || now.GetUID() != o.GetUID() || done(now)
	})
}

func (m *Mirror[T]) await(ctx context.Context, done func() bool) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	for {
		m.mu.Lock()
		ok, progress := done(), m.progress
		m.mu.Unlock()
		if ok {
			return nil
		}
		select {
		case <-progress:
		case <-ctx.Done():
			return fmt.Errorf("waiting for the watch on %s: %w", m.name, ctx.Err())
		}
	}
}

// Clear forgets every object as if it had been deleted. Run must have returned.
func (m *Mirror[T]) Clear() {
	for _, o := range m.All() {
		m.record(o, false)
	}
}

// Revision returns the etcd revision of an object's last change, or 0.
func Revision(o metav1.Object) uint64 {
	revision, _ := strconv.ParseUint(o.GetResourceVersion(), 10, 64)
	return revision
}
