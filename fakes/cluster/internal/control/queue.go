package control

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"k8s.io/client-go/util/workqueue"
)

// ErrAgain asks for another try later, without anything being wrong.
var ErrAgain = errors.New("not yet")

const (
	firstRetry = 5 * time.Millisecond
	lastRetry  = 2 * time.Second
	// Conflicts are routine, so only a run of failures (about 3 s) is logged, and only once.
	failuresBeforeWarning = 9
)

// A Queue hands keys to a function, one worker to a key at a time, and tries
// again after an error.
type Queue[K comparable] struct {
	task   string
	handle func(context.Context, K) error
	keys   workqueue.TypedRateLimitingInterface[K]
}

// NewQueue returns a Queue that takes keys at once and handles them after [Queue.Start].
// The task names it in warnings.
func NewQueue[K comparable](g *Group, task string, handle func(context.Context, K) error) *Queue[K] {
	keys := workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[K](firstRetry, lastRetry))
	g.Go(func(ctx context.Context) {
		<-ctx.Done()
		keys.ShutDown()
	})
	return &Queue[K]{task: task, handle: handle, keys: keys}
}

// Add asks for key to be handled.
func (q *Queue[K]) Add(key K) { q.keys.Add(key) }

// AddAfter asks for key to be handled later.
func (q *Queue[K]) AddAfter(key K, delay time.Duration) { q.keys.AddAfter(key, delay) }

// Start runs the workers.
func (q *Queue[K]) Start(g *Group) {
	const workers = 8 // they mostly wait for the apiserver
	for range workers {
		g.Go(q.work)
	}
}

func (q *Queue[K]) work(ctx context.Context) {
	for {
		key, closed := q.keys.Get()
		if closed || ctx.Err() != nil {
			return
		}
		if err := q.handle(ctx, key); err == nil || ctx.Err() != nil {
			q.keys.Forget(key)
		} else {
			if q.keys.NumRequeues(key) == failuresBeforeWarning && !errors.Is(err, ErrAgain) {
				slog.WarnContext(ctx, "cluster fakes: "+q.task+" keeps failing", "for", key, "error", err)
			}
			q.keys.AddRateLimited(key)
		}
		q.keys.Done(key)
	}
}
