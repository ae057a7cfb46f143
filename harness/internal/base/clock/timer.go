package clock

import "time"

type timer struct {
	due  time.Time
	real *time.Timer
}

// AfterFunc is time.AfterFunc on this clock. Such a timer fires when time has passed, and does not make it pass.
func (c *Clock) AfterFunc(d time.Duration, f func()) (stop func() bool) {
	t := &timer{due: c.Now().Add(d)}
	take := func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		isPending := c.timers[t]
		delete(c.timers, t)
		t.real.Stop()
		return isPending
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	insert(&c.timers, t)
	t.real = time.AfterFunc(d, func() {
		if take() {
			f()
		}
	})
	return take
}

// resetTimers gives each real timer the time that is left after a jump.
func (c *Clock) resetTimers() {
	now := c.Now()
	c.mu.Lock()
	defer c.mu.Unlock()
	for t := range c.timers {
		t.real.Reset(t.due.Sub(now))
	}
}

// timersLeft lists the time until each of the family's timers.
func (c *Clock) timersLeft() (left []time.Duration) {
	for _, member := range c.family() {
		now := member.Now()
		member.mu.Lock()
		for t := range member.timers {
			left = append(left, t.due.Sub(now))
		}
		member.mu.Unlock()
	}
	return left
}

// Wall is a view of a Clock whose Now is the time that the control plane's timestamps show.
type Wall struct{ *Clock }

// Now goes back at a Rewind.
func (w Wall) Now() time.Time { return time.Now().Add(w.Ahead()).Round(0) }
