package replay

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/engine/schedule"
)

// runChains runs the tiers of chains, one tier after another and the chains side by side, until none is left or the run has to end.
func (p *Replayer) runChains(ctx context.Context, r *runner.Runner, results *results, tiers ...[]Chain) {
	started := time.Now()
	overBudget := func() bool { return p.Budget > 0 && time.Since(started) > p.Budget }
	goOn := func() bool {
		lost := cmp.Or(r.Env.Err(), r.Err())
		if lost != nil {
			results.giveUp(lost)
		}
		return lost == nil && !results.done() && ctx.Err() == nil && !overBudget()
	}
	// Replays of one scenario that run side by side tend to fail for one cause, and each would then be confirmed. Hence Spread.
	queue := schedule.New(schedule.Options{Workers: r.Parallel, Spare: r.Spare, Spread: true})
	var notTried atomic.Int64
	for tier, chains := range tiers {
		for _, chain := range chains {
			sc := p.scenarioNamed(chain.Scenario())
			task := sc.task(tier, chain)
			task.Run = func(ctx context.Context) {
				if !goOn() {
					notTried.Add(int64(len(chain)))
					return
				}
				left := chainRunner{scenario: sc, runner: r, results: results}.run(ctx, chain, goOn)
				notTried.Add(int64(len(left)))
				// A class whose replay never came to its moment gets another try at once.
				for _, class := range results.uncovered(chain) {
					queue.Advance(class)
				}
			}
			queue.Push(task)
		}
	}
	queue.Run(ctx)
	if overBudget() {
		results.report.OverBudget = int(notTried.Load())
	}
}

// task says when a chain of the scenario may run. The caller sets Run.
func (sc *scenario) task(tier int, chain Chain) schedule.Task {
	// Two runs of a scenario with commands might use the same file or port.
	task := schedule.Task{Rank: 2 * tier, Group: chain.Scenario(), Serial: sc.runsCommands, Alone: sc.job.Exclusive != ""}
	if task.Alone {
		task.Rank++ // They come last in their tier, so that the others have to make way only once.
	}
	for _, id := range chain {
		task.Labels = append(task.Labels, id.ClassName())
	}
	return task
}
