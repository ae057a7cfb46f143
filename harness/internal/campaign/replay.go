package campaign

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/reconform/reconform/harness/internal/fault"
	"github.com/reconform/reconform/harness/internal/limits"
	"github.com/reconform/reconform/harness/internal/oracle"
	"github.com/reconform/reconform/harness/internal/replay"
	"github.com/reconform/reconform/harness/internal/runner"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/snapshot"
	"github.com/reconform/reconform/harness/internal/subject"
	"github.com/reconform/reconform/reports"
)

// patience is how long a replay waits for the subject.
type patience struct {
	// recover is for its return to what the fault undid, and heal for an end state that differs to become right.
	recover, heal time.Duration
}

// verdict is the end of one replay.
type verdict struct {
	// fault is empty if the fault's moment never came.
	fault   string
	failure *reports.Failure
	// slow says that the subject was silent, with work left to do, for longer than a first try waits.
	slow bool
}

// noFault shows what a subject does wrong all by itself.
var noFault = fault.Kind{New: func(b *fault.Base) fault.Fault {
	b.Struck("There was no fault.")
	return b
}}

func (t *trial) replay(ctx context.Context, r *runner.Runner, id replay.ID, wait patience) (v verdict, _ error) {
	kind, faulty := t.kinds.Find(id.Kind)
	if !faulty {
		kind = noFault
	}
	var injected fault.Fault
	// differing is the end state, if it is all that is wrong.
	var differing *snapshot.State
	// A fault is not blamed for what a clean run does too.
	var panics oracle.All
	if !faulty || !t.recordings()[0].panicked {
		panics = oracle.All{oracle.Panic{}}
	}
	outcome := r.Attempt(ctx, t.job, runner.Hooks{
		Begin: func(s *sandbox.Sandbox) { injected = kind.Inject(s, id.Point, wait.recover) },
		Judge: func(ctx context.Context, s *sandbox.Sandbox) ([]oracle.Problem, error) {
			injected.Finish(ctx)
			clean := oracle.SameState{Clean: t.baseline()}
			if injected.Describe() == "" || t.job.NeverSettles != "" || clean.Clean == nil && faulty {
				return nil, nil
			}
			o, err := awaitHealing(ctx, s, clean, wait)
			if problems := append(panics.Judge(o), oracle.Quiet{}.Judge(o)...); err != nil || problems != nil {
				return problems, err
			}
			v.slow = longestPause(s) > limits.Time.Patience
			problems := clean.Judge(o)
			if problems != nil {
				differing = o.State
			}
			return problems, nil
		},
		// A fault may strike as late as in the cleanup.
		Passed: func(s *sandbox.Sandbox) []oracle.Problem { return panics.Judge(oracle.Observe(s)) },
	})
	if outcome.Error != "" {
		return v, errors.New(outcome.Error)
	}
	v.fault, v.failure = injected.Describe(), outcome.Failure
	if differing != nil && t.isNoise(ctx, r, differing) {
		v.failure = nil
	}
	return v, ctx.Err()
}

// awaitHealing looks again, whenever the subject has acted, for as long as the state differs and patience lasts.
func awaitHealing(ctx context.Context, s *sandbox.Sandbox, clean oracle.SameState, wait patience) (oracle.Observation, error) {
	var expired <-chan time.Time
	for last := false; ; {
		progress := s.Gate.Progress()
		o, err := observe(ctx, s, wait.recover)
		if err != nil || last || clean.Judge(o) == nil {
			return o, err
		}
		if expired == nil {
			expired = time.After(wait.heal)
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
