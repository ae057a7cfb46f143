// Package schedule hands out tasks to workers, the most promising first.
package schedule

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"
)

// Task is a piece of work that needs one sandbox at a time.
type Task struct {
	// Rank orders the tasks, the lowest first.
	Rank int
	// Urgent marks the confirmation of a bug, which may go on past the budget.
	Urgent bool
	// Group names the tasks that share an account of the time that they have taken.
	Group string
	Run   func(context.Context)
}

// timePerRank is the time for which a group's tasks fall back by one rank. A group of slow tasks would otherwise starve the rest.
const timePerRank = 20 * time.Second

// Queue hands out tasks by rank, and those of one rank in the order in which they came. A task may add more.
// While there is other work, at most maxUrgent urgent tasks run at once, as they mostly wait and would hold up the search.
type Queue struct {
	changed                    *sync.Cond
	waiting                    []Task
	running, urgent, maxUrgent int
	spent                      map[string]time.Duration
}

// New makes an empty Queue.
func New(maxUrgent int) *Queue {
	return &Queue{changed: sync.NewCond(&sync.Mutex{}), maxUrgent: maxUrgent, spent: map[string]time.Duration{}}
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
		i := q.next()
		next := q.waiting[i]
		q.waiting = slices.Delete(q.waiting, i, i+1)
		q.count(next, 1)
		q.changed.L.Unlock()
		started := time.Now()
		do(next)
		q.changed.L.Lock()
		q.spent[next.Group] += time.Since(started)
		q.count(next, -1)
		q.changed.Broadcast()
	}
}

// next is the index of the task whose turn it is.
func (q *Queue) next() (best int) {
	lowest := math.MaxInt
	for i, t := range q.waiting {
		rank := t.Rank
		if !t.Urgent {
			rank += int(q.spent[t.Group] / timePerRank)
		}
		if rank < lowest && (!t.Urgent || q.urgent < q.maxUrgent) {
			best, lowest = i, rank
		}
	}
	return best
}

func (q *Queue) count(t Task, n int) {
	if q.running += n; t.Urgent {
		q.urgent += n
	}
}
