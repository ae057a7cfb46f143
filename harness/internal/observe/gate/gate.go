// Package gate decides when a subject is quiet, and holds a driver's reads until then.
package gate

import (
	"context"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/base/limits"
)

// busyRecheck is how soon a subject that is computing is looked at again.
const busyRecheck = 10 * time.Millisecond

// longComputation is the number of such looks after which one that finds it idle is not believed.
// Work that moves from one thread to another can slip between the reads of their states.
const longComputation = 10

// Gate holds a driver's reads, after its writes, until the subject is quiet. It is safe for concurrent use.
type Gate struct {
	// busy reports whether a subject is running or waiting for a core. On a
	// loaded machine, silence alone does not show that it has finished.
	busy func() bool
	// clock measures silence, and the limits of waits for it.
	clock *clock.Clock

	mu    sync.Mutex
	quiet time.Duration
	// shutUntil bounds the hold.
	shutUntil    time.Time
	lastActivity time.Time
	// settled says that quiet was reached, and nothing has happened since.
	settled bool
	// pending is what is under way or due, each with the time when it is given up.
	pending map[*time.Time]bool
	// slow has the limits of what ExpectSlow waits for.
	slow    map[*time.Time]bool
	changed chan struct{}

	step Step
	// requests has the digests of the subjects' requests since the last change. It is nil if all of them are activity.
	requests map[uint64]bool
}

// New makes a Gate that takes the given silence for quiet.
func New(c *clock.Clock, quiet time.Duration, busy func() bool) *Gate {
	return &Gate{
		clock: c, quiet: quiet, busy: busy,
		pending: map[*time.Time]bool{}, slow: map[*time.Time]bool{}, changed: make(chan struct{}),
	}
}

// SetQuiet changes the silence that counts as quiet.
func (g *Gate) SetQuiet(quiet time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.quiet = quiet
}

// NoteInput notes a write by the driver, which shuts the gate.
func (g *Gate) NoteInput() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.shutFor(limits.Time.Hold + 4*g.quiet)
	g.lastActivity, g.settled = g.clock.Now(), false
}

func (g *Gate) shutFor(d time.Duration) {
	if until := g.clock.Now().Add(d); until.After(g.shutUntil) {
		g.shutUntil = until
	}
}

// NoteActivity notes that a subject is at work.
func (g *Gate) NoteActivity() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.lastActivity, g.settled = g.clock.Now(), false
}

// Expect notes something that is under way or due. It is activity until done
// is called, or for limit at most.
func (g *Gate) Expect(limit time.Duration) (done func()) {
	release, arrived := g.clock.Hold(limit), g.expect(limit)
	return func() {
		arrived()
		release()
	}
}

func (g *Gate) expect(limit time.Duration) (done func()) {
	deadline := new(g.clock.Now().Add(limit))
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pending[deadline], g.settled = true, false
	return func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.pending[deadline] {
			delete(g.pending, deadline)
			g.advance()
		}
	}
}

// advance notes activity and wakes those who wait. It is called under the lock.
func (g *Gate) advance() {
	g.lastActivity = g.clock.Now()
	close(g.changed)
	g.changed = make(chan struct{})
}

// ExpectSlow is Expect for something that may take longer than the usual bound, such as a start. It may let time pass by itself.
func (g *Gate) ExpectSlow(limit time.Duration) (done func()) {
	end := new(g.clock.Now().Add(limit))
	g.mu.Lock()
	g.shutFor(limit)
	g.slow[end] = true
	g.mu.Unlock()
	arrived := g.expect(limit)
	return sync.OnceFunc(func() {
		g.mu.Lock()
		delete(g.slow, end)
		g.shutUntil = time.Time{} // Back to the usual bound, or to that of the others.
		for other := range g.slow {
			g.shutFor(other.Sub(g.clock.Now()))
		}
		g.mu.Unlock()
		g.NoteInput()
		arrived()
	})
}

// Progress is closed at the next change, or when something that was under way has ended.
func (g *Gate) Progress() <-chan struct{} {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.changed
}

// Pass returns when a read may go on.
func (g *Gate) Pass(ctx context.Context) {
	g.await(ctx, func() (time.Duration, time.Time) {
		if g.settled {
			return 0, time.Time{}
		}
		return g.quiet, g.shutUntil
	})
}

// Settle waits for silence of the given length, or the gate's own if that is longer, and reports whether it came within limit.
func (g *Gate) Settle(ctx context.Context, period, limit time.Duration) bool {
	deadline := g.clock.Now().Add(limit)
	return g.await(ctx, func() (time.Duration, time.Time) { return max(period, g.quiet), deadline })
}

// await reports whether quiet came before the deadline. It calls terms under the lock.
func (g *Gate) await(ctx context.Context, terms func() (period time.Duration, deadline time.Time)) bool {
	for busyLooks := 0; ; {
		g.mu.Lock()
		now := g.clock.Now()
		period, deadline := terms()
		last, changed, isPending := g.lastActivity, g.changed, false
		quietAt := last.Add(period)
		for due := range g.pending {
			if !due.After(now) {
				delete(g.pending, due)
				continue
			}
			isPending = true
			if due.After(quietAt) {
				quietAt = *due
			}
		}
		g.mu.Unlock()

		if !now.Before(deadline) {
			return false
		}
		if !now.Before(quietAt) {
			if g.busy() {
				busyLooks = min(busyLooks+1, longComputation+2)
			} else if busyLooks >= longComputation {
				busyLooks--
			} else if g.markSettled(last) {
				return true
			} else {
				continue
			}
			// What it computes now, it sends in a moment.
			g.postpone(now.Add(busyRecheck - period))
			continue
		}
		wait := g.clock.Wait
		if isPending {
			wait = g.clock.Sleep
		}
		wait(ctx, now.Add(min(quietAt.Sub(now), deadline.Sub(now))), changed)
		if ctx.Err() != nil {
			return false
		}
	}
}

func (g *Gate) markSettled(lastActivity time.Time) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.settled = g.lastActivity.Equal(lastActivity) && len(g.pending) == 0
	return g.settled
}

func (g *Gate) postpone(lastActivity time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if lastActivity.After(g.lastActivity) {
		g.lastActivity = lastActivity
	}
}
