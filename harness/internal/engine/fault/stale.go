package fault

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox"
)

// after is the variant whose list has the point's change, but not the subject's answer to it,
// such as a deletion that a finalizer still holds.
const after = "after"

func planStaleLists(writes []trace.Write, namespace string) (points []Point) {
	for p, i := range missableChanges(writes, namespace) {
		p.AtEnd = true
		points = append(points, p)
		sameObject := func(r trace.Write) bool { return r.Unversioned() == writes[i].Unversioned() }
		if !writes[i].Gone && slices.ContainsFunc(responses(writes, i), sameObject) {
			p.Variant = after
			points = append(points, p)
		}
	}
	return points
}

// staleList restarts the subject when the scenario is through, and gives it an
// older list of one resource, as a lagging apiserver may. Its watch then brings the history.
type staleList struct {
	*Base

	// view is set by the point's write.
	view atomic.Pointer[view]
	// shown says that the subject has been restarted for it.
	shown atomic.Bool
	// declined says that the subject has asked for the present state while the old view was on offer.
	declined atomic.Bool
	// streamFailed says that the subject has asked for a streaming list, which would have been up to date.
	streamFailed atomic.Bool
	// caughtUp is set while the old view is on offer, and closed when it ends.
	caughtUp atomic.Pointer[chan struct{}]
}

// view is the revision of the old list, and when that was, as in "before the delete of widgets shop/a".
type view struct {
	revision uint64
	when     string
}

func (f *staleList) Intercept(x *tap.Exchange) bool {
	if !f.isAboutTarget(x) {
		return false
	}
	if x.Sender.Role.IsScenario() {
		if cluster, err := f.Sandbox.Host.Cluster(x.Cluster); err == nil && x.IsWrite() && f.Count() {
			if f.Variant != after {
				f.view.Store(&view{cluster.Tap.Revision(), "before the " + x.String()})
			} else {
				// The write is not sent from here, as another such fault may want the revision before it.
				x.Observe(tap.Observer{Answered: func(a *tap.Answer) {
					if a.Revision != 0 {
						f.view.Store(&view{a.Revision, "right after the " + x.String()})
					}
				}})
			}
		}
		return false
	}
	caughtUp := f.caughtUp.Load()
	if caughtUp == nil {
		return false
	}
	switch query, old := x.Query(), f.view.Load(); {
	case x.Verb == "watch" && query.Get("sendInitialEvents") == "true" && query.Get("resourceVersion") == "":
		// A consistent stream begins by asking etcd for its revision, and a list from the watch cache does not.
		// client-go falls back to such a list after this error.
		f.streamFailed.Store(true)
		x.FailWatch(http.StatusInternalServerError, "etcdserver: request timed out")
		return true
	case x.Verb == "list" && query.Get("resourceVersion") == "0": // It takes any state.
		query.Set("resourceVersion", strconv.FormatUint(old.revision, 10))
		query.Set("resourceVersionMatch", "Exact")
		x.SetQuery(query)
		f.Struck("Later, the subject restarted and listed %s as they were %s; its watch then brought the changes since.%s",
			f.Target, old.when, f.precondition())
	case x.Verb == "list":
		f.declined.Store(true)
	case x.Verb == "watch":
		// If its readiness is this very watch, its start would not end, and the clock could not skip.
		if p := f.Sandbox.ProcessOf(x); p != nil {
			p.NoteHeldWatch(x.Resource)
		}
		select {
		case <-*caughtUp:
		case <-x.Context().Done():
		}
	}
	return false
}

// precondition says what it takes, besides a lagging apiserver, for the subject to get an old list.
func (f *staleList) precondition() string {
	if !f.streamFailed.Load() {
		return ""
	}
	return " It fell back to that list because its streaming list failed, as when etcd does not answer." +
		" On Kubernetes 1.32, and 1.34 or later, it takes such a failure; on other releases a lagging apiserver is enough."
}

func (f *staleList) Finish(ctx context.Context) {
	if f.view.Load() == nil || f.shown.Swap(true) {
		return
	}
	s := f.Sandbox
	awaitQuiet := func(silence, limit time.Duration) {
		s.AwaitQuiet(ctx, sandbox.Pace{Silence: silence, Limit: limit, SkipReadiness: true})
	}
	awaitQuiet(limits.Time.Settled, limits.Time.SettleLimit)
	caughtUp := make(chan struct{})
	f.caughtUp.Store(&caughtUp)
	for _, p := range s.Processes() {
		p.Crash(s.Host.Context())
	}
	// A subject whose readiness depends on that watch is not waited for beyond the limit.
	ready, cancel := context.WithTimeout(ctx, limits.Time.Recovery)
	defer cancel()
	s.AwaitReady(ready)
	if f.Describe() == "" {
		// It may begin some of its watches only once it is at work.
		awaitQuiet(limits.Time.Sync, limits.Time.Hold)
	}
	if f.Describe() != "" {
		// Nothing shows that a subject has asked to be requeued, so the view lasts for a silence that outlasts the usual requeue.
		// A subject that fights the garbage collector over a deleted object's children has shown all that it will do.
		mark := s.Trace.Len()
		isLooping := func() bool { return trace.MostRewritten(s.Trace.Since(mark)).Count >= trace.LoopRewrites }
		pace := sandbox.Pace{Silence: limits.Time.StaleView, Limit: limits.Time.StaleLimit, SkipReadiness: true}
		s.PollUntilQuiet(ctx, pace, limits.Time.Settled, isLooping)
	} else if f.declined.Load() {
		f.Struck("Later, the subject restarted. It could have been given an old list of %s, but asked for the present one.", f.Target)
	}
	f.caughtUp.Store(nil)
	s.Gate.NoteInput() // The history is on its way, so the quiet so far does not count.
	close(caughtUp)
}
