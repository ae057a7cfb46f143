// Package walltime lets the fakes follow a clock that a harness moves.
package walltime

import "time"

// A Clock tells a cluster's time, and runs functions after a delay. It may jump
// forward, and then runs what has become due. It may also be set back, and
// then each pending function keeps the delay that it had left.
type Clock interface {
	Now() time.Time
	// AfterFunc calls f once d has passed, unless stop is called first. It does not call f before it returns.
	AfterFunc(d time.Duration, f func()) (stop func() bool)
}

// OrReal returns c, or the machine's clock if c is nil.
func OrReal(c Clock) Clock {
	if c == nil {
		return machine{}
	}
	return c
}

type machine struct{}

func (machine) Now() time.Time { return time.Now() }

func (machine) AfterFunc(d time.Duration, f func()) func() bool { return time.AfterFunc(d, f).Stop }
