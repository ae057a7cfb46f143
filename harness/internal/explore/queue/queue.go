// Package queue hands out the tasks of an exploration to its workers.
package queue

import (
	"context"
	"slices"
	"sync"
)

// Task is a piece of work that needs one sandbox at a time.
type Task struct {
	// Rank orders the tasks, the lowest first.
	Rank int
	// Urgent marks the confirmation of a bug, which may go on past the budget.
	Urgent bool
	Run    func(context.Context)
}

// Queue hands out tasks by rank, and those of one rank in the order in which they came. A task may add more.
// While there is other work, at most maxUrgent urgent tasks run at once, as they mostly wait and would hold up the search.
type Queue struct {
	changed                    *sync.Cond
	waiting                    []Task
	running, urgent, maxUrgent int
}

// New makes an empty Queue.
func New(maxUrgent int) *Queue {
	return &Queue{changed: sync.NewCond(&sync.Mutex{}), maxUrgent: maxUrgent}
}

// Push adds tasks.
func (q *Queue) Push(tasks ...Task) {
	q.changed.L.Lock()
	defer q.changed.L.Unlock()
	q.waiting = append(q.waiting, tasks...)
	slices.SortStableFunc(q.waiting, func(a, b Task) int { return a.Rank - b.Rank })
	q.changed.Broadcast()
}

// Serve gives do one task after another, until none is waiting or running.
func (q *Queue) Serve(do func(Task)) {
	q.changed.L.Lock()
	defer q.changed.L.Unlock()
	for len(q.waiting) > 0 || q.running > 0 {
		if len(q.waiting) == 0 {
			q.changed.Wait()
			continue
		}
		i := max(0, slices.IndexFunc(q.waiting, func(t Task) bool { return !t.Urgent || q.urgent < q.maxUrgent }))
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

func (q *Queue) count(t Task, n int) {
	if q.running += n; t.Urgent {
		q.urgent += n
	}
}
