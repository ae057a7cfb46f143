package replay

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/reconform/reconform/harness/internal/base/limits"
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
	// overdue, if set, reports whether the subject has let all of recovery pass without a retry.
	overdue func() bool
}

// toConverge is convergence, unless the subject is overdue. A second long wait for it would only double the confirmation's time.
func (t timeouts) toConverge() time.Duration {
	if t.overdue != nil && t.overdue() {
		return min(t.convergence, limits.Time.Patience)
	}
	return t.convergence
}

// awaitState waits until the subject is quiet in a state that is right, or the time is up, and returns the last observation.
func awaitState(ctx context.Context, s *sandbox.Sandbox, wait timeouts, right func(*snapshot.State) bool) (oracle.Observation, error) {
	var o oracle.Observation
	var err error
	done := func(activity sandbox.Activity) bool {
		o = oracle.Observe(s)
		o.Restless = activity != sandbox.Quiet
		if o.Restless {
			return true
		}
		o.State, err = s.Snapshot(ctx)
		return err != nil || right(o.State)
	}
	// The time for which a fault may hold the gate does not count against the subject.
	pace := sandbox.Pace{Silence: limits.Time.Settled, Limit: wait.recovery + limits.Time.SettleLimit}
	activity := s.AwaitQuiet(ctx, pace)
	since := s.Gate.Progress()
	if !done(activity) {
		s.Until(ctx, pace, wait.toConverge(), since, done)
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
