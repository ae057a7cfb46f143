package campaign

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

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

func (t *trial) isPaced() bool {
	_, paced := t.job.Driver.(driver.Paced)
	return paced
}

// reproduce makes clean runs until they account for the states of the original run, before its deletions and at its end.
// Otherwise the replays would test something else than the test did.
func (t *trial) reproduce(ctx context.Context, r *runner.Runner) error {
	const failed = "without any fault, the recorded writes do not reproduce the test's run"
	for runs := 1; ; runs++ {
		pace := &cleanPace{trial: t}
		if outcome := t.runPaced(ctx, r, pace); outcome.Error != "" {
			return errors.New(outcome.Error)
		} else if outcome.Failure != nil {
			return fmt.Errorf("%s: %s", failed, outcome.Failure.Message)
		}
		// It takes two runs to show which values vary by themselves.
		if problems := t.unreproduced(pace.peaks); problems == nil && (runs > 1 || len(t.sameState(0, fault.Point{}).Clean) > 1) {
			return nil
		} else if runs == cleanRuns {
			return fmt.Errorf("%s. In that run:\n%s", failed, r.Env.Redactor.String(finding.Text(problems...)))
		}
	}
}

// unreproduced says how the original run differs from the clean runs, at the first of the pauses where it does.
func (t *trial) unreproduced(pauses []int) []finding.Problem {
	for _, pause := range pauses {
		same := oracle.SameState{Clean: t.baseline(pause), Comparison: noise.Recorded}
		if problems := same.Judge(oracle.Observation{State: t.job.Driver.(driver.Paced).Original(pause)}); problems != nil {
			return problems
		}
	}
	return nil
}

func (t *trial) runPaced(ctx context.Context, r *runner.Runner, c *cleanPace) runner.Outcome {
	job := t.job
	job.Driver = job.Driver.(driver.Paced).PacedBy(c.pace)
	c.varying = sets.New[snapshot.Difference]()
	return r.Attempt(ctx, job, runner.Hooks{Passed: t.keep(&c.recording)})
}

// cleanPace paces one clean run, and records it.
type cleanPace struct {
	*trial
	// lingerFor, if set, is a state that may only be ahead of the clean runs. A test need not wait for the subject's timers, and a restart cuts them short.
	lingerFor *suspect

	recording recording
	peaks     []int
	// varying has the differences that this run has waited out once, without their values. It does not wait for them again.
	varying sets.Set[snapshot.Difference]
}

func (c *cleanPace) pace(ctx context.Context, s *sandbox.Sandbox, p driver.Pause) (goOn bool, _ error) {
	same := c.sameState(p.Index, fault.Point{})
	if len(same.Clean) == 0 {
		// Nothing but its length says what the test waited for.
		select {
		case <-time.After(p.Took):
			s.Gate.Settle(ctx, limits.Time.Unchecked, limits.Time.Recovery)
		case <-ctx.Done():
		}
	}
	o, err := awaitState(ctx, s, patience{heal: p.Took + limits.Time.Patience}, func(state *snapshot.State) bool {
		return c.varying.HasAll(places(same.Differences(state))...)
	})
	c.varying.Insert(places(same.Differences(o.State))...)
	lingers := c.lingerFor != nil && c.lingerFor.pause == p.Index
	if ahead := c.lingerFor; err == nil && lingers {
		o, err = awaitState(ctx, s, patience{heal: c.job.Timeout}, func(state *snapshot.State) bool {
			wider := c.sameState(p.Index, ahead.fault)
			wider.Clean = append(wider.Clean, state)
			return len(wider.Differences(ahead.state)) == 0
		})
	}
	if c.recording.states = append(c.recording.states, o.State); p.Peak {
		c.peaks = append(c.peaks, p.Index)
	}
	return !lingers, err
}

// places takes the values out of differences.
func places(differences []snapshot.Difference) []snapshot.Difference {
	differences = slices.Clone(differences)
	for i := range differences {
		differences[i].Got, differences[i].Want = "", ""
	}
	return differences
}

// pace judges a replay after each write. It ends the run at the first state that stays wrong, or once
// the run has rejoined the clean ones and the deletions that follow have also gone as they should.
func (j *judge) pace(ctx context.Context, s *sandbox.Sandbox, p driver.Pause) (goOn bool, _ error) {
	// What follows a state that the subject never saw may rightly differ, so no later write would know what to wait for.
	skipped := j.id.Unchecked != "" && j.injected.Describe() != ""
	wait := patience{recover: j.wait.recover, heal: p.Took + j.wait.heal}
	err := j.look(ctx, s, p.Index, wait)
	// A fault that follows the steps has to wait for their state too. Before that, its restart would be a crash in the midst of the subject's work.
	if err == nil && j.problems == nil && (p.Peak || skipped) {
		if j.injected.Finish(ctx); j.injected.Describe() != "" {
			j.rejoined, err = true, j.look(ctx, s, p.Index, wait)
		}
	}
	return j.problems == nil && !skipped && (!j.rejoined || !p.Cleared), err
}
