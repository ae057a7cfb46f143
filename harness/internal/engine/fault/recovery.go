package fault

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/reconform/reconform/harness/internal/base/limits"
)

// retry is the wait for a subject to come back to what a fault has undone.
type retry struct {
	// end ends the wait, and opens the gate.
	end func()
	// arrived says that the subject has come back, and ended is closed when the wait is over for any reason.
	arrived atomic.Bool
	ended   chan struct{}
}

// AwaitRecovery holds the scenario's next read until NoteRecovery, and lets time pass meanwhile.
// Otherwise the scenario would run ahead of the subject, and fail for want of time alone.
func (b *Base) AwaitRecovery() {
	s, length := b.Sandbox, b.recovery
	if b.toHorizon {
		length = max(length, limits.Time.Horizon)
	}
	due, openGate := s.Clock.Now().Add(length), s.Gate.ExpectSlow(length)
	ctx, cancel := context.WithTimeout(s.Context(), b.recovery)
	r := &retry{ended: make(chan struct{})}
	r.end = sync.OnceFunc(func() {
		cancel()
		openGate()
		close(r.ended)
	})
	b.mu.Lock()
	b.retry = r
	b.mu.Unlock()
	go func() {
		s.Clock.Wait(ctx, due, nil)
		r.end()
	}()
}

func (b *Base) latestRetry() *retry {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.retry
}

// NoteRecovery notes that the subject has come back to what the fault undid.
func (b *Base) NoteRecovery() {
	if r := b.latestRetry(); r != nil {
		r.arrived.Store(true)
		r.end()
	}
}

func (r *retry) hasEnded() bool {
	select {
	case <-r.ended:
		return true
	default:
		return false
	}
}

// Overdue implements Fault.
func (b *Base) Overdue() bool {
	r := b.latestRetry()
	return r != nil && r.hasEnded() && !r.arrived.Load()
}

// Outlast implements Fault.
func (b *Base) Outlast(ctx context.Context) bool {
	r := b.latestRetry()
	if r == nil || r.hasEnded() {
		return false
	}
	select {
	case <-r.ended:
		return true
	case <-ctx.Done():
		return false
	}
}
