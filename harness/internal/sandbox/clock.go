package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/reports"
)

// A sandbox's waits take real time until someone calls Clock.Skip. From then on they jump, if the subjects' clock can be moved.

// passage is a long wait. Its jumps grow while nothing changes, and begin afresh after a change.
type passage struct {
	clock.Stretch
	sandbox *Sandbox
	clock   *clock.Clock
	// closely is how often changes to one resource make the jumps begin afresh. One that changes all the time would make the wait endless.
	closely int
	// changes has the times of those, by resource. Changes within a second of one another count as one.
	changes map[schema.GroupResource][]time.Time
	// seen is the length of the trace at the latest look.
	seen int

	// patience is the real time for which it goes on while the clock does not get ahead. That is all the time, if it cannot be moved.
	patience time.Duration
	// skipped is what the clock had skipped when it last got ahead, and givesUp is a patience after that.
	skipped time.Duration
	givesUp time.Time
}

func (s *Sandbox) newPassage(c *clock.Clock, length, patience time.Duration) *passage {
	now := c.Now()
	return &passage{
		Stretch: clock.Stretch{Since: now, End: now.Add(length)},
		sandbox: s, clock: c, closely: closeChanges, changes: map[schema.GroupResource][]time.Time{}, seen: s.Trace.Len(),
		patience: patience, skipped: c.Skipped(), givesUp: time.Now().Add(patience),
	}
}

// closeChanges is enough to follow a piece of work that takes several requeues, or to see the period of one that is repeated.
const closeChanges = 8

// cross returns true at the end. It returns false as soon as progress is closed, or when it is time to ask isStuck.
func (p *passage) cross(ctx context.Context, progress <-chan struct{}) bool {
	writes := p.sandbox.Trace.Since(p.seen)
	p.seen += len(writes)
	for _, w := range writes {
		if !w.Changed || w.IsEvent() {
			continue
		}
		times := p.changes[w.Resource.GroupResource()]
		if len(times) < p.closely && (times == nil || w.Time.Sub(times[len(times)-1]) > time.Second) {
			p.changes[w.Resource.GroupResource()], p.Since = append(times, w.Time), p.clock.Now()
		}
	}
	ctx, cancel := context.WithDeadline(ctx, p.givesUp)
	defer cancel()
	return p.clock.Cross(ctx, &p.Stretch, progress)
}

// isStuck reports whether the patience has run out. The pauses of a hot loop are jumps too, so the clock has to do better than real time.
func (p *passage) isStuck() bool {
	if skipped := p.clock.Skipped(); skipped-p.skipped > p.patience {
		p.skipped, p.givesUp = skipped, time.Now().Add(p.patience)
	}
	return !time.Now().Before(p.givesUp)
}

// Until calls done whenever the subjects have acted and gone quiet again, until it returns true or their time is up.
// That is limits.Time.Horizon if the clock skips, and otherwise the patience.
// The caller has looked already, so the first call comes after the next activity. The last comes at the end.
// since is a channel from Gate.Progress, taken before that first look.
func (s *Sandbox) Until(ctx context.Context, pace Pace, patience time.Duration, since <-chan struct{}, done func(Activity) bool) bool {
	if s.Clock.Skips() && s.HasOperands() {
		if s.takeTurns(ctx, pace, patience, done) {
			return true
		}
		since = s.Gate.Progress()
	}
	if s.Clock.Skips() {
		patience = max(patience, limits.Time.ConfirmPatience) // The steps of a rollout may each take longer than the pause between them.
	}
	defer s.Clock.MoveWall()()
	wait := s.newPassage(s.Clock, max(patience, limits.Time.Horizon), patience)
	for hasArrived := false; !hasArrived && !wait.isStuck(); {
		hasArrived = wait.cross(ctx, since)
		if ctx.Err() != nil {
			return false
		}
		activity := s.AwaitQuiet(ctx, pace)
		since = s.Gate.Progress()
		if done(activity) {
			return true
		}
	}
	return false
}

// Live lets a length of time pass on the sandbox's clock, or less if done, which may be nil, returns true after some activity.
// Each timer that was set far ahead fires on time. It fails if the clock cannot be moved.
func (s *Sandbox) Live(ctx context.Context, length time.Duration, done func() bool) error {
	defer s.Clock.MoveWall()()
	wait := s.newPassage(s.Clock, length, limits.Time.Restless)
	wait.Punctual = true
	return wait.live(ctx, done)
}

// RunTimers is Live for a short wait among operands. It leaves the wall time in step with theirs.
// Each jump has to wait for them, so it takes few and long ones, and a timer may fire late.
func (s *Sandbox) RunTimers(ctx context.Context, length time.Duration, done func() bool) error {
	wait := s.newPassage(s.Clock, length, limits.Time.Restless)
	wait.Since = wait.Since.Add(-length / 3)
	return wait.live(ctx, done)
}

// advancedChanges lets an hourly change be followed for six weeks.
const advancedChanges = 1000

// Advance is Live for the whole control plane, whose wall time moves too. It follows the subjects' changes more closely,
// and returns when they are quiet. The caller must see to it that no other sandbox minds.
func (s *Sandbox) Advance(ctx context.Context, length time.Duration) error {
	c := s.Host.Clock
	if err := s.CanAdvance(ctx, length); err != nil {
		return err
	}
	s.Trace.Note(reports.MomentStep, "harness", "the clock advances by %s", length)
	s.hasAdvanced.Store(true)
	defer c.MoveWall()()
	wait := s.newPassage(c, length, limits.Time.Restless)
	wait.closely, wait.Punctual = advancedChanges, true
	err := wait.live(ctx, nil)
	s.AwaitQuiet(ctx, Pace{Silence: limits.Time.Settled, GivesUp: true})
	return err
}

// CanAdvance says why Advance would fail at once, or is nil.
func (s *Sandbox) CanAdvance(ctx context.Context, length time.Duration) error {
	c := s.Host.Clock
	if length <= 0 {
		return fmt.Errorf("the clock cannot be advanced by %s, as time only goes forward", length)
	}
	if left := limits.Time.LongestAdvance - c.Ahead().Truncate(time.Hour); length > left {
		return fmt.Errorf("the clock can be advanced by %.0fh in all, of which %.0fh are left", limits.Time.LongestAdvance.Hours(), left.Hours())
	}
	s.AwaitReady(ctx)
	return c.Probe()
}

// ErrRestless ends a wait in which the clock has not been able to jump for a long time.
var ErrRestless = errors.New("time cannot pass, because the controller is never idle")

func (p *passage) live(ctx context.Context, done func() bool) error {
	p.sandbox.AwaitReady(ctx)
	defer p.clock.Skip()()
	for !p.isStuck() {
		if err := cmp.Or(context.Cause(ctx), p.clock.Probe()); err != nil {
			return err
		}
		progress := p.sandbox.Gate.Progress()
		if done != nil && done() || p.cross(ctx, progress) {
			return nil
		}
	}
	return ErrRestless
}

// Rejuvenate undoes the long waits of earlier runs, if they have made the shared subjects old or put the wall time far ahead.
// It sets the wall time back, and restarts them.
func (h *Host) Rejuvenate(ctx context.Context) {
	isOld := h.Clock.Ahead() > limits.Time.OldAge || h.Clock.HasLeftWall()
	for _, p := range h.Shared() {
		isOld = isOld || p.Age() > limits.Time.OldAge
	}
	if isOld {
		h.rewind(ctx)
	}
}

// rewind sets the wall time back, and restarts the shared subjects, which remember the future.
func (h *Host) rewind(ctx context.Context) {
	h.Clock.Rewind()
	for _, p := range h.Shared() {
		if !p.Running() {
			continue
		}
		p.Stop() // It may have coverage to write.
		if err := p.Start(h.Context()); err != nil {
			h.FailShared(err)
		}
		p.AwaitReady(ctx)
	}
}
