package campaign

import (
	"context"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/replay"
	"github.com/reconform/reconform/harness/internal/runner"
)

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
	goOn := func() bool { return !tally.done() && ctx.Err() == nil && r.Env.Err() == nil && !late() }
	var host sync.RWMutex
	var workers sync.WaitGroup
	for range max(1, r.Parallel) {
		workers.Go(func() {
			for goOn() {
				chain, done := queue.Take()
				if chain == nil {
					return
				}
				turn := host.RLocker()
				if c.runsAlone(chain) {
					turn = &host
				}
				turn.Lock()
				if left := c.runChain(ctx, r, chain, goOn, tally); late() {
					tally.skip(len(left))
				}
				turn.Unlock()
				// A class whose replay never came to its moment gets another try at once.
				for _, class := range tally.uncovered(chain) {
					queue.Advance(class)
				}
				done()
			}
		})
	}
	if workers.Wait(); late() {
		tally.skip(queue.Drain())
	}
}

// runChain runs replays with their confirmations, all on one control plane, and returns those that it did not get to.
func (c *Campaign) runChain(ctx context.Context, r *runner.Runner, chain replay.Chain, goOn func() bool, tally *tally) (left replay.Chain) {
	t := c.trials[chain.Scenario()]
	defer t.takeTurn()()
	reserved, release, err := r.Reserve(ctx)
	if err != nil {
		tally.fail(chain[0], err)
		return chain
	}
	defer release()
	for q := (inquiry{t, reserved, tally}); len(chain) > 0 && goOn(); {
		chain = q.try(ctx, chain)
	}
	return chain
}
