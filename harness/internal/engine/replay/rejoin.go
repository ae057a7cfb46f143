package replay

import (
	"context"
	"slices"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/engine/oracle"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/objects"
)

// A replay has rejoined the clean runs when its fault is over, and a step begins in the state in which it began for them.
// The steps that follow would mostly repeat a clean run, so the run ends or serves the next replay of its chain.
// A state that differs there is no finding: the replay just goes on.

// canRejoin is false for a case with commands, as a later one may undo what an earlier one has left outside the cluster.
func (sc *scenario) canRejoin() bool {
	return sc.job.NeverSettles == "" && !sc.runsCommands && !sc.isPaced()
}

// stateBetweenSteps is nil if the subject is not quiet there.
func (sc *scenario) stateBetweenSteps(ctx context.Context, s *sandbox.Sandbox) *snapshot.State {
	pace := sandbox.Pace{Silence: limits.Time.Settled, Limit: limits.Time.Hold, SkipReadiness: true}
	if !sc.canRejoin() || s.AwaitQuiet(ctx, pace) != sandbox.Quiet {
		return nil
	}
	state, _ := s.Snapshot(ctx) // Without a state, the run goes on to its end, where the error counts.
	return state
}

// noteStart is the hook by which a clean run records the state in which each step begins.
func (sc *scenario) noteStart(r *recording) func(context.Context, *sandbox.Sandbox, string) bool {
	r.starts = map[string]*snapshot.State{}
	return func(ctx context.Context, s *sandbox.Sandbox, next string) (goOn bool) {
		r.steps = append(r.steps, next)
		if next != trace.Cleanup {
			r.starts[next] = sc.stateBetweenSteps(ctx, s)
		}
		return true
	}
}

// proceed is the hook that injects the chain's fault for the next step, or ends a short run.
func (f *faultRun) proceed(ctx context.Context, s *sandbox.Sandbox, next string) (goOn bool) {
	i := slices.IndexFunc(f.waiting, func(id ID) bool { return id.Step == next })
	if i < 0 {
		if f.short && len(f.waiting) == 0 && f.injected.Describe() != "" && f.hasRejoined(ctx, s, next) {
			// An Invariant that is still pending may be met by a later step.
			unmet, err := objects.Of(s).BrokenInvariants(ctx)
			f.rejoined = unmet == nil && err == nil
		}
		return !f.rejoined
	}
	due := f.waiting[i]
	f.waiting = f.waiting[i+1:]
	if f.hasRejoined(ctx, s, next) {
		s.Detach(f.injected)
		f.earlier, f.id = f.injections(), due
		f.injected = f.inject(due, due.WithinStep())
	}
	return true
}

func (f *faultRun) hasRejoined(ctx context.Context, s *sandbox.Sandbox, next string) bool {
	if f.injected.Lasts() {
		return false
	}
	if next == trace.Cleanup {
		return f.injected.Describe() != "" && f.problems == nil // The end state has just been checked.
	}
	var clean snapshot.Baseline
	for _, r := range f.recordings() {
		if r.starts[next] == nil {
			return false
		}
		clean = append(clean, r.starts[next])
	}
	state := f.stateBetweenSteps(ctx, s)
	return state != nil && f.injected.Describe() != "" && !f.injected.Lasts() && len(oracle.SameState{Clean: clean}.Differences(state)) == 0
}
