// Package oracle judges a run by what was observed of it, with no knowledge of the controller. There is one oracle to a file.
package oracle

import (
	"context"
	"strings"
	"time"

	"github.com/reconform/reconform/harness/internal/base/limits"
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
	return Observation{Time: time.Now(), Writes: s.Trace.Writes(), Dropped: s.Trace.Dropped(), Panics: s.Panics()}
}

// ObserveSettled waits for quiet, and reads the State if it comes. The time for which a fault may hold the gate does not count against the subject.
func ObserveSettled(ctx context.Context, s *sandbox.Sandbox, held time.Duration) (o Observation, err error) {
	s.AwaitReady(ctx)
	settled := s.Gate.Settle(ctx, limits.Time.Settled, held+limits.Time.SettleLimit)
	o = Observe(s)
	if o.Restless = !settled; o.Restless {
		return o, ctx.Err()
	}
	o.State, err = s.Snapshot(ctx)
	return o, err
}

// Problem is something that an oracle has found.
type Problem struct {
	// Kind names the oracle, as in "panic".
	Kind    string
	Message string
}

// An Oracle finds problems in an Observation.
type Oracle interface {
	Judge(Observation) []Problem
}

// All is an Oracle that asks each of several.
type All []Oracle

// Judge returns the problems of all, in their order.
func (all All) Judge(o Observation) (problems []Problem) {
	for _, one := range all {
		problems = append(problems, one.Judge(o)...)
	}
	return problems
}

// Text has the message of each problem on a line of its own.
func Text(problems []Problem) string {
	lines := make([]string, len(problems))
	for i, p := range problems {
		lines[i] = p.Message
	}
	return strings.Join(lines, "\n")
}
