// Package trace is the ordered record of a run: who wrote what, when, and in which step.
package trace

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/reports"
)

// A subject that floods the apiserver costs no more than this.
const (
	maxWrites = 20_000
	// maxBodyBytes bounds the objects that are kept with the writes. The oldest go first.
	maxBodyBytes = 8 << 20
	maxMoments   = 500
	maxText      = 4096
)

// Cleanup is the step in which a driver deletes what it has created.
const Cleanup = "cleanup"

// Trace is safe for concurrent use.
type Trace struct {
	// Started is when the record began.
	Started time.Time
	// Inventory knows each object that was written, even if the writes have been dropped.
	Inventory Inventory

	redact func(string) string
	clock  *clock.Clock

	mu      sync.Mutex
	step    string
	writes  []Write
	dropped int
	// bodyBytes is the size of the bodies that are kept, the first of which is at firstBody or later.
	bodyBytes, firstBody int
	moments              []reports.Moment
}

// New begins a record. redact takes the secrets out of a text that has to be cut, as half a secret would not be recognised later.
func New(c *clock.Clock, redact func(string) string) *Trace {
	return &Trace{Started: c.Now(), clock: c, redact: redact}
}

// BeginStep notes the step that the driver has reached.
func (t *Trace) BeginStep(driver, step string) {
	t.Note(reports.MomentStep, driver, "%s", step)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.step = step
}

// Step is the name of the step that is running.
func (t *Trace) Step() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.step
}

// Add records a write. Past the limit, only the scenario's own are kept, and the rest are counted.
func (t *Trace) Add(w Write) {
	w.Step, w.Time = t.Step(), t.clock.Now()
	t.Inventory.Add(w)
	t.describe(w)
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.writes) >= maxWrites && !w.Role.IsScenario() {
		t.dropped++
		return
	}
	t.writes, t.bodyBytes = append(t.writes, w), t.bodyBytes+len(w.body)
	for ; t.bodyBytes > maxBodyBytes; t.firstBody++ {
		t.bodyBytes -= len(t.writes[t.firstBody].body)
		t.writes[t.firstBody].body = nil
	}
}

// Writes returns the writes so far.
func (t *Trace) Writes() []Write { return t.Since(0) }

// Len is the number of writes so far.
func (t *Trace) Len() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.writes)
}

// Since returns the writes that have followed the first n.
func (t *Trace) Since(n int) []Write {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.writes[n:])
}

// Dropped counts the writes that came after the limit, and are not among Writes.
func (t *Trace) Dropped() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.dropped
}

// Note adds a moment to the timeline, which keeps the latest ones.
func (t *Trace) Note(kind reports.MomentKind, actor, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if len(text) > maxText {
		text = t.redact(text)
		text = text[:min(len(text), maxText)]
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.moments = append(t.moments[max(0, len(t.moments)+1-maxMoments):], reports.Moment{
		Seconds: t.clock.Now().Sub(t.Started).Round(time.Millisecond).Seconds(), Kind: kind, Actor: actor, Text: text,
	})
}

// Timeline returns the latest moments.
func (t *Trace) Timeline() []reports.Moment {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.moments)
}

func (t *Trace) describe(w Write) {
	if event, ok := w.Event(); ok {
		t.Note(reports.MomentEvent, w.Actor, "%s", describeEvent(event))
		return
	}
	t.Note(reports.MomentWrite, w.Actor, "%s", w.Describe())
}
