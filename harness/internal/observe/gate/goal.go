package gate

import (
	"context"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/observe/tap"
)

// maxRequests bounds the requests that are remembered in order to recognise a retry.
const maxRequests = 500

// A Goal is the state that a step's asserts describe. It decides when kuttl looks, never what kuttl finds.
type Goal interface {
	// BeginsCheck reports whether a read is the first of a check. To hold a
	// later one would let asserts pass that were never true together.
	BeginsCheck(*tap.Exchange) bool
	Reached(context.Context) bool
}

// Step says what the driver is about to check.
type Step struct {
	// Goal is nil where quiet alone decides.
	Goal Goal
	// ChecksAbsence says that the step passes if something has not happened, so that a look that comes early is a false pass.
	ChecksAbsence bool
	// IgnoresRetries does for a step with no Goal what a Goal does: see IsRetry.
	IgnoresRetries bool
}

// BeginStep fits the gate to the step that the driver has reached.
func (g *Gate) BeginStep(step Step) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.step, g.requests = step, nil
	if step.IgnoresRetries || step.Goal != nil && !step.ChecksAbsence {
		g.requests = map[uint64]bool{}
	}
}

// ChecksAbsence says the same as the current Step.
func (g *Gate) ChecksAbsence() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.step.ChecksAbsence
}

// Admit returns when a driver's read may go on. A step's first check also waits
// for the Goal, up to the second that kuttl would sleep if that check failed.
func (g *Gate) Admit(ctx context.Context, read *tap.Exchange) {
	deadline := g.clock.Now().Add(limits.Time.Hold)
	g.Pass(ctx)
	for goal := g.takeGoal(read); goal != nil && g.clock.Now().Before(deadline); {
		progress := g.Progress()
		if goal.Reached(ctx) {
			return
		}
		if g.clock.Wait(ctx, deadline, progress) || ctx.Err() != nil {
			return
		}
		g.Pass(ctx)
	}
}

// takeGoal gives the goal away once, to the step's first check.
func (g *Gate) takeGoal(read *tap.Exchange) (goal Goal) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.step.Goal != nil && g.step.Goal.BeginsCheck(read) {
		goal, g.step.Goal = g.step.Goal, nil
	}
	return goal
}

// IsRetry reports whether a subject has sent the same request since the last change. A controller
// that retries for ever would hold each check for the full time, so a retry is no activity.
// Unless the step asks for this, it is always false where there is no Goal or an absence is checked.
func (g *Gate) IsRetry(digest func() uint64) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.requests == nil {
		return false
	}
	request := digest()
	repeated := g.requests[request]
	if len(g.requests) < maxRequests {
		g.requests[request] = true
	}
	return repeated
}

// NoteChange makes every request new again. A change is activity, even if it came of a retry.
func (g *Gate) NoteChange() {
	g.mu.Lock()
	defer g.mu.Unlock()
	clear(g.requests)
	g.settled = false
	g.advance()
}
