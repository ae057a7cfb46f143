package replay

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/engine/fault"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/engine/noise"
	"github.com/reconform/reconform/harness/internal/engine/oracle"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/sandbox"
)

// cleanRuns is how many clean runs must agree on a value before a replay is blamed for another.
const cleanRuns = 4

// scenario is a job with its clean runs, which are the baseline for its replays.
type scenario struct {
	job   runner.Job
	kinds Catalog
	// runsCommands says that the scenario runs programs of the user's.
	runsCommands bool

	// addingRuns is held while clean runs are added.
	addingRuns sync.Mutex
	// timerRuns maps a pause to the *sync.Once of the clean run that waits there for the subject's timers.
	timerRuns sync.Map
	// lateState is where such a run has ended, unless it was paced. Only replays that have taken as long are compared with it.
	lateState atomic.Pointer[snapshot.State]

	mu    sync.Mutex
	clean []recording
}

// recording is what is kept of a clean run.
type recording struct {
	// states has the one at each pause of a paced driver. Of any other, it has only the one in which the steps ended.
	// A state is nil if the subject did not go quiet.
	states []*snapshot.State
	// starts has the state in which each step but the first began, by the step's name.
	starts map[string]*snapshot.State
	// steps has the names of those, and the cleanup's, in their order.
	steps    []string
	panicked bool
	host     *sandbox.Host
	// points are the moments for faults, by kind.
	points map[string][]fault.Point
}

// recorder keeps a run as a clean one, if it passes.
func (sc *scenario) recorder(mode driver.Mode) runner.Hooks {
	r := &recording{states: make([]*snapshot.State, 1)}
	noteEnd := func(ctx context.Context, s *sandbox.Sandbox) ([]finding.Problem, error) {
		if sc.job.NeverSettles != "" {
			return nil, nil
		}
		o, err := oracle.ObserveSettled(ctx, s, 0)
		r.states[0] = o.State
		return nil, err
	}
	return runner.Hooks{Proceed: sc.noteStart(r), Verify: noteEnd, Passed: sc.keep(r), Mode: mode}
}

// keep returns the hook that completes a recording, and adds it to the clean runs.
func (sc *scenario) keep(r *recording) func(*sandbox.Sandbox) []finding.Problem {
	return func(s *sandbox.Sandbox) []finding.Problem {
		r.panicked, r.host, r.points = len(s.Panics()) > 0, s.Host, map[string][]fault.Point{}
		for _, kind := range sc.kinds {
			r.points[kind.Name] = kind.Plan(s)
		}
		sc.mu.Lock()
		defer sc.mu.Unlock()
		sc.clean = append(sc.clean, *r)
		return nil
	}
}

// runClean adds a clean run, if it passes.
func (sc *scenario) runClean(ctx context.Context, r *runner.Runner) runner.Outcome {
	if sc.isPaced() {
		return sc.runPaced(ctx, r, &pacedCleanRun{scenario: sc})
	}
	return r.Attempt(ctx, sc.job, sc.recorder(driver.Prompt))
}

func (sc *scenario) recordings() []recording {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	return slices.Clone(sc.clean)
}

// baseline has the clean runs' states at a pause. It is empty for a scenario that is judged by its asserts alone.
func (sc *scenario) baseline(pause int) (b snapshot.Baseline) {
	for _, r := range sc.recordings() {
		if pause >= len(r.states) {
			continue // It waited for timers at an earlier pause, and ended there.
		} else if r.states[pause] == nil {
			return nil
		}
		b = append(b, r.states[pause])
	}
	return b
}

// sameState is the oracle for the state at a pause, by all that is known so far. The point is that of the run's fault, if it has one.
func (sc *scenario) sameState(pause int, at fault.Point) oracle.SameState {
	same := oracle.SameState{Clean: sc.baseline(pause)}
	if paced, ok := sc.job.Driver.(driver.Paced); ok {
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
func (sc *scenario) failsWithoutFault() bool {
	r := sc.recordings()[0]
	return r.panicked || slices.Contains(r.states, nil) && sc.job.NeverSettles == ""
}

// mismatch is a state of a replay that differs from those of the clean runs so far.
type mismatch struct {
	state *snapshot.State
	pause int
	fault fault.Point
	host  *sandbox.Host
	// late says that the replay has let a long time pass.
	late bool
}

// awaitTimers lets a clean run wait to see whether it gets to a replay's state too. That may differ only
// because a restart has brought a RequeueAfter forward, or because the replay has taken longer.
func (sc *scenario) awaitTimers(ctx context.Context, s *sandbox.Sandbox, ahead mismatch) (oracle.Observation, error) {
	return awaitState(ctx, s, timeouts{convergence: sc.job.Timeout, mayHeal: true}, func(state *snapshot.State) bool {
		wider := sc.sameState(ahead.pause, ahead.fault)
		wider.Clean = append(wider.Clean, state)
		return len(wider.Differences(ahead.state)) == 0
	})
}

// runLate makes a clean run that calls awaitTimers.
func (sc *scenario) runLate(ctx context.Context, r *runner.Runner, ahead mismatch) runner.Outcome {
	if sc.isPaced() {
		return sc.runPaced(ctx, r, &pacedCleanRun{scenario: sc, awaitsTimers: &ahead})
	}
	return r.Attempt(ctx, sc.job, runner.Hooks{
		Mode: driver.Prompt,
		Verify: func(ctx context.Context, s *sandbox.Sandbox) ([]finding.Problem, error) {
			o, err := sc.awaitTimers(ctx, s, ahead)
			sc.lateState.Store(o.State)
			return nil, err
		},
	})
}

// oracleFor is sameState for a mismatch.
func (sc *scenario) oracleFor(s mismatch) oracle.SameState {
	same := sc.sameState(s.pause, s.fault)
	if late := sc.lateState.Load(); s.late && late != nil {
		same.Clean = append(same.Clean, late)
	}
	return same
}

// worstDifference returns the most serious difference that no clean run so far accounts for.
func (sc *scenario) worstDifference(s mismatch) *snapshot.Difference {
	if left := sc.oracleFor(s).Differences(s.state); len(left) > 0 {
		return &left[0]
	}
	return nil
}

// unexplained is worstDifference, after adding the clean runs that might account for it. If one ends in an error, nothing is decided.
func (sc *scenario) unexplained(ctx context.Context, r *runner.Runner, s mismatch) (*snapshot.Difference, error) {
	var last runner.Outcome
	sc.addingRuns.Lock()
	// One of the runs has to be on the state's own control plane, as a value may differ only between planes.
	for tries := 0; tries < cleanRuns && last.Error == "" && sc.worstDifference(s) != nil; tries++ {
		if len(sc.sameState(s.pause, s.fault).Clean) >= cleanRuns && sc.hasRunOn(s.host, s.pause) {
			break
		}
		last = sc.runClean(ctx, r)
	}
	sc.addingRuns.Unlock()
	if last.Error == "" && (sc.isPaced() || s.late) && sc.worstDifference(s) != nil {
		once, _ := sc.timerRuns.LoadOrStore(s.pause, &sync.Once{})
		once.(*sync.Once).Do(func() { last = sc.runLate(ctx, r, s) })
	}
	if last.Error != "" {
		return nil, errors.New(last.Error)
	}
	return sc.worstDifference(s), nil
}

func (sc *scenario) hasRunOn(host *sandbox.Host, pause int) bool {
	return slices.ContainsFunc(sc.recordings(), func(r recording) bool { return r.host == host && pause < len(r.states) })
}

// jobFor returns the job that a replay runs, if the scenario's driver can do what the fault needs.
func (sc *scenario) jobFor(at fault.Point) (_ runner.Job, ok bool) {
	job := sc.job
	if at.Unchecked == "" {
		return job, true
	}
	if script, scripted := job.Driver.(driver.Scripted); scripted {
		job.Driver, ok = script.WithoutChecks(at.Unchecked)
	}
	return job, ok
}
