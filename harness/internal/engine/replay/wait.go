package replay

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/engine/fault"
	"github.com/reconform/reconform/harness/internal/engine/oracle"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

// timeouts say how long a replay waits for the subject.
type timeouts struct {
	// recovery is for its retry of what the fault undid, and convergence for a state that differs to become right.
	recovery, convergence time.Duration
	// patient makes recovery a real time, within which the clock may skip to limits.Time.Horizon. mayHeal does so for convergence.
	patient, mayHeal bool
	// fault is the one that is in force, if any.
	fault fault.Fault
}

// mode is how time passes for the driver.
func (t timeouts) mode() driver.Mode {
	if t.patient {
		return driver.Patient
	}
	return driver.Prompt
}

// awaitState waits until the subject is quiet in a state that is right, or the time is up, and returns the last observation.
func awaitState(ctx context.Context, s *sandbox.Sandbox, wait timeouts, right func(*snapshot.State) bool) (oracle.Observation, error) {
	var o oracle.Observation
	var err error
	pace := sandbox.Pace{Silence: limits.Time.Settled, Limit: limits.Time.Recovery + limits.Time.SettleLimit}
	done := func(activity sandbox.Activity) bool {
		// The time for which a fault holds the gate does not count against the subject.
		if activity != sandbox.Quiet && wait.fault != nil && wait.fault.Outlast(ctx) {
			activity = s.AwaitQuiet(ctx, pace)
		}
		o = oracle.Observe(s)
		o.Restless = activity != sandbox.Quiet
		if o.Restless {
			return true
		}
		o.State, err = s.Snapshot(ctx)
		return err != nil || right(o.State)
	}
	if wait.fault != nil {
		wait.fault.Outlast(ctx)
	}
	activity := s.AwaitQuiet(ctx, pace)
	since := s.Gate.Progress()
	if done(activity) {
		return o, cmp.Or(err, ctx.Err())
	}
	// The subject has had its long wait if it is overdue.
	if wait.fault != nil && wait.fault.Overdue() {
		wait.convergence, wait.mayHeal = min(wait.convergence, limits.Time.Patience), false
	}
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	// Timers that the clean runs did not wait for would make differences of their own, so a first try stops short of them.
	if !wait.mayHeal {
		defer s.Clock.AfterFunc(wait.convergence, stop)()
	}
	isRight := s.Until(waiting, pace, wait.convergence, since, func(a sandbox.Activity) bool { return waiting.Err() == nil && done(a) })
	if !isRight && waiting.Err() != nil {
		done(s.AwaitQuiet(ctx, pace))
	}
	return o, cmp.Or(err, ctx.Err())
}

// longestPause is the longest silence in the timeline, since the fault, that the subject itself has ended.
func longestPause(s *sandbox.Sandbox) (longest time.Duration) {
	timeline := s.Trace.Timeline()
	struck := slices.IndexFunc(timeline, func(m reports.Moment) bool { return m.Kind == reports.MomentFault })
	since := timeline[max(0, struck)].Seconds
	for _, m := range timeline[max(0, struck):] {
		if m.Kind == reports.MomentPush || slices.ContainsFunc(s.Processes(), func(p *subject.Process) bool { return p.Name == m.Actor }) {
			longest = max(longest, time.Duration((m.Seconds-since)*float64(time.Second)))
			since = m.Seconds
		}
	}
	return longest
}
