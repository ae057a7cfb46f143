package subject

import (
	"context"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/observe/tap"
)

// Intercept gives a request the process's rights, and looks in it for the signs of a start.
func (p *Process) Intercept(x *tap.Exchange) bool {
	if p.User != "" {
		x.ActAs(p.User)
	}
	if r := p.current.Load(); r != nil {
		r.greet()
		r.sample()
	}
	if !x.IsHeartbeat() {
		p.lastRequest.Store(new(p.clock.Now()))
	}
	if !x.IsHeartbeat() && x.Verb != "watch" {
		p.requests.Add(1)
	}
	p.noteNeeds(x)
	// Winning the election is no heartbeat: its work begins there.
	if r := p.current.Load(); r != nil && x.IsLeaderLock() && x.IsWrite() && !r.leading.Load() {
		p.lastRequest.Store(new(p.clock.Now()))
		r.leading.Store(true)
	}
	if x.Verb == "list" || x.Verb == "watch" {
		x.Observe(tap.Observer{Answered: p.noteThrottling})
	}
	if x.Verb == "watch" {
		p.hasWatched.Store(true)
		if r := p.current.Load(); r != nil {
			r.noteWatch()
			x.Observe(tap.Observer{Answered: func(a *tap.Answer) {
				if a.OK() {
					r.readiness.sawWatch(x.Resource)
				}
			}})
		}
	}
	return p.Summary.Intercept(x)
}

// retryAfter is what the apiserver asks for while it fills its own cache of a resource, as it does for a CRD that has just been installed.
const retryAfter = time.Second

// noteThrottling keeps the silence before client-go's next try from being taken for the end of a start.
func (p *Process) noteThrottling(a *tap.Answer) {
	if a.Code == http.StatusTooManyRequests {
		p.retryDue.Store(new(p.clock.Now().Add(retryAfter)))
	}
}

// silentFrom is the time of its latest request, or of the retry that it has been told to make. It must have sent a request.
func (p *Process) silentFrom() time.Time {
	last := *p.lastRequest.Load()
	if due := p.retryDue.Load(); due != nil && due.After(last) {
		return *due
	}
	return last
}

// Requests counts the requests that it has sent, across all its starts, heartbeats and watches aside.
func (p *Process) Requests() uint64 { return p.requests.Load() }

// HasCalled reports whether it has ever sent a request that was no heartbeat, or has won an election.
func (p *Process) HasCalled() bool { return p.lastRequest.Load() != nil }

// Watching reports whether it has asked for a watch since it was last started.
func (p *Process) Watching() bool {
	if r := p.current.Load(); r != nil {
		select {
		case <-r.watching:
			return true
		default:
		}
	}
	return false
}

// Leading reports whether it has written a leader lock since it was last started.
func (p *Process) Leading() bool {
	r := p.current.Load()
	return r != nil && r.leading.Load()
}

// NoteHeldWatch tells the process's readiness of a watch that a fault keeps from being answered.
func (p *Process) NoteHeldWatch(resource string) {
	if r := p.current.Load(); r != nil {
		r.readiness.sawWatch(resource)
	}
}

// NotePush tells the process's readiness that it has sent its configuration to its dependency.
func (p *Process) NotePush() {
	if r := p.current.Load(); r != nil {
		r.readiness.sawPush()
	}
}

// showsWork reports whether the sign is the subject file's word that the controller is at work.
// A probe is not: it answers before the election is won and the caches are filled.
func (r Ready) showsWork() bool { return !r.AtOnce() && r.HTTP == "" && r.Probe == nil }

// awaitResumption waits until a controller that has been restarted watches again, and has gone silent.
// Until then it has done nothing of what it does at a start, and its silence shows nothing.
func (p *Process) awaitResumption(r *run, limit time.Duration, letTimePass func()) {
	select {
	case <-r.watching:
	case <-r.process.Done():
	case <-time.After(limits.Time.Ready):
	}
	letTimePass()
	for deadline := p.clock.Now().Add(limit); p.clock.Now().Before(deadline); {
		now := p.clock.Now()
		remaining := min(limits.Time.Sync-now.Sub(p.silentFrom()), deadline.Sub(now))
		if remaining <= 0 && !r.process.Busy() {
			return
		}
		if !p.clock.Wait(context.Background(), now.Add(max(remaining, probeInterval)), r.process.Done()) {
			return
		}
	}
}

// WatchedNamespaces lists where it watches a resource. The empty name stands for all namespaces.
func (p *Process) WatchedNamespaces(resource schema.GroupResource) (namespaces []string) {
	_, reads := p.Summary.Lists()
	for _, r := range reads {
		if r.Verb == "watch" && r.Group == resource.Group && r.Resource == resource.Resource {
			namespaces = append(namespaces, r.Namespace)
		}
	}
	return namespaces
}
