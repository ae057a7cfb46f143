// Package clock lets time pass for unmodified Go programs, by one rule: it jumps only when nothing else can happen.
//
// A Clock runs with real time. While someone waits on one that skips, and all who follow it are idle, it jumps ahead:
//
//	defer c.Skip()()
//	c.Wait(ctx, c.Now().Add(time.Hour), nil) // Returns within a moment, and the followers' timers have fired.
package clock

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// Clock is the time of one control plane, or of some of its subjects. Its zero value is a control plane's, and it is safe for concurrent use.
type Clock struct {
	// parent is set for a local clock, which has no wall time of its own.
	parent *Clock
	// jumping is held from the look that finds everything idle until the jump is over.
	jumping sync.Mutex

	mu sync.Mutex
	// skipped is the sum of its own jumps, and ahead what of that the wall time still shows.
	skipped, ahead time.Duration
	// skippers and movers count the calls of Skip and of MoveWall that are in force.
	skippers, movers int
	keepsWall        bool
	locals           map[*Clock]bool
	timers           map[*timer]bool
	// deadlines are those of the waits that are under way.
	deadlines map[*time.Time]bool
	// holds has the real time at which each is given up.
	holds map[*time.Time]bool
	// stirred is the real time of the latest jump, or of the latest beginning or end of a hold.
	stirred time.Time
	followers
}

// Local returns a clock that follows c, and that can also jump by itself. Such a jump fires its followers' timers,
// and leaves their wall time as it is, since the apiserver's timestamps do not move with it. Close ends it.
func (c *Clock) Local() *Clock {
	local := &Clock{parent: c}
	c.mu.Lock()
	defer c.mu.Unlock()
	insert(&c.locals, local)
	return local
}

// Close takes a local clock from its parent.
func (c *Clock) Close() {
	if c.parent != nil {
		c.parent.mu.Lock()
		defer c.parent.mu.Unlock()
		delete(c.parent.locals, c)
	}
}

// Skipped is the sum of all jumps.
func (c *Clock) Skipped() (sum time.Duration) {
	for ; c != nil; c = c.parent {
		c.mu.Lock()
		sum += c.skipped
		c.mu.Unlock()
	}
	return sum
}

// Now is for deadlines and for the order of events. It never goes back.
func (c *Clock) Now() time.Time { return time.Now().Add(c.Skipped()) }

// Ahead is by how much the wall time of the control plane is later than the real one.
func (c *Clock) Ahead() time.Duration {
	root := c.root()
	root.mu.Lock()
	defer root.mu.Unlock()
	return root.ahead
}

// Rewind sets the wall time back to the real one. Timers keep the time that they have left.
func (c *Clock) Rewind() {
	root := c.root()
	root.jumping.Lock()
	defer root.jumping.Unlock()
	root.mu.Lock()
	root.ahead = 0
	root.mu.Unlock()
	root.publish()
}

// Skip lets waits jump, until stop is called.
func (c *Clock) Skip() (stop func()) { return c.count(&c.skippers) }

// KeepWall has jumps fire timers and leave the wall time as it is, except under MoveWall.
// A program that keeps real time would find that a certificate from the future is not valid yet.
func (c *Clock) KeepWall() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keepsWall = true
}

// MoveWall has jumps move the wall time in spite of KeepWall, until stop is called.
func (c *Clock) MoveWall() (stop func()) { return c.count(&c.movers) }

// HasLeftWall reports whether the wall time is ahead in spite of KeepWall.
func (c *Clock) HasLeftWall() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.keepsWall && c.ahead > 0
}

func (c *Clock) count(calls *int) (stop func()) {
	add := func(n int) {
		c.mu.Lock()
		defer c.mu.Unlock()
		*calls += n
	}
	add(1)
	return sync.OnceFunc(func() { add(-1) })
}

// Skips reports whether Skip is in force, and nothing is known to keep the clock from moving.
func (c *Clock) Skips() bool {
	c.mu.Lock()
	isAsked := c.skippers > 0
	c.mu.Unlock()
	return isAsked && c.Obstacle() == nil
}

// Hold keeps the clock from jumping while something is under way, as a request's deadline would expire.
// It lasts until release is called, or for a real limit at most.
func (c *Clock) Hold(limit time.Duration) (release func()) {
	end := new(time.Now().Add(limit))
	c.mu.Lock()
	defer c.mu.Unlock()
	insert(&c.holds, end)
	c.stirred = time.Now()
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.holds[end] {
			delete(c.holds, end)
			c.stirred = time.Now()
		}
	}
}

// calmSince returns the real time since which nothing has been under way. isCalm is false if something is.
func (c *Clock) calmSince() (since time.Time, isCalm bool) {
	isCalm = true
	for _, member := range c.family() {
		member.mu.Lock()
		maps.DeleteFunc(member.holds, func(end *time.Time, _ bool) bool { return time.Now().After(*end) })
		isCalm = isCalm && len(member.holds) == 0
		if member.stirred.After(since) {
			since = member.stirred
		}
		member.mu.Unlock()
	}
	return since, isCalm
}

// Jump moves the clock at once, for a caller that knows its followers to be idle.
func (c *Clock) Jump(by time.Duration) error {
	root := c.root()
	root.jumping.Lock()
	defer root.jumping.Unlock()
	if c.attach(); c.Obstacle() == nil {
		c.jump(by)
	}
	return c.Obstacle()
}

// jump moves the clock and all that follows it. The caller holds jumping.
func (c *Clock) jump(by time.Duration) {
	c.mu.Lock()
	c.skipped += by
	if c.parent == nil && (!c.keepsWall || c.movers > 0) {
		c.ahead += by
	}
	c.stirred = time.Now()
	c.mu.Unlock()
	c.publish()
	for _, member := range c.family() {
		member.resetTimers()
	}
}

func (c *Clock) root() *Clock {
	if c.parent != nil {
		return c.parent
	}
	return c
}

// family lists the clocks that a jump of c moves.
func (c *Clock) family() []*Clock {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.AppendSeq([]*Clock{c}, maps.Keys(c.locals))
}

func insert[K comparable](set *map[K]bool, key K) {
	if *set == nil {
		*set = map[K]bool{}
	}
	(*set)[key] = true
}
