package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/engine/fault"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/engine/noise"
	"github.com/reconform/reconform/harness/internal/engine/oracle"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/sandbox"
)

// Recorded writes come without the test's checks. In their place, each write waits for the state that the clean runs had before it.

func (sc *scenario) isPaced() bool {
	_, paced := sc.job.Driver.(driver.Paced)
	return paced
}

// reproduce makes clean runs until they account for the states of the original run, before its deletions and at its end.
// Otherwise the replays would test something else than the test did.
func (sc *scenario) reproduce(ctx context.Context, r *runner.Runner) error {
	const failed = "without any fault, the recorded writes do not reproduce the test's run"
	for runs := 1; ; runs++ {
		pace := &pacedCleanRun{scenario: sc}
		outcome := sc.runPaced(ctx, r, pace)
		if outcome.Error != "" {
			return errors.New(outcome.Error)
		}
		if outcome.Failure != nil {
			return fmt.Errorf("%s: %s", failed, outcome.Failure.Message)
		}
		problems := sc.unreproduced(pace.teardowns)
		// It takes two runs to show which values vary by themselves.
		if problems == nil && (runs > 1 || len(sc.sameState(0, fault.Point{}).Clean) > 1) {
			return nil
		}
		if runs == cleanRuns {
			return fmt.Errorf("%s. In that run:\n%s", failed, r.Env.Redactor.String(finding.Text(problems...)))
		}
	}
}

// unreproduced says how the original run differs from the clean runs, at the first of the pauses where it does.
func (sc *scenario) unreproduced(pauses []int) []finding.Problem {
	for _, pause := range pauses {
		same := oracle.SameState{Clean: sc.baseline(pause), Comparison: noise.Recorded}
		if problems := same.Judge(oracle.Observation{State: sc.job.Driver.(driver.Paced).Original(pause)}); problems != nil {
			return problems
		}
	}
	return nil
}

func (sc *scenario) runPaced(ctx context.Context, r *runner.Runner, c *pacedCleanRun) runner.Outcome {
	job := sc.job
	job.Driver = job.Driver.(driver.Paced).PacedBy(c.pace)
	c.varying = sets.New[snapshot.Difference]()
	return r.Attempt(ctx, job, runner.Hooks{Passed: sc.keep(&c.recording), Mode: driver.Prompt})
}

// pacedCleanRun paces one clean run, and records it.
type pacedCleanRun struct {
	*scenario
	// awaitsTimers, if set, is a state for awaitTimers. The run ends at its pause.
	awaitsTimers *mismatch

	recording recording
	teardowns []int
	// varying has the differences that this run has waited out once, without their values. It does not wait for them again.
	varying sets.Set[snapshot.Difference]
}

func (c *pacedCleanRun) pace(ctx context.Context, s *sandbox.Sandbox, p driver.Pause) (goOn bool, _ error) {
	same := c.sameState(p.Index, fault.Point{})
	if len(same.Clean) == 0 {
		// There is no baseline to wait for yet, so the first run pauses for as long as the test did.
		s.Clock.Wait(ctx, s.Clock.Now().Add(p.Took), nil)
		s.AwaitQuiet(ctx, sandbox.Pace{Silence: limits.Time.Unchecked, Limit: limits.Time.Recovery})
	}
	o, err := awaitState(ctx, s, timeouts{convergence: p.Took + limits.Time.Patience}, func(state *snapshot.State) bool {
		return c.varying.HasAll(withoutValues(same.Differences(state))...)
	})
	c.varying.Insert(withoutValues(same.Differences(o.State))...)
	ahead := c.awaitsTimers
	endsHere := ahead != nil && ahead.pause == p.Index
	if err == nil && endsHere {
		o, err = c.awaitTimers(ctx, s, *ahead)
	}
	c.recording.states = append(c.recording.states, o.State)
	if p.BeforeTeardown {
		c.teardowns = append(c.teardowns, p.Index)
	}
	return !endsHere, err
}

// withoutValues takes the values out of differences.
func withoutValues(differences []snapshot.Difference) []snapshot.Difference {
	differences = slices.Clone(differences)
	for i := range differences {
		differences[i].Got, differences[i].Want = "", ""
	}
	return differences
}

// pace checks a replay after each write. It ends the run at the first state that stays wrong, or once
// the run has rejoined the clean ones and the deletions that follow have also gone as they should.
func (f *faultRun) pace(ctx context.Context, s *sandbox.Sandbox, p driver.Pause) (goOn bool, _ error) {
	// What follows a state that the subject never saw may rightly differ, so no later write would know what to wait for.
	skipped := f.id.Unchecked != "" && f.injected.Describe() != ""
	wait := f.wait
	wait.convergence += p.Took
	err := f.checkState(ctx, s, p.Index, wait)
	// A fault that strikes in Finish has to wait until the state is right.
	// Any earlier, its restart would be a crash in the midst of a reconcile.
	if err == nil && f.problems == nil && (p.BeforeTeardown || skipped) {
		f.injected.Finish(ctx)
		if f.injected.Describe() != "" {
			f.rejoined = true
			err = f.checkState(ctx, s, p.Index, wait)
		}
	}
	return f.problems == nil && !skipped && (!f.rejoined || !p.AfterTeardown), err
}
