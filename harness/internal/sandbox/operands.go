package sandbox

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/harness/internal/base/limits"
)

// Operands are the containers that really run beside the subjects. They keep real time. The empty namespace stands for all.
type Operands interface {
	// Has reports whether there are any in a namespace.
	Has(namespace string) bool
	// Runs reports whether a container of a Pod is one. With no name, any may be.
	Runs(pod types.NamespacedName, container string) bool
	// AtWork reports whether one is doing something for which a subject may be waiting.
	AtWork(namespace string) bool
	// Failure says why one does not run or is not ready, or is empty.
	Failure(namespace string) string
	// Progress changes whenever one of them logs a sort of line that it has not logged before.
	Progress(namespace string) int
}

type noOperands struct{}

func (noOperands) Has(string) bool                        { return false }
func (noOperands) Runs(types.NamespacedName, string) bool { return false }
func (noOperands) AtWork(string) bool                     { return false }
func (noOperands) Failure(string) string                  { return "" }
func (noOperands) Progress(string) int                    { return 0 }

// SetOperands has the gates and the clock wait for some operands.
func (h *Host) SetOperands(o Operands) {
	h.operands.Store(&o)
	h.Clock.Heed(func() bool { return o.AtWork("") })
}

func (h *Host) allOperands() Operands {
	if o := h.operands.Load(); o != nil {
		return *o
	}
	return noOperands{}
}

func (s *Sandbox) operandScope() string {
	if s.Scope == WholeHost {
		return ""
	}
	return s.Namespace
}

// HasOperands reports whether containers really run in the sandbox.
func (s *Sandbox) HasOperands() bool { return s.Host.allOperands().Has(s.operandScope()) }

// OperandFailure says why one of those does not run or is not ready, or is empty.
func (s *Sandbox) OperandFailure() string {
	// It quotes a log, and a secret in that would not be recognised once the text is cut.
	return s.Redactor.String(s.Host.allOperands().Failure(s.operandScope()))
}

func (s *Sandbox) operandsAtWork() bool { return s.Host.allOperands().AtWork(s.operandScope()) }

// maxTurns bounds the wait for operands that never run out of new things to say.
const maxTurns = 6

// takeTurns gives the operands real time, and then lets the subjects' timers run, until done returns true or they have stopped making progress.
//
// What an operand does by its own timers cannot be seen coming, and no jump brings it nearer. A subject that looked again
// too soon might even start that work afresh each time, as one does that finds a replica not yet in sync.
func (s *Sandbox) takeTurns(ctx context.Context, pace Pace, patience time.Duration, done func(Activity) bool) bool {
	began, operands := time.Now(), s.Host.allOperands()
	for range maxTurns {
		progress := operands.Progress(s.operandScope())
		pause := min(patience, limits.Time.OperandTurn)
		release := s.Clock.Hold(pause)
		s.Clock.Sleep(ctx, s.Clock.Now().Add(pause), nil)
		release()
		// If the clock turns out not to move, the caller's own wait follows in real time.
		_ = s.RunTimers(ctx, limits.Time.Requeue, nil)
		if ctx.Err() != nil {
			return false
		}
		if done(s.AwaitQuiet(ctx, pace)) {
			return true
		}
		if time.Since(began) >= patience && operands.Progress(s.operandScope()) == progress {
			break
		}
	}
	return false
}
