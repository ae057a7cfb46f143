package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/observe/tap"
)

// A sandbox's waits take real time until someone calls Clock.Skip. From then on they jump, if the subjects' clock can be moved.

// passage is a long wait. Its jumps grow while nothing changes, and begin afresh after a change.
type passage struct {
	clock.Stretch
	sandbox *Sandbox
	// closely is how many changes to one object make the jumps begin afresh. An object that changes all the time would make the wait endless.
	closely int
	changes map[tap.Ref]int
	// seen is the length of the trace at the latest look.
	seen int
}

func (s *Sandbox) newPassage(length time.Duration, closely int) *passage {
	now := s.Clock.Now()
	return &passage{
		Stretch: clock.Stretch{Since: now, End: now.Add(length)},
		sandbox: s, closely: closely, changes: map[tap.Ref]int{}, seen: s.Trace.Len(),
	}
}

// cross returns true at the end, and false as soon as progress is closed.
func (p *passage) cross(ctx context.Context, c *clock.Clock, progress <-chan struct{}) bool {
	writes := p.sandbox.Trace.Since(p.seen)
	p.seen += len(writes)
	for _, w := range writes {
		if !w.Changed || w.IsEvent() {
			continue
		}
		p.changes[w.Ref]++
		if p.changes[w.Ref] <= p.closely {
			p.Since = c.Now()
		}
	}
	return c.Cross(ctx, &p.Stretch, progress)
}

// closeChanges is enough to follow a piece of work that takes several requeues, or to see the period of one that is repeated.
const closeChanges = 8

// Until calls done whenever the subjects have acted and gone quiet again, until it returns true or their time is up.
// That is the patience in real time or, if the clock skips, limits.Time.Horizon on the clock, whichever ends first.
// The caller has looked already, so the first call comes after the next activity. The last comes at the end.
// since is a channel from Gate.Progress, taken before that first look.
func (s *Sandbox) Until(ctx context.Context, pace Pace, patience time.Duration, since <-chan struct{}, done func(Activity) bool) bool {
	patient, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	wait := s.newPassage(max(patience, limits.Time.Horizon), closeChanges)
	for patient.Err() == nil && s.Clock.Now().Before(wait.End) {
		if wait.cross(patient, s.Clock, since); ctx.Err() != nil {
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
	return s.pass(ctx, s.Clock, s.newPassage(length, closeChanges), done)
}

// advancedChanges lets an hourly change be followed for six weeks.
const advancedChanges = 1000

// Advance is Live for the whole control plane, whose wall time moves too. It follows the subjects' changes more closely,
// and returns when they are quiet. The caller must see to it that no other sandbox minds.
func (s *Sandbox) Advance(ctx context.Context, length time.Duration) error {
	c := s.Host.Clock
	if c.Ahead()+length > limits.Time.LongestAdvance {
		return fmt.Errorf("the clock can be advanced by %s in all, and this would make it %s", limits.Time.LongestAdvance, c.Ahead().Round(time.Hour)+length)
	}
	wait := s.newPassage(length, advancedChanges)
	wait.Since, wait.End = c.Now(), c.Now().Add(length)
	err := s.pass(ctx, c, wait, nil)
	s.AwaitQuiet(ctx, Pace{Silence: limits.Time.Settled, GivesUp: true})
	return err
}

// ErrRestless ends a wait in which the clock has not been able to jump for a long time.
var ErrRestless = errors.New("time cannot pass, because the controller is never idle")

func (s *Sandbox) pass(ctx context.Context, c *clock.Clock, wait *passage, done func() bool) error {
	s.AwaitReady(ctx)
	defer c.Skip()()
	wait.Punctual = true
	for skipped, lastJump := c.Skipped(), time.Now(); ; {
		if err := cmp.Or(context.Cause(ctx), c.Probe()); err != nil {
			return err
		}
		// The pauses of a hot loop are jumps too, and lead nowhere.
		if c.Skipped()-skipped > limits.Time.Restless {
			skipped, lastJump = c.Skipped(), time.Now()
		} else if time.Since(lastJump) > limits.Time.Restless {
			return ErrRestless
		}
		progress := s.Gate.Progress()
		if done != nil && done() {
			return nil
		}
		looking, cancel := context.WithTimeout(ctx, limits.Time.Hold)
		hasArrived := wait.cross(looking, c, progress)
		cancel()
		if hasArrived {
			return nil
		}
	}
}

// Rejuvenate undoes the long waits of earlier runs, if they have made the shared subjects old or put the wall time far ahead.
// It sets the wall time back, and restarts them.
func (h *Host) Rejuvenate(ctx context.Context) {
	isOld := h.Clock.Ahead() > limits.Time.OldAge
	for _, p := range h.Shared() {
		isOld = isOld || p.Age() > limits.Time.OldAge
	}
	if !isOld {
		return
	}
	h.Clock.Rewind()
	for _, p := range h.Shared() {
		p.Crash(h.Context())
		p.AwaitReady(ctx)
	}
}
