package campaign

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/driver"
	"github.com/reconform/reconform/harness/internal/fault"
	"github.com/reconform/reconform/harness/internal/limits"
	"github.com/reconform/reconform/harness/internal/oracle"
	"github.com/reconform/reconform/harness/internal/replay"
	"github.com/reconform/reconform/harness/internal/runner"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/snapshot"
)

// cleanRuns is how many clean runs must agree on a value before a replay is blamed for another.
const cleanRuns = 4

// trial is one scenario with its clean runs.
type trial struct {
	job   runner.Job
	kinds replay.Catalog

	// alone is held through a replay of a scenario that runs commands.
	alone sync.Mutex
	// widening is held while clean runs are added.
	widening sync.Mutex
	mu       sync.Mutex
	clean    []recording
}

// recording is what is kept of a clean run.
type recording struct {
	// state is the one in which the steps ended. It is nil if the subject did not go quiet.
	state    *snapshot.State
	panicked bool
	host     *sandbox.Host
	// points are the moments for faults, by kind.
	points map[string][]fault.Point
}

// observe waits for quiet, and reads the state if it comes. The time for which a fault may hold the gate does not count against the subject.
func observe(ctx context.Context, s *sandbox.Sandbox, held time.Duration) (o oracle.Observation, err error) {
	s.AwaitReady(ctx)
	settled := s.Gate.Settle(ctx, limits.Time.Settled, held+limits.Time.SettleLimit)
	o = oracle.Observe(s)
	if o.Restless = !settled; o.Restless {
		return o, ctx.Err()
	}
	o.State, err = s.Snapshot(ctx)
	return o, err
}

// recorder keeps a run as a clean one, if it passes.
func (t *trial) recorder() runner.Hooks {
	r := recording{points: map[string][]fault.Point{}}
	return runner.Hooks{
		Judge: func(ctx context.Context, s *sandbox.Sandbox) ([]oracle.Problem, error) {
			if t.job.NeverSettles != "" {
				return nil, nil
			}
			o, err := observe(ctx, s, 0)
			r.state = o.State
			return nil, err
		},
		Passed: func(s *sandbox.Sandbox) []oracle.Problem {
			r.panicked, r.host = len(s.Panics()) > 0, s.Host
			for _, kind := range t.kinds {
				r.points[kind.Name] = kind.Plan(s)
			}
			t.mu.Lock()
			defer t.mu.Unlock()
			t.clean = append(t.clean, r)
			return nil
		},
	}
}

func (t *trial) recordings() []recording {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.clean)
}

// baseline is empty for a scenario that is judged by its asserts alone.
func (t *trial) baseline() (b snapshot.Baseline) {
	for _, r := range t.recordings() {
		if r.state == nil {
			return nil
		}
		b = append(b, r.state)
	}
	return b
}

// failsWithoutFault reports whether the clean run itself panicked or, undeclared, never went quiet.
func (t *trial) failsWithoutFault() bool {
	r := t.recordings()[0]
	return r.panicked || r.state == nil && t.job.NeverSettles == ""
}

// unexplained adds clean runs, up to a limit, for as long as they do not account for a state, and returns the gravest difference that is left.
// One of them has to be on the state's own control plane, as a value may differ only between planes.
func (t *trial) unexplained(ctx context.Context, r *runner.Runner, clean oracle.SameState, s *snapshot.State, host *sandbox.Host) *snapshot.Difference {
	t.widening.Lock()
	defer t.widening.Unlock()
	for tries := 0; ; tries++ {
		clean.Clean = t.baseline()
		differences := clean.Differences(s)
		if len(differences) == 0 {
			return nil
		}
		if tries == cleanRuns || len(clean.Clean) >= cleanRuns && slices.ContainsFunc(t.recordings(), func(r recording) bool { return r.host == host }) {
			return &differences[0]
		}
		r.Attempt(ctx, t.job, t.recorder())
	}
}

// jobFor returns the job that a replay runs, if the scenario's driver can do what the fault needs.
func (t *trial) jobFor(at fault.Point) (_ runner.Job, ok bool) {
	job := t.job
	if at.Unchecked == "" {
		return job, true
	}
	if script, scripted := job.Driver.(driver.Scripted); scripted {
		job.Driver, ok = script.WithoutChecks(at.Unchecked)
	}
	return job, ok
}

// takeTurn keeps the replays of a scenario that runs commands from running side by side.
func (t *trial) takeTurn() (end func()) {
	if script, scripted := t.job.Driver.(driver.Scripted); !scripted || !script.RunsCommands() {
		return func() {}
	}
	t.alone.Lock()
	return t.alone.Unlock
}
