package fault

import (
	"context"
	"net/http"
	"strconv"
	"sync/atomic"

	"github.com/reconform/reconform/harness/internal/limits"
	"github.com/reconform/reconform/harness/internal/tap"
)

// staleList restarts the subject when the scenario is through, and gives it an
// older list of one resource, as a lagging apiserver may. Its watch then brings the history.
type staleList struct {
	*Base

	// before is the revision ahead of the point's write.
	before atomic.Pointer[moment]
	// caughtUp is set while the old view is on offer, and closed when it ends.
	caughtUp atomic.Pointer[chan struct{}]
}

type moment struct {
	revision uint64
	request  string
}

func (f *staleList) Intercept(x *tap.Exchange) bool {
	if !f.isAboutTarget(x) {
		return false
	}
	if x.Sender.Role.IsScenario() {
		if cluster, err := f.Sandbox.Host.Cluster(x.Cluster); err == nil && x.IsWrite() && f.Count() {
			f.before.Store(&moment{cluster.Tap.Revision(), x.String()})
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
		f.Struck("At the end, the subject restarted and listed %s as they were before the %s; its watch then brought the changes since.", f.Target, before.request)
	case x.Verb == "watch":
		select {
		case <-*caughtUp:
		case <-x.Context().Done():
		}
	}
	return false
}

func (f *staleList) Finish(ctx context.Context) {
	if f.before.Load() == nil {
		return
	}
	s := f.Sandbox
	s.Gate.Settle(ctx, limits.Time.Settled, limits.Time.SettleLimit)
	caughtUp := make(chan struct{})
	f.caughtUp.Store(&caughtUp)
	for _, p := range s.Processes() {
		p.Crash(s.Host.Context())
	}
	// A subject whose readiness is that very watch is not waited for beyond the limit.
	ready, cancel := context.WithTimeout(ctx, limits.Time.Recovery)
	defer cancel()
	s.AwaitReady(ready)
	s.Gate.Settle(ctx, limits.Time.Settled, limits.Time.StaleView)
	f.caughtUp.Store(nil)
	s.Gate.NoteInput() // The history is on its way, so the quiet so far does not count.
	close(caughtUp)
}
