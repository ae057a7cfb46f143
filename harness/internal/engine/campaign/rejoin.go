package campaign

import (
	"context"
	"slices"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/engine/oracle"
	"github.com/reconform/reconform/harness/internal/engine/replay"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/objects"
)

// A replay has rejoined the clean runs when its fault is over, and a step begins in the state in which it began for them.
// The steps that follow would mostly repeat a clean run, so the run ends or serves the next replay of its chain.
// A state that differs there is no finding: the replay just goes on.

// canRejoin is false for a case with commands, as a later one may undo what an earlier one has left outside the cluster.
func (t *trial) canRejoin() bool { return t.job.NeverSettles == "" && !t.runsCommands && !t.isPaced() }

// stateBetweenSteps is nil if the subject is not quiet there.
func (t *trial) stateBetweenSteps(ctx context.Context, s *sandbox.Sandbox) *snapshot.State {
	if !t.canRejoin() || !s.Gate.Settle(ctx, limits.Time.Settled, limits.Time.Hold) {
		return nil
	}
	state, _ := s.Snapshot(ctx) // Without a state, the run goes on to its end, where the error counts.
	return state
}

// noteStart is the hook by which a clean run records the state in which each step begins.
func (t *trial) noteStart(r *recording) func(context.Context, *sandbox.Sandbox, string) bool {
	r.starts = map[string]*snapshot.State{}
	return func(ctx context.Context, s *sandbox.Sandbox, next string) (goOn bool) {
		if next != trace.Cleanup {
			r.starts[next] = t.stateBetweenSteps(ctx, s)
		}
		return true
	}
}

// proceed is the hook that injects the chain's fault for the next step, or ends a short run.
func (j *judge) proceed(ctx context.Context, s *sandbox.Sandbox, next string) (goOn bool) {
	i := slices.IndexFunc(j.waiting, func(id replay.ID) bool { return id.Step == next })
	if i < 0 {
		if j.short && len(j.waiting) == 0 && j.injected.Describe() != "" && j.hasRejoined(ctx, s, next) {
			// An Invariant that is still pending may be met by a later step.
			unmet, err := objects.Of(s).BrokenInvariants(ctx)
			j.rejoined = unmet == nil && err == nil
		}
		return !j.rejoined
	}
	due := j.waiting[i]
	if j.waiting = j.waiting[i+1:]; j.hasRejoined(ctx, s, next) {
		s.Detach(j.injected)
		j.earlier, j.id = j.strikes(), due
		j.inject(due.WithinStep())
	}
	return true
}

func (j *judge) hasRejoined(ctx context.Context, s *sandbox.Sandbox, next string) bool {
	if next == trace.Cleanup {
		return j.injected.Describe() != "" && j.problems == nil // The end state has just been judged.
	}
	var clean snapshot.Baseline
	for _, r := range j.recordings() {
		if r.starts[next] == nil {
			return false
		}
		clean = append(clean, r.starts[next])
	}
	state := j.stateBetweenSteps(ctx, s)
	return state != nil && j.injected.Describe() != "" && len(oracle.SameState{Clean: clean}.Differences(state)) == 0
}
