package runner

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"github.com/reconform/reconform/harness/internal/engine/schedule"
)

const (
	// waitingAfter is the silence in kuttl's log after which a case is taken to be waiting, and to need no core.
	waitingAfter = 500 * time.Millisecond
	// maxTurn is the time after which a case that keeps logging gives up its core all the same.
	maxTurn = 2 * time.Second
)

// SideBySide is how many runs keep this machine's cores at work.
// It is more than there are cores, since a run spends much of its time waiting.
func SideBySide() int { return 2 + 2*runtime.GOMAXPROCS(0) }

// Each calls do for 0 to n-1: in parallel, and then one at a time for those that run alone.
func (r *Runner) Each(n int, alone func(int) bool, do func(int)) {
	queue := schedule.New(schedule.Options{Workers: r.Parallel})
	for i := range n {
		queue.Push(task(alone(i), func(context.Context) { do(i) }))
	}
	queue.Run(context.Background())
}

// task ranks those that run alone last, so that the others have to make way only once.
func task(alone bool, run func(context.Context)) schedule.Task {
	if alone {
		return schedule.Task{Rank: 1, Alone: true, Run: run}
	}
	return schedule.Task{Run: run}
}

// jobQueue runs Parallel jobs at once, of which only Cores are at work. The others have stepped aside.
func (o Options) jobQueue() *schedule.Queue {
	parallel := max(1, o.Parallel)
	workers := min(parallel, cmp.Or(o.Cores, parallel))
	return schedule.New(schedule.Options{Workers: workers, Spare: parallel - workers})
}

// stepAsideWhenWaiting lets the next job start once this one only waits. logged is to be called for each line of kuttl's log.
func stepAsideWhenWaiting(ctx context.Context) (logged func()) {
	stepAside := func() { schedule.StepAside(ctx) }
	silence := time.AfterFunc(waitingAfter, stepAside)
	time.AfterFunc(maxTurn, stepAside)
	return func() { silence.Reset(waitingAfter) }
}
