// Package schedule runs tasks side by side, the most promising first.
package schedule

import (
	"container/heap"
	"context"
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
	// Group names tasks that belong together, such as those of one kind or one scenario.
	Group string
	// Serial keeps the task from starting while another of its Group runs. Tasks of other groups overtake it meanwhile.
	Serial bool
	// Alone makes the task wait, once its turn has come, until no other runs. No other starts until it has ended.
	Alone bool
	// Labels are the names by which Advance finds the task.
	Labels []string
	Run    func(context.Context)
}

// Options describes a Queue. The zero value runs one task at a time, by rank alone.
type Options struct {
	// Workers is how many tasks are at work at once. Spare is how many more may run after they have called StepAside.
	Workers, Spare int
	// MaxUrgent, if set, is how many urgent tasks run at once while there is other work.
	// They mostly wait, and would hold up the search.
	MaxUrgent int
	// ShareTime moves a group's tasks back as the group uses up time, so that slow tasks do not starve the rest.
	ShareTime bool
	// Spread prefers, among tasks of one rank, those of the group with the fewest running.
	Spread bool
}

// timePerRank is the time for which a group's tasks fall back by one rank, under ShareTime.
const timePerRank = 20 * time.Second

// Queue starts tasks by rank, and those of one rank in the order in which they came. A task may add more.
type Queue struct {
	options Options

	mu sync.Mutex
	// changed wakes Serve when a task has been added, has stepped aside or has ended.
	changed sync.Cond
	// lanes has the waiting tasks. No lane is empty.
	lanes map[laneKey]*lane
	// pushed counts all tasks so far, and lowestRank is at or below each of their ranks.
	pushed, lowestRank int
	// running counts the tasks that have started, working those that have not stepped aside, and urgent the urgent ones.
	running, working, urgent int
	runningInGroup           map[string]int
	spent                    map[string]time.Duration
}

// New makes an empty Queue.
func New(o Options) *Queue {
	o.Workers = max(1, o.Workers)
	q := &Queue{options: o, lanes: map[laneKey]*lane{}, runningInGroup: map[string]int{}, spent: map[string]time.Duration{}}
	q.changed.L = &q.mu
	return q
}

// Push adds tasks.
func (q *Queue) Push(tasks ...Task) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, t := range tasks {
		key := laneKey{group: t.Group, urgent: t.Urgent, serial: t.Serial}
		if q.lanes[key] == nil {
			q.lanes[key] = &lane{}
		}
		heap.Push(q.lanes[key], &entry{Task: t, arrival: q.pushed})
		q.pushed++
		q.lowestRank = min(q.lowestRank, t.Rank)
	}
	q.changed.Signal()
}

// Advance moves the first waiting task that has a label ahead of all others.
func (q *Queue) Advance(label string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	var first *entry
	var itsLane *lane
	for _, l := range q.lanes {
		for _, e := range *l {
			if slices.Contains(e.Labels, label) && (first == nil || e.before(first)) {
				first, itsLane = e, l
			}
		}
	}
	if first == nil {
		return
	}
	q.lowestRank--
	first.Rank = q.lowestRank
	heap.Fix(itsLane, slices.Index(*itsLane, first))
	q.changed.Signal()
}

// Run runs every task with the same context, also after that has ended. It returns when none is waiting or running.
func (q *Queue) Run(ctx context.Context) {
	q.Serve(func(t Task) { t.Run(ctx) })
}

// Serve is Run for a caller that chooses each task's context, or drops the task. It calls do concurrently.
// Only one call of Serve or Run may be under way.
func (q *Queue) Serve(do func(Task)) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.lanes) > 0 || q.running > 0 {
		next := q.take()
		switch {
		case next == nil:
			q.changed.Wait()
		case next.Alone:
			q.awaitIdle()
			q.start(next.Task, do)
			q.awaitIdle()
		default:
			q.start(next.Task, do)
		}
	}
}

func (q *Queue) awaitIdle() {
	for q.running > 0 {
		q.changed.Wait()
	}
}

// start runs a task in the background. The caller holds mu.
func (q *Queue) start(t Task, do func(Task)) {
	q.working++
	q.countRunning(t, 1)
	stepAside := sync.OnceFunc(func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.working--
		q.changed.Signal()
	})
	run := t.Run
	t.Run = func(ctx context.Context) { run(context.WithValue(ctx, stepAsideKey{}, stepAside)) }
	go func() {
		started := time.Now()
		// The task is counted out before its worker is free, so that the next choice knows of its end.
		defer stepAside()
		defer q.end(t, started)
		do(t)
	}()
}

func (q *Queue) end(t Task, started time.Time) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.spent[t.Group] += time.Since(started)
	q.countRunning(t, -1)
	q.changed.Signal()
}

func (q *Queue) countRunning(t Task, n int) {
	q.running += n
	q.runningInGroup[t.Group] += n
	if t.Urgent {
		q.urgent += n
	}
}

type stepAsideKey struct{}

// StepAside says that the task that was given ctx will mostly wait from now on, so that a spare worker may start another.
// It may be called more than once.
func StepAside(ctx context.Context) {
	if stepAside, inTask := ctx.Value(stepAsideKey{}).(func()); inTask {
		stepAside()
	}
}
