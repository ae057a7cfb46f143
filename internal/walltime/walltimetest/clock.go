// Package walltimetest has a clock for tests.
package walltimetest

import (
	"sync"
	"time"
)

// A Clock runs at the real pace, and can be moved. The zero value shows the real time.
type Clock struct {
	mu     sync.Mutex
	ahead  time.Duration
	timers map[*time.Timer]time.Time // with the real time at which each fires
}

// Now returns the real time plus the jumps since the last SetBack.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Now().Add(c.ahead).Round(0)
}

// AfterFunc calls f once d has passed or has been skipped.
func (c *Clock) AfterFunc(d time.Duration, f func()) (stop func() bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.timers == nil {
		c.timers = map[*time.Timer]time.Time{}
	}
	timer := time.AfterFunc(d, f)
	c.timers[timer] = time.Now().Add(d)
	return func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.timers, timer)
		return timer.Stop()
	}
}

// Jump skips d.
func (c *Clock) Jump(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ahead += d
	for timer, due := range c.timers {
		if !timer.Stop() {
			delete(c.timers, timer)
			continue
		}
		c.timers[timer] = due.Add(-d)
		timer.Reset(time.Until(c.timers[timer]))
	}
}

// SetBack returns to the real time. Pending functions keep the delay that they have left.
func (c *Clock) SetBack() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ahead = 0
}
