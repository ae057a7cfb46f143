package explore

import (
	"context"
	"slices"
	"sync"
)

// task is a piece of work that needs one sandbox at a time.
type task struct {
	// rank orders the tasks, the lowest first.
	rank int
	// urgent marks the confirmation of a bug, which may go on past the budget.
	urgent bool
	run    func(context.Context)
}

// queue hands out tasks by rank, and those of one rank in the order in which they came. A task may add more.
// While there is other work, at most maxUrgent urgent tasks run at once, as they mostly wait and would hold up the search.
type queue struct {
	changed                    *sync.Cond
	waiting                    []task
	running, urgent, maxUrgent int
}

func newQueue(maxUrgent int) *queue {
	return &queue{changed: sync.NewCond(&sync.Mutex{}), maxUrgent: maxUrgent}
}

func (q *queue) push(tasks ...task) {
	q.changed.L.Lock()
	defer q.changed.L.Unlock()
	q.waiting = append(q.waiting, tasks...)
	slices.SortStableFunc(q.waiting, func(a, b task) int { return a.rank - b.rank })
	q.changed.Broadcast()
}

// serve gives do one task after another, until none is waiting or running.
func (q *queue) serve(do func(task)) {
	q.changed.L.Lock()
	defer q.changed.L.Unlock()
	for len(q.waiting) > 0 || q.running > 0 {
		if len(q.waiting) == 0 {
			q.changed.Wait()
			continue
		}
		i := max(0, slices.IndexFunc(q.waiting, func(t task) bool { return !t.urgent || q.urgent < q.maxUrgent }))
		next := q.waiting[i]
		q.waiting = slices.Delete(q.waiting, i, i+1)
		q.count(next, 1)
		q.changed.L.Unlock()
		do(next)
		q.changed.L.Lock()
		q.count(next, -1)
		q.changed.Broadcast()
	}
}

func (q *queue) count(t task, n int) {
	if q.running += n; t.urgent {
		q.urgent += n
	}
}
