package runner

import (
	"cmp"
	"sync"

	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/reports"
)

// Timing chooses the clock that jumps. Cases that share a subject also share its time.
func (a *attempt) Timing() driver.Timing {
	s := a.sandbox
	switch {
	case a.hooks.Mode != driver.RealTime:
		return driver.Timing{Mode: a.hooks.Mode, Clock: s.Clock}
	case !a.FastForward:
		return driver.Timing{}
	// The steps of a job with no subject of its own wait for the shared ones, or for the fakes.
	case a.hooks.wholePlane || len(s.Host.Shared()) > 0 || a.job.Sandbox.Subject == nil:
		return driver.Timing{Mode: driver.FastForward, Clock: s.Host.Clock}
	}
	return driver.Timing{Mode: driver.FastForward, Clock: s.Clock}
}

// clockLog gathers what the attempts have found out about moving the clock.
type clockLog struct {
	mu       sync.Mutex
	wanted   bool
	obstacle error
}

// noteObstacle finds out whether the clock could be moved, while the subjects still run.
// A probe takes its time, so it is made only for the first attempt and for those that have failed.
func (a *attempt) noteObstacle(hasFailed bool) error {
	timing := a.Timing()
	if timing.Mode == driver.RealTime {
		return nil
	}
	obstacle := timing.Clock.Obstacle()
	if hasFailed || a.clocks.describe() == nil {
		obstacle = timing.Clock.Probe()
	}
	a.clocks.mu.Lock()
	defer a.clocks.mu.Unlock()
	a.clocks.wanted, a.clocks.obstacle = true, cmp.Or(a.clocks.obstacle, obstacle)
	return obstacle
}

// describe is nil if no attempt has wanted to move the clock.
func (l *clockLog) describe() *reports.Clock {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.wanted {
		return nil
	}
	return reports.ClockOf(l.obstacle)
}
