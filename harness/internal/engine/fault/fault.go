// Package fault has the faults that a replay injects, one to a file. Each is one that can happen in a
// cluster: it gives the status, the headers and the side effects that kube-apiserver would.
package fault

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/reports"
)

// A Fault disturbs one replay. It is attached to the sandbox, and intercepts its requests if it is a tap.Interceptor.
type Fault interface {
	sandbox.Part
	// Finish is called when the scenario's steps have passed. If it cleans up as it goes, it is also called before each round of deletions.
	Finish(context.Context)
	// Describe says in a sentence what it did. It is empty if its moment never came.
	Describe() string
	// Lasts reports whether it has struck, and is still in force.
	Lasts() bool
	// Overdue reports whether the subject has let the whole time for its recovery pass.
	Overdue() bool
	// Outlast waits until the subject has recovered or is overdue, and reports whether there was anything to wait for.
	Outlast(context.Context) bool
}

// A Point is a moment in a scenario: the nth request of some sort.
type Point struct {
	// Variant tells apart what a Kind can do, as in "409".
	Variant string
	// Target is the sort of request, as in "configmaps/status". If several subjects write, it names one, as in "rival,configmaps".
	Target string
	Nth    int
	// Remaining lists the targets of the subject's further changes before the next input: the work that a fault at a write can cut off.
	Remaining string
	// Moment is set by a Kind's Plan.
	Moment
}

// WithinStep is the point for a fault that is injected only when its step begins.
func (p Point) WithinStep() Point {
	p.Nth, p.Earlier = p.Nth-p.Earlier, 0
	return p
}

// A Kind finds its points in a clean run, and makes the fault for each.
type Kind struct {
	Name string
	// Variants is nil for a kind that does only one thing.
	Variants []string
	// Plan is given the sandbox of a clean run that has ended.
	Plan func(*sandbox.Sandbox) []Point
	// PlanWrites is Plan for some of the writes in a sandbox with the given namespace. It is nil for the kind of a dependency.
	PlanWrites func(writes []trace.Write, namespace string) []Point
	New        func(*Base) Fault

	// toHorizon is set by Patient.
	toHorizon bool
}

// Patient returns the kind with a longer wait for the subject's recovery: it lasts up to limits.Time.Horizon, as far as the clock skips.
func (k Kind) Patient() Kind {
	k.toHorizon = true
	return k
}

// Kinds returns those that need no dependency.
func Kinds() []Kind {
	kinds := []Kind{
		{Name: "crash", PlanWrites: planCrashes, New: func(b *Base) Fault { return &crash{b} }},
		{Name: "error", Variants: errorVariants, PlanWrites: planErrors, New: func(b *Base) Fault { return &writeError{b} }},
		{Name: "watch", Variants: []string{"", span}, PlanWrites: planGaps, New: func(b *Base) Fault { return &watchGap{Base: b} }},
		{Name: "stale", Variants: []string{"", after}, PlanWrites: planStaleLists, New: func(b *Base) Fault { return &staleList{Base: b} }},
	}
	for i, k := range kinds {
		kinds[i].Plan = func(s *sandbox.Sandbox) []Point {
			writes := s.Trace.Writes()
			points, changes := k.PlanWrites(writes, s.Namespace), changesThrough(writes)
			for i, p := range points {
				points[i].Changes = changes[p.Step]
			}
			return points
		}
	}
	return kinds
}

// Inject attaches a fault of this kind to a sandbox. After it has struck, the scenario waits for the subject for recovery at most.
func (k Kind) Inject(s *sandbox.Sandbox, at Point, recovery time.Duration) Fault {
	f := k.New(&Base{Point: at, Sandbox: s, recovery: recovery, toHorizon: k.toHorizon})
	s.Attach(f)
	return f
}

// Base is what all faults share: they count matching requests, and strike once.
type Base struct {
	Point
	Sandbox   *sandbox.Sandbox
	recovery  time.Duration
	toHorizon bool

	mu       sync.Mutex
	seen     int
	sentence string
	// retry is set once the fault has undone something.
	retry *retry
}

// Count adds a matching request, and reports whether it is the one to strike at.
func (b *Base) Count() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.seen++
	return b.seen == b.Nth
}

// isNext reports whether the next request to be counted is the one to strike at.
func (b *Base) isNext() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.seen == b.Nth-1
}

// Struck says what the fault has done.
func (b *Base) Struck(format string, args ...any) {
	sentence := strings.ReplaceAll(fmt.Sprintf(format, args...), b.Sandbox.Namespace, snapshot.NamespaceMask)
	b.Sandbox.Trace.Note(reports.MomentFault, "harness", "%s", sentence)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sentence = sentence
}

// Describe returns what Struck was told.
func (b *Base) Describe() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.sentence
}

// Lasts is false for a fault that strikes a single request.
func (*Base) Lasts() bool { return false }

// Finish does nothing.
func (*Base) Finish(context.Context) {}

// Close ends the wait for a recovery.
func (b *Base) Close() { b.NoteRecovery() }
