package perturb

import (
	"context"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/reconform/reconform/harness/internal/session"
)

// staleLimit is the longest that the subject is left with its old view.
const staleLimit = time.Second

// staleList restarts the subject when the scenario is through, and gives it an
// older list of one resource, as a lagging apiserver may. Its watch then brings the history.
type staleList struct {
	point
	strike

	// before is the revision ahead of the point's write.
	before atomic.Pointer[moment]
	// caughtUp is set while the old view is on offer, and closed when it ends.
	caughtUp atomic.Pointer[chan struct{}]
}

type moment struct {
	revision uint64
	request  string
}

func (f *staleList) Disturb(s *session.Session, c *session.Call) bool {
	x := c.API
	if !f.isAbout(s, x) {
		return false
	}
	if c.Process == nil {
		if cluster, err := s.Cluster(x.Cluster); err == nil && x.IsWrite() && f.count(f.nth) {
			f.before.Store(&moment{cluster.Tap.Revision(), requestOf(c)})
		}
		return false
	}
	caughtUp := f.caughtUp.Load()
	if caughtUp == nil {
		return false
	}
	switch query, before := x.Query(), f.before.Load(); {
	case x.Verb == "watch" && query.Get("sendInitialEvents") == "true":
		// Not every apiserver streams lists. The client then asks for a plain one.
		x.Refuse(http.StatusUnprocessableEntity, "sendInitialEvents is forbidden for watch unless the WatchList feature gate is enabled")
		return true
	case x.Verb == "list" && query.Get("resourceVersion") == "0": // It takes any state.
		query.Set("resourceVersion", strconv.FormatUint(before.revision, 10))
		query.Set("resourceVersionMatch", "Exact")
		x.SetQuery(query)
		f.struck(s, "At the end, the subject restarted and listed %s as they were before the %s; its watch then brought the changes since.", f.target, before.request)
	case x.Verb == "watch":
		select {
		case <-*caughtUp:
		case <-x.Context().Done():
		}
	}
	return false
}

func (f *staleList) finish(ctx context.Context, s *session.Session) {
	if f.before.Load() == nil {
		return
	}
	s.Settle(ctx, settlePeriod, settleLimit)
	caughtUp := make(chan struct{})
	f.caughtUp.Store(&caughtUp)
	for _, p := range s.Processes() {
		p.Crash(s.Context())
	}
	// A subject whose readiness is that very watch is not waited for beyond the limit.
	ready, cancel := context.WithTimeout(ctx, recoveryLimit)
	defer cancel()
	s.AwaitReady(ready)
	s.Settle(ctx, settlePeriod, staleLimit)
	f.caughtUp.Store(nil)
	s.Expect(0)() // The history is on its way, so the quiet so far does not count.
	close(caughtUp)
}
