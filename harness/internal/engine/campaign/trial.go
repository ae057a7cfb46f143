package campaign

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/engine/fault"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/engine/noise"
	"github.com/reconform/reconform/harness/internal/engine/oracle"
	"github.com/reconform/reconform/harness/internal/engine/replay"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/sandbox"
)

// cleanRuns is how many clean runs must agree on a value before a replay is blamed for another.
const cleanRuns = 4

// trial is one scenario with its clean runs.
type trial struct {
	job   runner.Job
	kinds replay.Catalog
	// runsCommands says that the scenario runs programs of the user's.
	runsCommands bool

	// widening is held while clean runs are added.
	widening sync.Mutex
	// lingered maps a pause to the *sync.Once of the clean run that waits there for the subject's timers.
	lingered sync.Map

	mu    sync.Mutex
	clean []recording
}

// recording is what is kept of a clean run.
type recording struct {
	// states has the one at each pause of a paced driver. Of any other, it has only the one in which the steps ended.
	// A state is nil if the subject did not go quiet.
	states []*snapshot.State
	// starts has the state in which each step but the first began, by the step's name.
	starts   map[string]*snapshot.State
	panicked bool
	host     *sandbox.Host
	// points are the moments for faults, by kind.
	points map[string][]fault.Point
}

// recorder keeps a run as a clean one, if it passes.
func (t *trial) recorder() runner.Hooks {
	r := &recording{states: make([]*snapshot.State, 1)}
	return runner.Hooks{Passed: t.keep(r), Proceed: t.noteStart(r), Judge: func(ctx context.Context, s *sandbox.Sandbox) ([]finding.Problem, error) {
		if t.job.NeverSettles != "" {
			return nil, nil
		}
		o, err := oracle.ObserveSettled(ctx, s, 0)
		r.states[0] = o.State
		return nil, err
	}}
}

// keep returns the hook that completes a recording, and adds it to the clean runs.
func (t *trial) keep(r *recording) func(*sandbox.Sandbox) []finding.Problem {
	return func(s *sandbox.Sandbox) []finding.Problem {
		r.panicked, r.host, r.points = len(s.Panics()) > 0, s.Host, map[string][]fault.Point{}
		for _, kind := range t.kinds {
			r.points[kind.Name] = kind.Plan(s)
		}
		t.mu.Lock()
		defer t.mu.Unlock()
		t.clean = append(t.clean, *r)
		return nil
	}
}

// runClean adds a clean run, if it passes.
func (t *trial) runClean(ctx context.Context, r *runner.Runner) runner.Outcome {
	if t.isPaced() {
		return t.runPaced(ctx, r, &cleanPace{trial: t})
	}
	return r.Attempt(ctx, t.job, t.recorder())
}

func (t *trial) recordings() []recording {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.clean)
}

// baseline has the clean runs' states at a pause. It is empty for a scenario that is judged by its asserts alone.
func (t *trial) baseline(pause int) (b snapshot.Baseline) {
	for _, r := range t.recordings() {
		if pause >= len(r.states) {
			continue // It lingered at an earlier pause, and ended there.
		} else if r.states[pause] == nil {
			return nil
		}
		b = append(b, r.states[pause])
	}
	return b
}

// sameState is the oracle for the state at a pause, by all that is known so far. The point is that of the run's fault, if it has one.
func (t *trial) sameState(pause int, at fault.Point) oracle.SameState {
	same := oracle.SameState{Clean: t.baseline(pause)}
	if paced, ok := t.job.Driver.(driver.Paced); ok {
		same.Comparison = noise.Recorded
		if paced.Original(pause) != nil {
			same.Clean = append(same.Clean, paced.Original(pause))
		}
	}
	if at.Unchecked != "" {
		same.Comparison |= noise.Unseen
	}
	return same
}

// failsWithoutFault reports whether the clean run itself panicked or, undeclared, did not go quiet.
func (t *trial) failsWithoutFault() bool {
	r := t.recordings()[0]
	return r.panicked || slices.Contains(r.states, nil) && t.job.NeverSettles == ""
}

// suspect is a state of a replay that differs from those of the clean runs so far.
type suspect struct {
	state *snapshot.State
	pause int
	fault fault.Point
	host  *sandbox.Host
}

// gravest returns the gravest difference that no clean run so far accounts for.
func (t *trial) gravest(s suspect) *snapshot.Difference {
	if left := t.sameState(s.pause, s.fault).Differences(s.state); len(left) > 0 {
		return &left[0]
	}
	return nil
}

// unexplained is gravest, after adding the clean runs that might account for it. If one ends in an error, nothing is decided.
func (t *trial) unexplained(ctx context.Context, r *runner.Runner, s suspect) (*snapshot.Difference, error) {
	var last runner.Outcome
	t.widening.Lock()
	// One of the runs has to be on the state's own control plane, as a value may differ only between planes.
	for tries := 0; tries < cleanRuns && last.Error == "" && t.gravest(s) != nil; tries++ {
		if len(t.sameState(s.pause, s.fault).Clean) >= cleanRuns && t.hasRunOn(s.host, s.pause) {
			break
		}
		last = t.runClean(ctx, r)
	}
	t.widening.Unlock()
	if last.Error == "" && t.isPaced() && t.gravest(s) != nil {
		once, _ := t.lingered.LoadOrStore(s.pause, &sync.Once{})
		once.(*sync.Once).Do(func() { last = t.runPaced(ctx, r, &cleanPace{trial: t, lingerFor: &s}) })
	}
	if last.Error != "" {
		return nil, errors.New(last.Error)
	}
	return t.gravest(s), nil
}

func (t *trial) hasRunOn(host *sandbox.Host, pause int) bool {
	return slices.ContainsFunc(t.recordings(), func(r recording) bool { return r.host == host && pause < len(r.states) })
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
