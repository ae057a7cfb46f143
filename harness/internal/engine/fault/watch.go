package fault

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// span is the variant whose gap lasts until the next step has overwritten the point's change, so that the subject never sees it.
const span = "span"

func planGaps(writes []trace.Write, namespace string) (points []Point) {
	for p, i := range missableChanges(writes, namespace) {
		within := p
		within.Step, within.Forgets = writes[i].Step, forgetsCache
		points = append(points, within)
		if isOverwritten(writes, i) {
			p.Variant, p.Unchecked, p.Rank = span, writes[i].Step, replacement
			points = append(points, p)
		}
	}
	return points
}

// isOverwritten reports whether the write at index i is an edit, and its step's last,
// and the scenario's next one edits all the same fields again.
func isOverwritten(writes []trace.Write, i int) bool {
	next := i + 1 + slices.IndexFunc(writes[i+1:], isInput)
	if next == i || writes[i].Created || writes[next].Step == writes[i].Step || writes[next].Unversioned() != writes[i].Unversioned() {
		return false
	}
	first, second := trace.Changes(writes, i), trace.Changes(writes, next)
	return first != nil && !slices.ContainsFunc(first, func(a trace.Change) bool {
		return !slices.ContainsFunc(second, func(b trace.Change) bool { return a.Path == b.Path })
	})
}

// watchGap holds the subject's watch of a resource for as long as the scenario goes
// on without it. Then the watch is told that its resourceVersion has expired.
type watchGap struct {
	*Base

	gapMu sync.Mutex
	// over is nil before the gap, and closed after it.
	over chan struct{}
	// stopTimer stops the timer that ends the gap, and reports whether it was still pending.
	stopTimer func() bool
	// firstMissed is the revision of the first change that the watch has missed.
	firstMissed uint64
	// behind has the subjects whose watches were cut, until they have filled their caches again.
	behind map[*tap.Sender]progress
}

type progress int

const (
	caughtUp progress = iota
	cut
	// expired says that the subject has been told, so that its next list is the one that fills its cache.
	expired
)

func (f *watchGap) Intercept(x *tap.Exchange) bool {
	switch {
	case x.Sender.Role.IsScenario() && x.IsWrite():
		f.scenarioWrites(x)
	case x.Sender.Role == tap.Subject && x.IsCollectionRead() && f.isAboutTarget(x):
		return f.subjectReads(x)
	}
	return false
}

func (f *watchGap) scenarioWrites(x *tap.Exchange) {
	f.gapMu.Lock()
	defer f.gapMu.Unlock()
	if f.stopTimer != nil && f.stopTimer() {
		f.endAfter(limits.Time.WatchGap)
	}
	if !f.isAboutTarget(x) || !f.Count() {
		return
	}
	f.behind = map[*tap.Sender]progress{}
	for _, p := range f.Sandbox.Processes() {
		if p.Watches.Cut(x) {
			f.behind[p.Sender] = cut
		}
	}
	if len(f.behind) == 0 {
		return
	}
	pause := limits.Time.WatchGap
	if f.Variant == span {
		pause = limits.Time.Step // The scenario's next write shortens it.
		f.Struck("The subject's watch of %s was down from the %s until the next step had overwritten that change, so it never saw it.",
			f.Target, x)
	} else {
		f.Struck("The subject's watch of %s missed the changes from the %s on, then expired with 410 Gone.", f.Target, x)
	}
	f.over = make(chan struct{})
	f.endAfter(pause)
	f.firstMissed = x.Fetch().Revision
	if f.firstMissed == 0 {
		// The answer to a deletion may have no revision. The deletion is later than all that the tap has seen.
		cluster, _ := f.Sandbox.Host.Cluster(x.Cluster) // The request came through its tap.
		f.firstMissed = cluster.Tap.Revision() + 1
	}
}

// endAfter sets the timer that ends the gap. It is called under gapMu.
func (f *watchGap) endAfter(pause time.Duration) {
	over := f.over
	f.stopTimer = f.Sandbox.Clock.AfterFunc(pause, func() {
		f.AwaitRecovery()
		close(over)
	})
}

func (f *watchGap) subjectReads(x *tap.Exchange) (answered bool) {
	f.gapMu.Lock()
	state, over, firstMissed := f.behind[x.Sender], f.over, f.firstMissed
	f.gapMu.Unlock()
	query := x.Query()
	// A list with no resourceVersion reads the live state, which a gap in a watch does not hold up.
	// In a span it is slow too, as it would show the state that the subject is to miss.
	if state == caughtUp || state == cut && x.Verb == "list" && !query.Has("resourceVersion") && f.Variant != span {
		return false
	}
	select {
	case <-over:
	case <-x.Context().Done():
		x.Drop()
	}
	from, _ := strconv.ParseUint(query.Get("resourceVersion"), 10, 64) // Without one, the watch begins with the current state.
	tooOld := x.Verb == "watch" && query.Get("sendInitialEvents") != "true" && from != 0 && from < firstMissed
	f.gapMu.Lock()
	f.behind[x.Sender] = caughtUp
	if tooOld {
		f.behind[x.Sender] = expired
	}
	f.gapMu.Unlock()
	if tooOld {
		x.ExpireWatch()
	} else {
		f.NoteRecovery()
	}
	return tooOld
}

func (f *watchGap) Lasts() bool {
	f.gapMu.Lock()
	defer f.gapMu.Unlock()
	return slices.ContainsFunc(slices.Collect(maps.Values(f.behind)), func(p progress) bool { return p != caughtUp })
}

func (f *watchGap) Finish(ctx context.Context) {
	f.gapMu.Lock()
	over := f.over
	f.gapMu.Unlock()
	if over != nil {
		c := f.Sandbox.Clock
		c.Wait(ctx, c.Now().Add(limits.Time.Step+limits.Time.WatchGap), over)
	}
}
