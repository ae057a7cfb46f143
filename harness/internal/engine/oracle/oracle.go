// Package oracle judges a run by what was observed of it, with no knowledge of the controller. There is one oracle to a file.
package oracle

import (
	"context"
	"time"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// Observation is what a run has shown so far.
type Observation struct {
	Time   time.Time
	Writes []trace.Write
	// Dropped counts the writes that the trace has not kept.
	Dropped int
	Panics  []subject.Panic
	// Restless says that the subject did not go quiet when it was waited for.
	Restless bool
	// State is nil unless it was read.
	State *snapshot.State
}

// Observe reads what a sandbox has recorded. It waits for nothing, and reads no State.
func Observe(s *sandbox.Sandbox) Observation {
	return Observation{Time: s.Clock.Now(), Writes: s.Trace.Writes(), Dropped: s.Trace.Dropped(), Panics: s.Panics()}
}

// ObserveSettled waits for quiet, and reads the State if it comes.
// The time for which a fault may hold the gate does not count against the subject.
func ObserveSettled(ctx context.Context, s *sandbox.Sandbox, held time.Duration) (o Observation, err error) {
	activity := s.AwaitQuiet(ctx, sandbox.Pace{Silence: limits.Time.Settled, Limit: held + limits.Time.SettleLimit})
	o = Observe(s)
	o.Restless = activity != sandbox.Quiet
	if o.Restless {
		return o, ctx.Err()
	}
	o.State, err = s.Snapshot(ctx)
	return o, err
}

// An Oracle finds problems in an Observation.
type Oracle interface {
	Judge(Observation) []finding.Problem
}

// All is an Oracle that asks each of several.
type All []Oracle

// Judge returns the problems of all, in their order.
func (all All) Judge(o Observation) (problems []finding.Problem) {
	for _, one := range all {
		problems = append(problems, one.Judge(o)...)
	}
	return problems
}
