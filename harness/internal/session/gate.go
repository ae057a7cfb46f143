package session

import (
	"context"
	"sync"
	"time"
)

const (
	// maxHold, plus a few quiet periods, is the longest that reads wait after a write.
	maxHold = time.Second
	// busyRecheck is how soon a subject that is computing is looked at again.
	busyRecheck = 10 * time.Millisecond
)

// gate holds a driver's reads, after its writes, until the subject is quiet.
type gate struct {
	// busy reports whether a subject is running or waiting for a core. On a
	// loaded machine, silence alone does not show that it has finished.
	busy func() bool

	mu    sync.Mutex
	quiet time.Duration
	// shutUntil bounds the hold.
	shutUntil    time.Time
	lastActivity time.Time
	// settled says that quiet was reached, and nothing has happened since.
	settled bool
	// pending is what is under way or due, each with the time when it is given up.
	pending map[*time.Time]bool
	changed chan struct{}
}

func newGate(quiet time.Duration, busy func() bool) *gate {
	return &gate{quiet: quiet, busy: busy, pending: map[*time.Time]bool{}, changed: make(chan struct{})}
}

func (g *gate) setQuiet(quiet time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.quiet = quiet
}

// arm notes a write by the driver.
func (g *gate) arm() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.shutFor(maxHold + 4*g.quiet)
	g.lastActivity, g.settled = time.Now(), false
}

func (g *gate) shutFor(d time.Duration) {
	if until := time.Now().Add(d); until.After(g.shutUntil) {
		g.shutUntil = until
	}
}

// touch notes activity.
func (g *gate) touch() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.lastActivity, g.settled = time.Now(), false
}

// expect notes something that is under way or due. It is activity until done
// is called, or for limit at most.
func (g *gate) expect(limit time.Duration) (done func()) {
	deadline := new(time.Now().Add(limit))
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pending[deadline], g.settled = true, false
	return func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.pending[deadline] {
			delete(g.pending, deadline)
			g.lastActivity = time.Now()
			close(g.changed)
			g.changed = make(chan struct{})
		}
	}
}

// insist is expect for something that may take longer than the usual bound, such as a start.
func (g *gate) insist(limit time.Duration) (done func()) {
	g.mu.Lock()
	g.shutFor(limit)
	g.mu.Unlock()
	arrived := g.expect(limit)
	return sync.OnceFunc(func() {
		g.mu.Lock()
		if len(g.pending) <= 1 {
			g.shutUntil = time.Time{} // Back to the usual bound.
		}
		g.mu.Unlock()
		g.arm()
		arrived()
	})
}

// next is closed when something that was under way has ended.
func (g *gate) next() <-chan struct{} {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.changed
}

// pass returns when a read may go on.
func (g *gate) pass(ctx context.Context) {
	g.await(ctx, func() (time.Duration, time.Time) {
		if g.settled {
			return 0, time.Time{}
		}
		return g.quiet, g.shutUntil
	})
}

// settle waits for silence of the given length, or the gate's own if that is longer.
func (g *gate) settle(ctx context.Context, period time.Duration, deadline time.Time) bool {
	return g.await(ctx, func() (time.Duration, time.Time) { return max(period, g.quiet), deadline })
}

// await reports whether quiet came before the deadline. It calls terms under the lock.
func (g *gate) await(ctx context.Context, terms func() (period time.Duration, deadline time.Time)) bool {
	for {
		g.mu.Lock()
		now := time.Now()
		period, deadline := terms()
		last, changed := g.lastActivity, g.changed
		quietAt := last.Add(period)
		for due := range g.pending {
			if !due.After(now) {
				delete(g.pending, due)
			} else if due.After(quietAt) {
				quietAt = *due
			}
		}
		g.mu.Unlock()

		if !now.Before(deadline) {
			return false
		}
		if !now.Before(quietAt) {
			if !g.busy() {
				if g.markSettled(last) {
					return true
				}
				continue
			}
			// What it computes now, it sends in a moment.
			g.postpone(now.Add(busyRecheck - period))
			continue
		}
		select {
		case <-time.After(min(quietAt.Sub(now), deadline.Sub(now))):
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}

func (g *gate) markSettled(lastActivity time.Time) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.settled = g.lastActivity.Equal(lastActivity) && len(g.pending) == 0
	return g.settled
}

func (g *gate) postpone(lastActivity time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if lastActivity.After(g.lastActivity) {
		g.lastActivity = lastActivity
	}
}
