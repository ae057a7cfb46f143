package control

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"

	"github.com/reconform/reconform/internal/walltime"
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
	task    string
	handle  func(context.Context, K) error
	keys    workqueue.TypedInterface[K]
	backoff workqueue.TypedRateLimiter[K]
	clock   walltime.Clock

	mu     sync.Mutex
	alarms map[K]alarm
}

// An alarm is the earliest time at which a key has asked to be handled again.
type alarm struct {
	at   time.Time
	stop func() bool
}

// NewQueue returns a Queue that takes keys at once and handles them after [Queue.Start].
// The task names it in warnings.
func NewQueue[K comparable](g *Group, task string, handle func(context.Context, K) error) *Queue[K] {
	q := &Queue[K]{
		task: task, handle: handle, keys: workqueue.NewTyped[K](), clock: g.Clock, alarms: map[K]alarm{},
		backoff: workqueue.NewTypedItemExponentialFailureRateLimiter[K](firstRetry, lastRetry),
	}
	g.Go(func(ctx context.Context) {
		<-ctx.Done()
		q.keys.ShutDown()
		q.mu.Lock()
		defer q.mu.Unlock()
		for _, a := range q.alarms {
			a.stop()
		}
	})
	return q
}

// Add asks for key to be handled.
func (q *Queue[K]) Add(key K) { q.keys.Add(key) }

// AddAt asks for key to be handled at a later time. If it is handled before then, it has to ask again.
func (q *Queue[K]) AddAt(key K, at time.Time) {
	q.mu.Lock()
	defer q.mu.Unlock()
	pending, found := q.alarms[key]
	if found && !at.Before(pending.at) || q.keys.ShuttingDown() {
		return
	}
	if found {
		pending.stop()
	}
	q.alarms[key] = alarm{at: at, stop: q.clock.AfterFunc(at.Sub(q.clock.Now()), func() { q.Add(key) })}
}

func (q *Queue[K]) cancelAlarm(key K) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if pending, found := q.alarms[key]; found {
		pending.stop()
		delete(q.alarms, key)
	}
}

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
		q.cancelAlarm(key)
		if err := q.handle(ctx, key); err == nil || ctx.Err() != nil {
			q.backoff.Forget(key)
		} else {
			if q.backoff.NumRequeues(key) == failuresBeforeWarning && !errors.Is(err, ErrAgain) {
				slog.WarnContext(ctx, "cluster fakes: "+q.task+" keeps failing", "for", key, "error", err)
			}
			q.AddAt(key, q.clock.Now().Add(q.backoff.When(key)))
		}
		q.keys.Done(key)
	}
}
