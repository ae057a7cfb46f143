package kube

import (
	"context"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
	"k8s.io/klog/v2"
)

const (
	firstRetry = 20 * time.Millisecond
	lastRetry  = 10 * time.Second
)

// Queue hands keys to a reconciler, never the same key twice at once.
type Queue[K comparable] struct {
	name string
	keys workqueue.TypedRateLimitingInterface[K]
}

// NewQueue returns an empty queue. The name appears in the log.
func NewQueue[K comparable](name string) *Queue[K] {
	backoff := workqueue.NewTypedItemExponentialFailureRateLimiter[K](firstRetry, lastRetry)
	return &Queue[K]{name: name, keys: workqueue.NewTypedRateLimitingQueue(backoff)}
}

// Add asks for key to be reconciled.
func (q *Queue[K]) Add(key K) { q.keys.Add(key) }

// Run reconciles keys, and retries those that fail. It returns once ctx has
// ended and no reconcile is under way.
func (q *Queue[K]) Run(ctx context.Context, workers int, reconcile func(context.Context, K) error) {
	var running sync.WaitGroup
	for range workers {
		running.Go(func() {
			for q.next(ctx, reconcile) {
			}
		})
	}
	<-ctx.Done()
	q.keys.ShutDown()
	running.Wait()
}

func (q *Queue[K]) next(ctx context.Context, reconcile func(context.Context, K) error) bool {
	key, closed := q.keys.Get()
	if closed {
		return false
	}
	defer q.keys.Done(key)

	if err := reconcile(ctx, key); err == nil {
		q.keys.Forget(key)
	} else if ctx.Err() == nil {
		klog.FromContext(ctx).Info("Will retry", "controller", q.name, "key", key, "cause", err.Error())
		q.keys.AddRateLimited(key)
	}
	return ctx.Err() == nil
}
