package sandbox

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// Activity is what the subjects were doing when a wait for them ended.
type Activity int

const (
	// Quiet subjects have finished, as far as can be seen.
	Quiet Activity = iota
	// Looping subjects keep changing one object.
	Looping
	// Busy subjects keep sending requests, or computing.
	Busy
)

// Pace says how to wait for the subjects.
type Pace struct {
	// Silence is the time without a request after which they count as quiet.
	Silence time.Duration
	// Limit bounds the wait. By default it is limits.Time.SettleLimit.
	Limit time.Duration
	// GivesUp ends the wait as soon as they are seen to be in a loop, or to be busy without changing anything.
	GivesUp bool
	// SkipReadiness leaves out the wait for subjects that are still starting, which Limit does not bound.
	SkipReadiness bool
}

// AfterStart is the Pace of a wait for the work that follows a start, such as the filling of informers' caches.
func AfterStart() Pace {
	return Pace{Silence: limits.Time.Sync, Limit: limits.Time.SyncLimit, SkipReadiness: true}
}

// maxIdleLooks is how often in a row busy subjects may have changed nothing before a wait gives up on them.
const maxIdleLooks = 3

// AwaitQuiet waits until the subjects have started and gone quiet, and says what they were doing when the wait ended.
func (s *Sandbox) AwaitQuiet(ctx context.Context, pace Pace) Activity {
	if !pace.SkipReadiness {
		s.AwaitReady(ctx)
	}
	first, idleLooks := s.Trace.Len(), 0
	deadline := s.Clock.Now().Add(cmp.Or(pace.Limit, limits.Time.SettleLimit))
	for {
		mark, left := s.Trace.Len(), deadline.Sub(s.Clock.Now())
		if pace.GivesUp {
			left = min(left, pace.Silence+limits.Time.Look)
		}
		if s.Gate.Settle(ctx, pace.Silence, left) {
			return Quiet
		}
		if trace.MostRewritten(s.Trace.Since(first)).Count >= trace.LoopRewrites {
			return Looping
		}
		writes := s.Trace.Since(mark)
		switch {
		case slices.ContainsFunc(writes, func(w trace.Write) bool { return w.Changed && !w.IsEvent() }):
			idleLooks = 0
		case len(writes) > 0 || !s.busy(): // One that computes in silence, as for a key, is still at work.
			idleLooks++
		}
		if idleLooks == maxIdleLooks || ctx.Err() != nil || !s.Clock.Now().Before(deadline) {
			return Busy
		}
	}
}

// PollUntilQuiet calls done at an interval while the subjects are at work, and reports whether it has returned true.
// It gives up, after one last call, when AwaitQuiet would return. Unlike Until, it need not wait for a silence to succeed.
func (s *Sandbox) PollUntilQuiet(ctx context.Context, pace Pace, interval time.Duration, done func() bool) bool {
	if done() {
		return true
	}
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		defer stop()
		s.AwaitQuiet(waiting, pace)
	}()
	for tick := time.Tick(interval); waiting.Err() == nil; {
		select {
		case <-tick:
		case <-waiting.Done():
		}
		if done() {
			return true
		}
	}
	return false
}
