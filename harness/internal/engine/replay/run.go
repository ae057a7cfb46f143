package replay

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/engine/fault"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/engine/oracle"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/reports"
)

// runSpec describes one run with faults.
type runSpec struct {
	chain Chain
	wait  timeouts
	// short says that the run may end as soon as it has rejoined the clean ones.
	short bool
	// goOn reports whether a further fault at the end may begin. A chain of several needs it.
	goOn func() bool
	// isConfirmed reports whether a finding with any of some causes has been confirmed.
	isConfirmed func([]cause) bool
}

// runResult is what has come of one run with faults.
type runResult struct {
	// injections are the faults whose moment came. id and fault are of the last; without one, id is the chain's first.
	injections []injection
	// missed are faults at the end whose moment did not come.
	missed  []ID
	id      ID
	fault   string
	failure *reports.Failure
	// difference is the most serious one, if the end state is all that is wrong.
	difference *snapshot.Difference
	// slow says that the subject was silent, with work left to do, for longer than a first try waits.
	slow bool
	// obstacle says why the clock did not skip, and recovery how long the subject then had.
	obstacle error
	recovery time.Duration
}

// noFault is the kind of a replay that shows what a subject does wrong without any fault.
var noFault = fault.Kind{New: func(b *fault.Base) fault.Fault {
	b.Struck("There was no fault.")
	return b
}}

// replay runs the scenario with faults. It starts over if the run was stopped at a difference that has then turned out to be noise.
func (sc *scenario) replay(ctx context.Context, r *runner.Runner, a runSpec) (runResult, error) {
	for range cleanRuns {
		f := &faultRun{scenario: sc, runSpec: a, id: a.chain[0], waiting: a.chain[1:]}
		if v, err := f.run(ctx, r); err != nil || !f.cutShort {
			return v, err
		}
	}
	return runResult{id: a.chain[0]}, nil
}

// faultRun follows one run with faults.
type faultRun struct {
	*scenario
	runSpec

	// id is the replay whose turn it is, and injected its fault. earlier are those before it, and waiting those of later steps.
	id       ID
	injected fault.Fault
	earlier  []injection
	waiting  Chain
	// atEnd has the faults of those that wait for the end of the steps. They watch the steps from the beginning.
	atEnd []fault.Fault
	// missed are those of them whose turn has passed without their moment.
	missed []ID

	sandbox *sandbox.Sandbox
	// panics is empty if a clean run panics too, for which the fault is not to blame.
	panics   oracle.All
	problems []finding.Problem
	// differing is set if the state is all that is wrong.
	differing *mismatch
	slow      bool
	// rejoined says that the fault is over, and that the state has been right since.
	rejoined bool
	// cutShort says that the run was stopped at a difference that has turned out to be noise.
	cutShort bool
}

func (f *faultRun) run(ctx context.Context, r *runner.Runner) (runResult, error) {
	if f.id.Kind == "" || !f.recordings()[0].panicked {
		f.panics = oracle.All{oracle.Panic{}}
	}
	job, _ := f.jobFor(f.id.Point) // It was planned only if there is one.
	if paced, ok := job.Driver.(driver.Paced); ok {
		job.Driver = paced.PacedBy(f.pace)
	}
	outcome := r.Attempt(ctx, job, runner.Hooks{
		Begin: func(s *sandbox.Sandbox) {
			f.sandbox = s
			f.injected = f.inject(f.id, f.id.Point)
			for _, id := range f.waiting {
				if id.AtEnd {
					f.atEnd = append(f.atEnd, f.inject(id, id.Point))
				}
			}
		},
		Proceed: f.proceed, Verify: f.finish, Mode: f.wait.mode(),
		// A fault may strike as late as in the cleanup.
		Passed: func(s *sandbox.Sandbox) []finding.Problem { return f.panics.Judge(oracle.Observe(s)) },
	})
	if outcome.Error != "" {
		return runResult{id: f.id}, errors.New(outcome.Error)
	}
	v := runResult{injections: f.injections(), missed: f.missed, id: f.id, failure: outcome.Failure, slow: f.slow}
	v.obstacle, v.recovery = outcome.Obstacle, f.wait.recovery
	for _, s := range v.injections {
		v.id, v.fault = s.id, s.sentence
	}
	switch {
	case v.failure == nil:
	case f.differing != nil:
		discounted, err := f.discountNoise(ctx, r, v)
		return discounted, cmp.Or(err, ctx.Err())
	case f.id.Unchecked != "" && f.sandbox.Err() == nil && len(f.sandbox.Panics()) == 0:
		// The scenario's checks were written for a subject that has seen every step.
		v = runResult{id: v.id}
	}
	return v, ctx.Err()
}

func (f *faultRun) inject(id ID, at fault.Point) fault.Fault {
	kind, faulty := f.kinds.Find(id.Kind)
	if !faulty {
		kind = noFault
	}
	if f.wait.patient {
		kind = kind.Patient()
	}
	return kind.Inject(f.sandbox, at, f.wait.recovery)
}

// injection is a fault whose moment has come, and what it did.
type injection struct {
	id       ID
	sentence string
}

func (f *faultRun) injections() []injection {
	if sentence := f.injected.Describe(); sentence != "" {
		return append(slices.Clip(f.earlier), injection{f.id, sentence})
	}
	return f.earlier
}

// finish checks the state in which the steps have ended. A paced run, and one that has rejoined, has been checked already.
func (f *faultRun) finish(ctx context.Context, s *sandbox.Sandbox) (_ []finding.Problem, err error) {
	if f.isPaced() || f.rejoined {
		return f.problems, nil
	}
	for {
		f.injected.Finish(ctx)
		if f.injections() != nil {
			err = f.checkState(ctx, s, 0, f.wait)
		}
		if err != nil || f.problems != nil || s.Err() != nil || len(f.atEnd) == 0 || !f.goOn() {
			return f.problems, err
		}
		if f.injected.Describe() == "" {
			f.missed = append(f.missed, f.id)
		}
		s.Detach(f.injected)
		f.earlier, f.id, f.injected = f.injections(), f.waiting[0], f.atEnd[0]
		f.waiting, f.atEnd = f.waiting[1:], f.atEnd[1:]
	}
}

// checkState waits for the state that the clean runs had at a pause, and notes what is wrong if it does not come.
func (f *faultRun) checkState(ctx context.Context, s *sandbox.Sandbox, pause int, wait timeouts) error {
	if f.job.NeverSettles != "" || f.baseline(pause) == nil && f.id.Kind != "" {
		return nil
	}
	same := f.sameState(pause, f.id.Point)
	wait.fault = f.injected
	o, err := awaitState(ctx, s, wait, func(state *snapshot.State) bool { return len(same.Differences(state)) == 0 })
	f.problems = append(f.panics.Judge(o), oracle.Quiet{}.Judge(o)...)
	if err != nil || f.problems != nil {
		return err
	}
	f.slow = longestPause(s) > limits.Time.Patience
	f.problems = same.Judge(o)
	if f.problems != nil {
		f.differing = &mismatch{state: o.State, pause: pause, fault: f.id.Point, host: s.Host, late: f.wait.patient && s.Clock.Skips()}
	}
	return nil
}

// discountNoise compares a state that differs with further clean runs, which may show some of the differences, or all, to be noise.
// None is needed for a difference that is the symptom of a confirmed finding.
func (f *faultRun) discountNoise(ctx context.Context, r *runner.Runner, v runResult) (_ runResult, err error) {
	s := *f.differing
	v.difference = f.worstDifference(s)
	if v.difference != nil && !f.isConfirmed(v.causes()) {
		v.difference, err = f.unexplained(ctx, r, s)
	}
	if err != nil {
		return runResult{id: v.id}, err
	}
	if v.difference == nil {
		v.failure, f.cutShort = nil, f.isPaced()
		return v, nil
	}
	if v.fault == "" {
		return runResult{id: v.id}, nil // The subject took another course before the fault's moment, so this replay has not run.
	}
	text := func(problems []finding.Problem) string { return f.sandbox.Redactor.String(finding.Text(problems...)) }
	left := f.oracleFor(s).Judge(oracle.Observation{State: s.state})
	v.failure.Message = strings.Replace(v.failure.Message, text(f.problems), text(left), 1)
	return v, nil
}
