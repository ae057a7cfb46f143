// Package follow runs a function again whenever certain objects change.
package follow

import (
	"context"
	"sync"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"

	"github.com/reconform/reconform/internal/walltime"
)

const (
	firstRetry = 10 * time.Millisecond
	lastRetry  = 2 * time.Second
)

// Changes calls pass after each change to the given collections, and again
// after an error, until ctx ends. Changes that come during a pass lead to one
// further pass. pass gets a cache of each collection, in the same order, and
// first runs when all are filled.
func Changes(ctx context.Context, collections []dynamic.ResourceInterface, pass func([]cache.Store) error) {
	ChangesAndTime(ctx, walltime.OrReal(nil), collections, func(stores []cache.Store) (time.Time, error) { return time.Time{}, pass(stores) })
}

// A TimedPass also returns when it is due again if nothing changes. The zero time means never.
type TimedPass func([]cache.Store) (due time.Time, err error)

// ChangesAndTime is Changes for a pass that depends on a clock.
func ChangesAndTime(ctx context.Context, clock walltime.Clock, collections []dynamic.ResourceInterface, pass TimedPass) {
	// client-go would report each watch that ends with the apiserver.
	ctx = logr.NewContext(ctx, logr.Discard())
	changed := make(chan struct{}, 1)
	signal := func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	var running sync.WaitGroup
	defer running.Wait()
	stores, informers := make([]cache.Store, len(collections)), make([]cache.Controller, len(collections))
	for i, c := range collections {
		stores[i], informers[i] = cache.NewInformerWithOptions(cache.InformerOptions{
			ObjectType: &unstructured.Unstructured{},
			ListerWatcher: &cache.ListWatch{
				ListWithContextFunc:  func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) { return c.List(ctx, o) },
				WatchFuncWithContext: func(ctx context.Context, o metav1.ListOptions) (watch.Interface, error) { return c.Watch(ctx, o) },
			},
			Handler: cache.ResourceEventHandlerFuncs{
				AddFunc: func(any) { signal() }, UpdateFunc: func(_, _ any) { signal() }, DeleteFunc: func(any) { signal() },
			},
		})
		running.Go(func() { informers[i].RunWithContext(ctx) })
	}
	for _, informer := range informers {
		select {
		case <-informer.HasSyncedChecker().Done():
		case <-ctx.Done():
			return
		}
	}
	for delay := firstRetry; ctx.Err() == nil; {
		began := clock.Now()
		due, err := pass(stores)
		if err != nil {
			due, delay = clock.Now().Add(delay), min(2*delay, lastRetry)
		} else {
			delay = firstRetry
		}
		stop := func() bool { return false }
		if !due.IsZero() {
			// The clock may have been set back since the pass has read it.
			stop = clock.AfterFunc(min(due.Sub(clock.Now()), due.Sub(began)), signal)
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
		stop()
	}
}
