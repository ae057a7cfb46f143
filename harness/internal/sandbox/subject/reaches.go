package subject

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/reconform/reconform/harness/internal/observe/tap"
)

// Reach is an attempt to talk to something that does not run here: a container, a Service or an outside host.
type Reach struct {
	Time time.Time
	// Target reads as "the host demo.shop.svc", "the address 198.18.0.4:6379" or "exec in Pod shop/demo-0".
	Target string
}

// Miss is a GET of one object that ended in 404.
type Miss struct {
	Time time.Time
	Ref  tap.Ref
}

// Reaches returns what the process has tried to reach at or after since, oldest first. A target appears once, with its latest time.
// Hosts and addresses are seen only in a process that has a network of its own.
func (p *Process) Reaches(since time.Time) []Reach {
	var reaches []Reach
	for _, s := range p.reaches.since(since) {
		reaches = append(reaches, Reach{Time: s.time, Target: s.key})
	}
	return reaches
}

// Misses returns the objects that the process has asked for in vain at or after since, oldest first.
// An object appears once, with its latest time. Reads from an informer's cache send no request, and are not seen.
func (p *Process) Misses(since time.Time) []Miss {
	var misses []Miss
	for _, s := range p.misses.since(since) {
		misses = append(misses, Miss{Time: s.time, Ref: s.key})
	}
	return misses
}

// WatchesPod reports whether the process has a watch open on that Pod alone, as it does while a reconcile waits for the Pod's end.
func (p *Process) WatchesPod(pod tap.Ref) bool {
	for _, watched := range p.podWatches.Range {
		if watched == pod.Unversioned() {
			return true
		}
	}
	return false
}

// NoteReach records an attempt that was seen in the process's network.
func (p *Process) NoteReach(target string) { p.reaches.add(target, p.clock.Now()) }

// NoteUnserved records a request for a container that does not run.
func (p *Process) NoteUnserved(x *tap.Exchange) { p.NoteReach(containerTarget(x)) }

// noteNeeds records a request that the apiserver cannot pass on to a container, one for an object that is not there, or a watch on one Pod.
func (p *Process) noteNeeds(x *tap.Exchange) {
	if x.Is("pods") && x.Verb == "watch" && x.Name != "" {
		x.Observe(tap.Observer{
			Sent:  func() { p.podWatches.Store(x, x.Ref().Unversioned()) },
			Ended: func() { p.podWatches.Delete(x) },
		})
	}
	if containerTarget(x) != "" {
		x.Observe(tap.Observer{Answered: func(a *tap.Answer) {
			hasNoTarget := a.Code == http.StatusBadRequest || a.Code == http.StatusNotFound
			if a.Code >= http.StatusInternalServerError || x.Subresource == "proxy" && hasNoTarget {
				p.NoteUnserved(x)
			}
		}})
		return
	}
	if !x.IsResourceRequest || x.Verb != "get" || x.IsHeartbeat() {
		return
	}
	x.Observe(tap.Observer{Answered: func(a *tap.Answer) {
		if a.Code == http.StatusNotFound {
			p.misses.add(x.Ref(), p.clock.Now())
		}
	}})
}

// containerTarget names what a request wants of a running container. It is empty for any other request.
func containerTarget(x *tap.Exchange) string {
	kind := map[string]string{"pods": "Pod", "services": "Service"}[x.GroupResource().String()]
	if kind == "" {
		return ""
	}
	// A proxy's name may carry a scheme and a port, as in https:demo:8443.
	_, name, _, _ := utilnet.SplitSchemeNamePort(x.Name)
	object := fmt.Sprintf("%s %s/%s", kind, x.Namespace, cmp.Or(name, x.Name))
	switch {
	case slices.Contains([]string{"exec", "attach"}, x.Subresource):
		return x.Subresource + " in " + object
	case x.Subresource == "log":
		return "the log of " + object
	case x.Subresource == "portforward" || x.Subresource == "proxy":
		return "a port of " + object
	}
	return ""
}
