package campaign

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/engine/replay"
	"github.com/reconform/reconform/harness/internal/engine/runner"
)

// isSerial is true of a scenario that runs commands, since two runs of it might use the same file or port.
func (c *Campaign) isSerial(scenario string) bool { return c.trials[scenario].runsCommands }

func (c *Campaign) runsAlone(chain replay.Chain) bool {
	return c.trials[chain.Scenario()].job.Exclusive != ""
}

// aloneLast makes two tiers of chains, so that the workers stop only once for those that must run alone.
func (c *Campaign) aloneLast(chains []replay.Chain) [][]replay.Chain {
	var together, alone []replay.Chain
	for _, chain := range chains {
		if c.runsAlone(chain) {
			alone = append(alone, chain)
		} else {
			together = append(together, chain)
		}
	}
	return [][]replay.Chain{together, alone}
}

// work runs chains side by side, until the queue is empty or the campaign has ended.
func (c *Campaign) work(ctx context.Context, r *runner.Runner, queue *replay.Queue, tally *tally) {
	started := time.Now()
	late := func() bool { return c.Budget > 0 && time.Since(started) > c.Budget }
	goOn := func() bool {
		lost := cmp.Or(r.Env.Err(), r.Err())
		if lost != nil {
			tally.giveUp(lost)
		}
		return lost == nil && !tally.done() && ctx.Err() == nil && !late()
	}
	var host sync.RWMutex
	runWorkers(max(1, r.Parallel), r.Spare, func(stepAside func()) (more bool) {
		if !goOn() {
			return false
		}
		chain, done := queue.Take()
		if chain == nil {
			return false
		}
		defer done()
		turn := host.RLocker()
		if c.runsAlone(chain) {
			turn = &host
		}
		turn.Lock()
		defer turn.Unlock()
		if left := (inquiry{c.trials[chain.Scenario()], r, tally, stepAside}).run(ctx, chain, goOn); late() {
			tally.skip(len(left))
		}
		// A class whose replay never came to its moment gets another try at once.
		for _, class := range tally.uncovered(chain) {
			queue.Advance(class)
		}
		return true
	})
	if late() {
		tally.skip(queue.Drain())
	}
}

// runWorkers calls next, so many times side by side, until it has no more to do.
// A call that is going to wait for long steps aside, so that a spare worker takes its place.
func runWorkers(parallel, spare int, next func(stepAside func()) (more bool)) {
	busy := make(chan struct{}, parallel)
	var workers sync.WaitGroup
	for range parallel + spare {
		workers.Go(func() {
			for more := true; more; {
				busy <- struct{}{}
				stepAside := sync.OnceFunc(func() { <-busy })
				more = next(stepAside)
				stepAside()
			}
		})
	}
	workers.Wait()
}
