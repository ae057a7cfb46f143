package kuttl

import (
	"context"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/sandbox"
)

// longestCase bounds, in real time, how long a case that is at work keeps a shared clock from jumping.
const longestCase = 24 * time.Hour

// hurry lets time pass for the subject while kuttl pauses, and cuts the pause short by moving kuttl's own clock.
type hurry struct {
	driver.Timing
	sandbox *sandbox.Sandbox
	// holds says that the Clock must not jump while kuttl is at work.
	holds bool
	// skip moves kuttl's clock.
	skip func(time.Duration)

	// mu orders the calls, which come from the reader of kuttl's log and from the end of the run.
	mu      sync.Mutex
	timeout time.Duration
	// isForeign says that the step looks at a cluster whose time does not jump.
	isForeign bool
	wait      *wait
	// stop ends the work on the latest pause, and release the hold on the Clock.
	stop, release func()
}

// wait is a series of pauses of one sort, which ends when kuttl is content or has timed out.
type wait struct {
	clock.Stretch
	line string
	// skipped is how far kuttl's clock has been moved.
	skipped time.Duration
}

// beginStep is called while kuttl stands still, before a step or the cleanup.
func (h *hurry) beginStep(timeout time.Duration, isForeign bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.settle()
	h.timeout, h.isForeign, h.wait = timeout, isForeign, nil
	h.hold()
}

func (h *hurry) close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.settle()
}

// settle ends the work on a pause, and the hold.
func (h *hurry) settle() {
	for _, end := range []*func(){&h.stop, &h.release} {
		if *end != nil {
			(*end)()
			*end = nil
		}
	}
}

func (h *hurry) hold() {
	if h.holds {
		h.release = h.Clock.Hold(longestCase)
	}
}

// paused is called when kuttl has begun the pause that a line names.
func (h *hurry) paused(ctx context.Context, line string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	// The step may be waiting for an operand, and that keeps real time.
	if h.isForeign || h.sandbox.HasOperands() {
		return
	}
	h.settle()
	if h.wait == nil || h.wait.line != line {
		length, now := h.timeout, h.Clock.Now()
		if h.Mode == driver.Patient {
			length = max(length, limits.Time.Horizon)
		}
		h.wait = &wait{Stretch: clock.Stretch{Since: now, End: now.Add(length)}, line: line}
	}
	ctx, cancel := context.WithCancel(ctx)
	var working sync.WaitGroup
	working.Go(func() {
		defer h.Clock.MoveWall()()
		if h.Mode == driver.FastForward {
			h.keepInStep(ctx)
		} else {
			h.runAhead(ctx)
		}
	})
	h.stop = func() {
		cancel()
		working.Wait()
	}
}

// keepInStep lets one pause pass on both clocks.
func (h *hurry) keepInStep(ctx context.Context) {
	var wake <-chan struct{}
	if h.wait.line == deletionPauseLine {
		wake = h.sandbox.Gate.Progress() // These pauses are so short that several are taken together.
	}
	before, stopSkipping := h.Clock.Skipped(), h.Clock.Skip()
	// Nothing is gained by stopping at each timer within the second.
	now := h.Clock.Now()
	h.Clock.Cross(ctx, &clock.Stretch{Since: now.Add(-checkPause / 4), End: now.Add(checkPause)}, wake)
	stopSkipping()
	h.hold()
	if skipped := h.Clock.Skipped() - before; skipped > 0 && ctx.Err() == nil {
		h.skip(skipped)
	}
}

// runAhead lets the subject's time pass until it acts, and then wakes kuttl. That uses up half of kuttl's timeout at most,
// as the step may also be waiting for something that keeps real time.
func (h *hurry) runAhead(ctx context.Context) {
	w := h.wait
	for h.Clock.Skips() && ctx.Err() == nil {
		isLastLook := !h.Clock.Now().Before(w.End)
		before := h.Clock.Skipped()
		hasEnded := h.Clock.Cross(ctx, &w.Stretch, h.sandbox.Gate.Progress())
		if !hasEnded {
			h.sandbox.AwaitQuiet(ctx, sandbox.Pace{Silence: limits.Time.Quiet, Limit: limits.Time.Hold, SkipReadiness: true})
		}
		switch {
		case ctx.Err() != nil:
		case isLastLook && h.Clock == h.sandbox.Host.Clock:
			// The fakes and the apiserver have had the whole time too, so nothing is left to wait for.
			h.skip(h.timeout)
			return
		case isLastLook:
			return
		case w.skipped+checkPause <= h.timeout/2 && (!hasEnded || h.Clock.Skipped() > before):
			w.skipped += checkPause
			h.skip(checkPause)
			return
		case hasEnded:
			return
		}
	}
}
