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
type queue struct {
	changed *sync.Cond
	waiting []task
	running int
}

func newQueue() *queue { return &queue{changed: sync.NewCond(&sync.Mutex{})} }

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
		next := q.waiting[0]
		q.waiting, q.running = q.waiting[1:], q.running+1
		q.changed.L.Unlock()
		do(next)
		q.changed.L.Lock()
		q.running--
		q.changed.Broadcast()
	}
}
