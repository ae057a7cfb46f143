package campaign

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
	"github.com/reconform/reconform/harness/internal/engine/replay"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

// patience is how long a replay waits for the subject.
type patience struct {
	// recover is for its return to what the fault undid, and heal for an end state that differs to become right.
	recover, heal time.Duration
	// overdue, if set, reports whether the subject has used up recover. It then does not get as long again to heal.
	overdue func() bool
}

func (p patience) toHeal() time.Duration {
	if p.overdue != nil && p.overdue() {
		return min(p.heal, limits.Time.Patience)
	}
	return p.heal
}

// attempt describes one run with faults.
type attempt struct {
	chain replay.Chain
	wait  patience
	// short says that the run may end as soon as it has rejoined the clean ones.
	short bool
	// known reports whether any of some causes has been confirmed.
	known func([]cause) bool
}

// verdict is the end of an attempt.
type verdict struct {
	// strikes are the faults whose moment came. id and fault are of the last; without one, id is the chain's first.
	strikes []strike
	id      replay.ID
	fault   string
	failure *reports.Failure
	// difference is the gravest one, if the end state is all that is wrong.
	difference *snapshot.Difference
	// slow says that the subject was silent, with work left to do, for longer than a first try waits.
	slow bool
}

// noFault shows what a subject does wrong all by itself.
var noFault = fault.Kind{New: func(b *fault.Base) fault.Fault {
	b.Struck("There was no fault.")
	return b
}}

// replay runs the scenario with a fault. One that ended at a difference, which further clean runs have then shown to be noise, begins again.
func (t *trial) replay(ctx context.Context, r *runner.Runner, a attempt) (verdict, error) {
	for range cleanRuns {
		j := &judge{trial: t, attempt: a, id: a.chain[0], waiting: a.chain[1:]}
		if v, err := j.run(ctx, r); err != nil || !j.cutShort {
			return v, err
		}
	}
	return verdict{id: a.chain[0]}, nil
}

// judge follows one run with faults.
type judge struct {
	*trial
	attempt

	// id is the replay whose turn it is, and injected its fault. earlier are those before it, and waiting those of later steps.
	id       replay.ID
	injected fault.Fault
	earlier  []strike
	waiting  replay.Chain

	place *sandbox.Sandbox
	// panics is empty if a clean run panics too, for which the fault is not to blame.
	panics   oracle.All
	problems []finding.Problem
	// differing is set if the state is all that is wrong.
	differing *suspect
	slow      bool
	// rejoined says that the fault is over, and that the state has been right since.
	rejoined bool
	// cutShort says that the run was stopped for a difference that was none.
	cutShort bool
}

func (j *judge) run(ctx context.Context, r *runner.Runner) (verdict, error) {
	if j.id.Kind == "" || !j.recordings()[0].panicked {
		j.panics = oracle.All{oracle.Panic{}}
	}
	job, _ := j.jobFor(j.id.Point) // It was planned only if there is one.
	if paced, ok := job.Driver.(driver.Paced); ok {
		job.Driver = paced.PacedBy(j.pace)
	}
	outcome := r.Attempt(ctx, job, runner.Hooks{
		Begin:   func(s *sandbox.Sandbox) { j.place = s; j.inject(j.id.Point) },
		Proceed: j.proceed, Judge: j.finish,
		// A fault may strike as late as in the cleanup.
		Passed: func(s *sandbox.Sandbox) []finding.Problem { return j.panics.Judge(oracle.Observe(s)) },
	})
	if outcome.Error != "" {
		return verdict{id: j.id}, errors.New(outcome.Error)
	}
	v := verdict{strikes: j.strikes(), id: j.id, failure: outcome.Failure, slow: j.slow}
	for _, s := range v.strikes {
		v.id, v.fault = s.id, s.sentence
	}
	switch {
	case v.failure == nil:
	case j.differing != nil:
		weighed, err := j.weigh(ctx, r, v)
		return weighed, cmp.Or(err, ctx.Err())
	case j.id.Unchecked != "" && j.place.Err() == nil && len(j.place.Panics()) == 0:
		// The scenario's checks were written for a subject that has seen every step.
		v = verdict{id: v.id}
	}
	return v, ctx.Err()
}

func (j *judge) inject(at fault.Point) {
	kind, faulty := j.kinds.Find(j.id.Kind)
	if !faulty {
		kind = noFault
	}
	j.injected = kind.Inject(j.place, at, j.wait.recover)
}

// strike is a fault whose moment has come, and what it did.
type strike struct {
	id       replay.ID
	sentence string
}

func (j *judge) strikes() []strike {
	if sentence := j.injected.Describe(); sentence != "" {
		return append(slices.Clip(j.earlier), strike{j.id, sentence})
	}
	return j.earlier
}

// finish judges the state in which the steps have ended. A paced run, and one that has rejoined, has been judged already.
func (j *judge) finish(ctx context.Context, s *sandbox.Sandbox) (_ []finding.Problem, err error) {
	if !j.isPaced() && !j.rejoined {
		if j.injected.Finish(ctx); j.strikes() != nil {
			err = j.look(ctx, s, 0, patience{j.wait.recover, j.wait.heal, j.injected.Overdue})
		}
	}
	return j.problems, err
}

// look waits for the state that the clean runs had at a pause, and notes what is wrong if it does not come.
func (j *judge) look(ctx context.Context, s *sandbox.Sandbox, pause int, wait patience) error {
	if j.job.NeverSettles != "" || j.baseline(pause) == nil && j.id.Kind != "" {
		return nil
	}
	same := j.sameState(pause, j.id.Point)
	o, err := awaitState(ctx, s, wait, func(state *snapshot.State) bool { return len(same.Differences(state)) == 0 })
	if j.problems = append(j.panics.Judge(o), oracle.Quiet{}.Judge(o)...); err != nil || j.problems != nil {
		return err
	}
	j.slow = longestPause(s) > limits.Time.Patience
	if j.problems = same.Judge(o); j.problems != nil {
		j.differing = &suspect{state: o.State, pause: pause, fault: j.id.Point, host: s.Host}
	}
	return nil
}

// weigh holds a state that differs against further clean runs, which may show some of the differences, or all, to be noise.
// None is needed for a difference that is the symptom of a confirmed finding.
func (j *judge) weigh(ctx context.Context, r *runner.Runner, v verdict) (_ verdict, err error) {
	s := *j.differing
	if v.difference = j.gravest(s); v.difference != nil && !j.known(v.causes()) {
		v.difference, err = j.unexplained(ctx, r, s)
	}
	if err != nil {
		return verdict{id: v.id}, err
	}
	if v.difference == nil {
		v.failure, j.cutShort = nil, j.isPaced()
		return v, nil
	}
	if v.fault == "" {
		return verdict{id: v.id}, nil // The subject took another course before the fault's moment, so this replay has not run.
	}
	text := func(problems []finding.Problem) string { return j.place.Redactor.String(finding.Text(problems...)) }
	left := j.sameState(s.pause, s.fault).Judge(oracle.Observation{State: s.state})
	v.failure.Message = strings.Replace(v.failure.Message, text(j.problems), text(left), 1)
	return v, nil
}

// awaitState looks again, whenever the subject has acted, for as long as the state is not right and patience lasts.
func awaitState(ctx context.Context, s *sandbox.Sandbox, wait patience, right func(*snapshot.State) bool) (oracle.Observation, error) {
	var expired <-chan time.Time
	for last := false; ; {
		progress := s.Gate.Progress()
		o, err := oracle.ObserveSettled(ctx, s, wait.recover)
		if err != nil || last || o.Restless || right(o.State) {
			return o, err
		}
		if expired == nil {
			expired = time.After(wait.toHeal())
		}
		select {
		case <-progress:
		case <-expired:
			last = true
		case <-ctx.Done():
			return o, ctx.Err()
		}
	}
}

// longestPause is the longest silence in the timeline, since the fault, that the subject itself has ended.
func longestPause(s *sandbox.Sandbox) (longest time.Duration) {
	timeline := s.Trace.Timeline()
	struck := slices.IndexFunc(timeline, func(m reports.Moment) bool { return m.Kind == reports.MomentFault })
	since := timeline[max(0, struck)].Seconds
	for _, m := range timeline[max(0, struck):] {
		if m.Kind == reports.MomentPush || slices.ContainsFunc(s.Processes(), func(p *subject.Process) bool { return p.Name == m.Actor }) {
			longest, since = max(longest, time.Duration((m.Seconds-since)*float64(time.Second))), m.Seconds
		}
	}
	return longest
}
