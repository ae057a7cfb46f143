package sandbox

import (
	"context"
	"slices"
	"time"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

// AddShared registers a subject that serves every sandbox, as a suite's background command does, without starting it.
// If it exits unasked, every sandbox fails, later ones too, until Revive.
func (h *Host) AddShared(o subject.Options) *subject.Process {
	p := h.newProcess(o, nil, nil)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.shared = append(h.shared, p)
	return p
}

// Shared returns the shared subjects.
func (h *Host) Shared() []*subject.Process {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.shared)
}

// SharedErr says why a shared subject has failed, or is nil.
func (h *Host) SharedErr() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.sharedErr
}

// FailShared fails every sandbox as the exit of a shared subject does.
func (h *Host) FailShared(err error) { listener{host: h}.Fail(err) }

// Revive forgets that shared subjects have failed, starts again those that have exited unasked, and waits until all are ready.
func (h *Host) Revive(ctx context.Context) error {
	h.mu.Lock()
	failed := h.sharedErr != nil
	h.sharedErr = nil
	h.mu.Unlock()
	for _, p := range h.Shared() {
		if exits := p.Status().Exits; failed && len(exits) > 0 && !exits[len(exits)-1].Expected {
			if err := p.Start(ctx); err != nil {
				return err
			}
		}
		p.AwaitReady(ctx)
	}
	return h.SharedErr()
}

// SharedRunning reports whether any shared subject runs.
func (h *Host) SharedRunning() bool {
	return slices.ContainsFunc(h.Shared(), (*subject.Process).Running)
}

// Watched reports whether any subject has watched anything.
func (h *Host) Watched() bool {
	return slices.ContainsFunc(h.Permissions(), func(p reports.Permission) bool { return slices.Contains(p.Verbs, "watch") })
}

// AwaitControllers waits until the shared subjects that have just been started can act. The sandbox must see the whole host.
// Nothing says which of them is a controller, so it goes by their traffic: a first request, a first watch, then silence.
// It reports whether it gave up on subjects that still run and do not watch.
func (s *Sandbox) AwaitControllers(ctx context.Context) (gaveUp bool) {
	h := s.Host
	failed := func() bool { return !h.SharedRunning() || s.Err() != nil || ctx.Err() != nil }
	var called time.Time
	pace := Pace{Silence: limits.Time.IdleCommand, Limit: limits.Time.BusyCommand, SkipReadiness: true}
	s.PollUntilQuiet(ctx, pace, pollInterval, func() bool {
		if called.IsZero() && len(h.Permissions()) > 0 {
			called = time.Now()
		}
		return h.Watched() || failed() || !called.IsZero() && time.Since(called) > limits.Time.FirstWatch
	})
	if !h.Watched() {
		return !failed()
	}
	s.AwaitQuiet(ctx, AfterStart())
	return false
}
