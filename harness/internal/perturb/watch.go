package perturb

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/session"
)

// lull is a pause in the scenario's writes that shows it to be waiting for the subject.
const lull = 400 * time.Millisecond

// watchGap holds the subject's watch of a resource for as long as the scenario
// goes on without it, then ends it with 410 Gone.
type watchGap struct {
	point
	strike

	gapMu sync.Mutex
	// over is nil before the gap, and closed after it.
	over  chan struct{}
	timer *time.Timer
	// current has the subjects that have listed since.
	current map[*session.Process]bool
}

// planWatchGaps gives a point for each step's first change to each resource that a subject is watching.
func planWatchGaps(r *recording) (points []point) {
	counts, planned := map[string]int{}, map[[2]string]bool{}
	for _, w := range r.writes {
		if !w.ByScenario {
			continue
		}
		target := resourceOf(w.Ref, r.namespace)
		counts[target]++
		if key := [2]string{w.Step, target}; w.Changed && w.Watched && !planned[key] {
			planned[key] = true
			points = append(points, point{target: target, nth: counts[target]})
		}
	}
	return points
}

func (f *watchGap) Disturb(s *session.Session, c *session.Call) bool {
	x := c.API
	switch {
	case x == nil:
	case c.Process == nil && x.IsWrite():
		f.scenarioWrites(s, c)
	case c.Process != nil && x.Verb == "watch" && f.isAbout(s, x):
		return f.subjectWatches(c)
	case c.Process != nil && x.Verb == "list" && f.isAbout(s, x) && x.Query().Has("resourceVersion"):
		// This is a cache that fills itself again. A read of the live state goes through.
		f.wait(c, true)
	}
	return false
}

func (f *watchGap) scenarioWrites(s *session.Session, c *session.Call) {
	f.gapMu.Lock()
	defer f.gapMu.Unlock()
	if f.timer != nil && f.timer.Stop() {
		f.timer.Reset(lull)
	}
	if !f.isAbout(s, c.API) || !f.count(f.nth) {
		return
	}
	f.current = map[*session.Process]bool{}
	cut := false
	for _, p := range s.Processes() {
		f.current[p] = !p.CutWatches(c.API)
		cut = cut || !f.current[p]
	}
	if cut {
		f.struck(s, "The subject's watch of %s missed the changes from the %s on, then ended with 410 Gone.", f.target, requestOf(c))
		f.over = make(chan struct{})
		f.timer = time.AfterFunc(lull, func() { f.awaitRecovery(s); close(f.over) })
	}
}

// wait holds a read during the gap, and reports whether its sender still has to list.
func (f *watchGap) wait(c *session.Call, lists bool) (behind bool) {
	f.gapMu.Lock()
	over := f.over
	current, known := f.current[c.Process]
	f.gapMu.Unlock()
	if over == nil || current || !known {
		return false
	}
	select {
	case <-over:
	case <-c.API.Context().Done():
		c.API.Drop()
	}
	if lists {
		f.gapMu.Lock()
		f.current[c.Process] = true
		f.gapMu.Unlock()
		f.noteRecovery()
	}
	return !lists
}

func (f *watchGap) subjectWatches(c *session.Call) bool {
	query := c.API.Query()
	from := query.Get("resourceVersion")
	if !f.wait(c, from == "" || from == "0" || query.Get("sendInitialEvents") == "true") {
		return false
	}
	c.API.Refuse(http.StatusGone, "too old resource version: "+from)
	return true
}

func (f *watchGap) finish(ctx context.Context, _ *session.Session) {
	f.gapMu.Lock()
	over := f.over
	f.gapMu.Unlock()
	if over != nil {
		select {
		case <-over:
		case <-ctx.Done():
		}
	}
}
