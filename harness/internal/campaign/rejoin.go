package campaign

import (
	"context"

	"github.com/reconform/reconform/harness/internal/limits"
	"github.com/reconform/reconform/harness/internal/objects"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/snapshot"
	"github.com/reconform/reconform/harness/internal/trace"
)

// A replay has rejoined the clean runs when its fault is over, and a step begins in the state in which it began for them.
// The steps that follow would mostly repeat a clean run. A state that differs there is no finding: the replay just goes on.

// stateBetweenSteps is nil if the subject is not quiet there.
func (t *trial) stateBetweenSteps(ctx context.Context, s *sandbox.Sandbox) *snapshot.State {
	if t.job.NeverSettles != "" || t.runsCommands || !s.Gate.Settle(ctx, limits.Time.Settled, limits.Time.Hold) {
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

// untilRejoined is the hook that ends a short replay. A later command may undo what an earlier one has left outside the cluster, so a case with commands is run whole.
func (j *judge) untilRejoined(ctx context.Context, s *sandbox.Sandbox, next string) (goOn bool) {
	if !j.short || j.injected.Describe() == "" || j.runsCommands {
		return true
	} else if next == trace.Cleanup {
		return false // Its end state has just been judged.
	}
	var clean snapshot.Baseline
	for _, r := range j.recordings() {
		if r.starts[next] == nil {
			return true
		}
		clean = append(clean, r.starts[next])
	}
	if state := j.stateBetweenSteps(ctx, s); state == nil || len(clean.Differences(state)) > 0 {
		return true
	}
	// An Invariant that is still pending may be met by a later step.
	unmet, err := objects.Of(s).BrokenInvariants(ctx)
	j.rejoined = unmet == nil && err == nil
	return !j.rejoined
}
