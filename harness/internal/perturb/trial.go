package perturb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/runner"
	"github.com/reconform/reconform/harness/internal/session"
	"github.com/reconform/reconform/reports"
)

// cleanRuns is how many clean runs must agree on a value before a replay is blamed for another.
const cleanRuns = 4

// trial is one scenario with its clean runs.
type trial struct {
	job runner.Job

	// widening is held while clean runs are added.
	widening sync.Mutex
	mu       sync.Mutex
	clean    []*recording
}

func (t *trial) silence(period time.Duration) time.Duration {
	if t.job.NeverSettles != "" {
		return 0
	}
	return period
}

// recorder keeps a clean run.
func (t *trial) recorder() runner.Hooks {
	a := &approach{}
	return runner.Hooks{Disturber: a, Inspect: func(ctx context.Context, s *session.Session) (string, error) {
		r, err := record(ctx, s, t.silence(settlePeriod))
		if err == nil {
			err = a.allowSooner(r)
		}
		if err == nil {
			t.mu.Lock()
			defer t.mu.Unlock()
			t.clean = append(t.clean, r)
		}
		return "", err
	}}
}

func (t *trial) recordings() []*recording {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.clean)
}

// baseline is empty for a scenario that is judged by its asserts alone.
func (t *trial) baseline() (b baseline) {
	for _, r := range t.recordings() {
		if r.state == nil {
			return nil
		}
		b = append(b, r.state)
	}
	return b
}

// troubled reports whether the clean run itself panicked or, undeclared, never went quiet.
func (t *trial) troubled() bool {
	r := t.recordings()[0]
	return r.panic != "" || r.state == nil && t.job.NeverSettles == ""
}

// widen adds clean runs, up to a limit, for as long as they do not account for a state. It reports whether they do.
func (t *trial) widen(ctx context.Context, r *runner.Runner, s *state) bool {
	t.widening.Lock()
	defer t.widening.Unlock()
	for tries := 0; ; tries++ {
		if b := t.baseline(); b == nil || b.differences(s) == nil {
			return true
		} else if len(b) >= cleanRuns || tries == cleanRuns {
			return false
		}
		if r.Env.Revive(ctx) == nil {
			r.Attempt(ctx, t.job, t.recorder())
		}
	}
}

// verdict is the end of one replay.
type verdict struct {
	// sentence is empty if the fault's moment never came.
	sentence string
	failure  *reports.Failure
}

func (t *trial) replay(ctx context.Context, r *runner.Runner, id ID) (verdict, error) {
	if err := r.Env.Revive(ctx); err != nil {
		return verdict{}, err
	}
	f := id.fault()
	if f == nil {
		f = &noFault{}
	}
	// differing is the end state, if it is all that is wrong.
	var differing *state
	outcome := r.Attempt(ctx, t.job, runner.Hooks{Disturber: f, Inspect: func(ctx context.Context, s *session.Session) (problem string, err error) {
		f.finish(ctx, s)
		if f.describe() != "" {
			problem, differing, err = t.inspect(ctx, s, id.Kind == "")
		}
		return problem, err
	}})
	if outcome.Error != "" {
		return verdict{}, errors.New(outcome.Error)
	}
	if differing != nil && t.widen(ctx, r, differing) {
		outcome.Failure = nil
	}
	return verdict{sentence: f.describe(), failure: outcome.Failure}, ctx.Err()
}

// inspect applies the checks that need no knowledge of the controller. Unless
// strict, it does not blame the fault for what a clean run does too.
func (t *trial) inspect(ctx context.Context, s *session.Session, strict bool) (problem string, differing *state, err error) {
	b, period := t.baseline(), t.silence(settlePeriod)
	if b == nil && !strict {
		period = 0
	}
	r, err := record(ctx, s, period)
	if err == nil && r.state != nil && b != nil && b.differences(r.state) != nil {
		r, err = record(ctx, s, patientPeriod)
		if err == nil && r.state == nil {
			r, err = record(ctx, s, period) // It has a slow beat, which is quiet enough.
		}
	}
	if err != nil {
		return "", nil, err
	}
	invariants, err := s.Unheeded(ctx)
	switch {
	case err != nil || invariants != nil:
		return strings.Join(invariants, "\n"), nil, err
	case r.panic != "" && (strict || t.recordings()[0].panic == ""):
		return "the subject panicked: " + r.panic, nil, nil
	case period > 0 && r.state == nil:
		return fmt.Sprintf("the subject did not go quiet within %s", settleLimit), nil, nil
	case b == nil:
		return "", nil, nil
	}
	if lines := b.differences(r.state); lines != nil {
		return strings.Join(lines, "\n"), r.state, nil
	}
	return "", nil, nil
}

// noFault shows what a subject does wrong all by itself.
type noFault struct{ strike }

func (*noFault) Disturb(*session.Session, *session.Call) bool { return false }

func (*noFault) describe() string { return "There was no fault." }
