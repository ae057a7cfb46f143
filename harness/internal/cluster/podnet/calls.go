package podnet

import (
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/base/limits"
)

// Calls knows whether a Pod waits for an answer on a TCP connection that it has opened. Its zero value is ready for use.
//
// It sees no more than who has sent data last. Some protocols end each exchange with a word from the client,
// so a connection on which an answer has once failed to come is waited for only briefly from then on.
type Calls struct {
	mu   sync.Mutex
	open map[flow]*call
	// latest is when data last went either way.
	latest time.Time
}

type call struct {
	// asked is when the Pod last sent data. It is zero once data has come back.
	asked    time.Time
	patience time.Duration
}

// Unanswered reports whether an answer is due, and when data has last gone either way.
func (c *Calls) Unanswered() (isDue bool, latest time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, one := range c.open {
		switch {
		case one.asked.IsZero():
		case time.Since(one.asked) < one.patience:
			isDue = true
		default:
			one.asked, one.patience = time.Time{}, limits.Time.Settled
		}
	}
	return isDue, c.latest
}

func (c *Calls) noteSent(f flow, p packet) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.open == nil {
		c.open = map[flow]*call{}
	}
	if p.opens() {
		c.open[f] = &call{patience: limits.Time.OperandAnswer}
	}
	c.note(f, p, time.Now())
}

func (c *Calls) noteReceived(f flow, p packet) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.note(f, p, time.Time{})
}

func (c *Calls) note(f flow, p packet, asked time.Time) {
	if one := c.open[f]; one != nil && p.hasData() {
		one.asked, c.latest = asked, time.Now()
	}
	if p.closes() {
		delete(c.open, f)
	}
}

func (c *Calls) dropAll() {
	if c != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		clear(c.open)
	}
}
