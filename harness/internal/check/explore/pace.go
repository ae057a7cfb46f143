package explore

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// week is the period of most schedules, and a day to spare.
const week = 8 * 24 * time.Hour

// learnTimers lets time pass after the creation of the base, to see whether the operator leaves some of its work to a timer.
// If it does, the kind's histories linger, and learnTimers returns true.
func (e *explorer) learnTimers(ctx context.Context, k *kind, base execute.Record) bool {
	// The children of a part are its members', whose own kinds get the time.
	if base.IsPart() || fitnessOf(base) == refused || fitnessOf(base) == fatal || base.Now().Crashed() || e.notes.realTime() != nil {
		return false
	}
	h := base.With(history.WaitFor(limits.Time.Horizon))
	if fitnessOf(base) <= childless {
		h.Linger.Duration = week
	}
	t := k.quickTrial(h, max(k.leastQuiet, limits.Time.ThrottledQuiet))
	if e.try(ctx, k.name(), t) != nil || t.Record.Birth() < 0 {
		return false
	}
	k.linger = lingerFor(base, t.Record)
	return k.linger > 0
}

// lingerFor is the time that it took the operator to get to each sort of work that it had not done at once, with some to spare.
// One that does nothing at once, and then acts only after hours or keeps acting, has a schedule.
func lingerFor(atOnce, later execute.Record) (linger time.Duration) {
	isIdle := fitnessOf(atOnce) <= childless
	isWork := func(w trace.Write) bool {
		isOther := w.Unversioned() != atOnce.Frames[atOnce.Birth()].Target.Unversioned()
		return w.IsWork() && isOther && (w.Created || isIdle)
	}
	done := sets.New[string]()
	for _, w := range atOnce.Now().Writes {
		if isWork(w) {
			done.Insert(w.Resource.String())
		}
	}
	created := later.Frames[later.Birth()]
	for _, w := range later.Now().Writes[created.Start:] {
		delay := w.Time.Sub(created.Began)
		switch {
		case !isWork(w):
		case isIdle && delay > limits.Time.Horizon/2:
			return week
		case !done.Has(w.Resource.String()):
			done.Insert(w.Resource.String())
			linger = (delay*5/4 + time.Second).Round(time.Second)
		}
	}
	return min(linger, limits.Time.Horizon)
}
