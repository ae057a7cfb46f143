package campaign

import (
	"context"
	"errors"
	"slices"
	"strings"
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

func (t *trial) replay(ctx context.Context, r *runner.Runner, id replay.ID, wait patience) (v verdict, _ error) {
	kind, faulty := t.kinds.Find(id.Kind)
	if !faulty {
		kind = noFault
	}
	var injected fault.Fault
	// differing is the end state, if it is all that is wrong.
	var differing *snapshot.State
	var listed []oracle.Problem
	var place *sandbox.Sandbox
	var clean oracle.SameState
	if id.Unchecked != "" {
		clean.Excuse = isHistory
	}
	job, _ := t.jobFor(id.Point) // It was planned only if there is one.
	// A fault is not blamed for what a clean run does too.
	var panics oracle.All
	if !faulty || !t.recordings()[0].panicked {
		panics = oracle.All{oracle.Panic{}}
	}
	outcome := r.Attempt(ctx, job, runner.Hooks{
		Begin: func(s *sandbox.Sandbox) { injected, place = kind.Inject(s, id.Point, wait.recover), s },
		Judge: func(ctx context.Context, s *sandbox.Sandbox) ([]oracle.Problem, error) {
			injected.Finish(ctx)
			clean.Clean = t.baseline()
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
				differing, listed = o.State, problems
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
	switch {
	case v.failure == nil:
	case differing != nil:
		if v.difference = t.unexplained(ctx, r, clean, differing, place.Host); v.difference == nil {
			v.failure = nil
			break
		}
		// The further clean runs may have shown some of the differences to be noise.
		clean.Clean = t.baseline()
		text := func(problems []oracle.Problem) string { return place.Redactor.String(oracle.Text(problems)) }
		v.failure.Message = strings.Replace(v.failure.Message, text(listed), text(clean.Judge(oracle.Observation{State: differing})), 1)
	case id.Unchecked != "" && place.Err() == nil && len(place.Panics()) == 0:
		// The scenario's checks were written for a subject that has seen every step.
		v = verdict{}
	}
	return v, ctx.Err()
}

// isHistory reports whether a difference may rightly come of a state that the subject never saw, as a revision in a status or a Job for each change does.
// What is left is a setting of an object that both runs have.
func isHistory(d snapshot.Difference) bool {
	return d.Type != snapshot.Field || strings.HasPrefix(d.Path, "status.") || strings.Contains(d.Path, "metadata.")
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
