package sandbox

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"k8s.io/apimachinery/pkg/types"
)

// router ends each sender's chain. It hands a request to the sandboxes that it concerns.
type router struct {
	host *Host
	// home is the sender's sandbox. It is nil for a sender that serves many.
	home *Sandbox
	// process is set for a subject.
	process *subject.Process
}

func (r router) Intercept(x *tap.Exchange) bool {
	if x.IsPodStream() && !r.isForOperand(x) {
		if r.process != nil {
			r.process.NoteUnserved(x)
		}
		if !r.host.kubeletChain().Intercept(x) {
			x.Refuse(http.StatusNotImplemented, fmt.Sprintf("reconform runs no containers but operands, so it cannot serve pods/%s", x.Subresource))
		}
		return true
	}
	r.host.learnFrom(x)
	sandboxes, err := r.route(x)
	if err != nil {
		x.Refuse(http.StatusInternalServerError, err.Error())
		return true
	}
	holdClock(x, r.host.clockOf(r.home))
	// Every sandbox must be recording before any of them lets a fault carry the request out.
	if r.process != nil {
		r.followSubject(x, sandboxes)
	}
	for _, s := range sandboxes {
		s.record(x)
	}
	if x.Sender.Role == tap.Bystander {
		return false
	}
	if supply := r.host.Supply; supply != nil {
		// By then the gate and the clock count the request as under way.
		x.Observe(tap.Observer{Sent: func() { supply(x) }})
	}
	r.mark(x, sandboxes)
	for _, s := range sandboxes {
		if r.holds(x, s) {
			s.Gate.Admit(x.Context(), x)
		}
		if s.Scope == onDemand && x.Sender.Role.IsScenario() && s.serveOnDemand(x) || tap.Chain(Parts[tap.Interceptor](s)).Intercept(x) {
			return true
		}
	}
	return false
}

// isForOperand reports whether the apiserver can pass a request for a Pod's stream on to a kubelet.
func (r router) isForOperand(x *tap.Exchange) bool {
	pod := types.NamespacedName{Namespace: x.Namespace, Name: x.Name}
	return x.Subresource != "attach" && r.host.allOperands().Runs(pod, x.Query().Get("container"))
}

// AddKubelet has an interceptor answer the requests for the logs and streams of the Pods that it runs.
func (h *Host) AddKubelet(k tap.Interceptor) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.kubelets = append(h.kubelets, k)
}

func (h *Host) kubeletChain() tap.Chain {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.kubelets
}

// holdClock keeps time from jumping while a request is under way, as its sender may have set a deadline.
func holdClock(x *tap.Exchange, c *clock.Clock) {
	release := func() {}
	x.Observe(tap.Observer{
		Sent: func() { release = c.Hold(limits.Time.Request) },
		Answered: func(*tap.Answer) {
			if x.Verb == "watch" {
				release()
			}
		},
		Ended: func() { release() },
	})
}

// holds reports whether a request has to wait at a sandbox's gate. Under "up", a sandbox with no subject has nothing to wait for.
func (r router) holds(x *tap.Exchange, s *Sandbox) bool {
	return x.Sender.Role == tap.Driver && x.IsResourceRequest && !x.IsWrite() && !r.host.NoGate &&
		(r.home != nil || s.Scope == onDemand || len(s.Processes()) > 0)
}

// mark tells the webhooks of a sandbox that a write to a cluster-scoped object is its own.
func (r router) mark(x *tap.Exchange, sandboxes []*Sandbox) {
	if !x.IsWrite() || x.Namespace != "" || x.Cluster != "" {
		return
	}
	if r.home == nil && !slices.ContainsFunc(sandboxes, func(s *Sandbox) bool { return s.Scope != WholeHost }) {
		sandboxes = r.host.Sandboxes() // Nothing says whose it is.
	}
	for _, s := range sandboxes {
		if s.marked.Load() {
			x.MarkSandbox(s.Namespace)
		}
	}
}

func (r router) route(x *tap.Exchange) ([]*Sandbox, error) {
	switch role := x.Sender.Role; {
	case r.home != nil:
		return []*Sandbox{r.home}, nil
	case role == tap.Bystander && !x.IsWrite():
		return nil, nil
	case role == tap.Driver && x.IsResourceRequest && x.APIGroup == v1alpha1.Group && x.Cluster == "":
		return r.host.routeHarnessObject(x)
	}
	open := r.host.Sandboxes()
	found := concerned(open, x)
	if len(found) > 0 && found[0].Scope == onDemand {
		return found, nil
	}
	// What a shared subject does outside any case's namespace may be for any of them.
	anyones := r.process != nil && found == nil && !r.host.isPast(x.Namespace)
	for _, s := range open {
		if s.Scope == WholeHost || anyones && (x.IsWrite() || s.waitsForShared()) {
			found = append(found, s)
		}
	}
	return found, nil
}

// concerned finds the sandboxes that a request is about, by its namespace or else by a namespace's name within the object's.
func concerned(open []*Sandbox, x *tap.Exchange) (found []*Sandbox) {
	for _, belongs := range []func(*Sandbox) bool{
		func(s *Sandbox) bool { return s.Namespace == x.Namespace },
		func(s *Sandbox) bool { return strings.Contains(x.Namespace+"/"+x.Name, s.Namespace) },
	} {
		for _, s := range open {
			if s.Scope != WholeHost && belongs(s) {
				found = append(found, s)
			}
		}
		if found != nil {
			break
		}
	}
	return found
}

func (h *Host) isPast(namespace string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.past[namespace]
}

// routeHarnessObject serves a driver that is bound to no sandbox. A write opens one for its namespace, if there is none.
func (h *Host) routeHarnessObject(x *tap.Exchange) (found []*Sandbox, _ error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for s := range h.sandboxes {
		if x.Namespace == "" || s.Namespace == x.Namespace {
			found = append(found, s)
		}
	}
	if found != nil || x.Namespace == "" || !x.IsWrite() || x.Verb == "delete" {
		return found, nil
	}
	s, err := h.openLocked(Options{Namespace: x.Namespace, Scope: onDemand})
	return []*Sandbox{s}, err
}

// serveOnDemand does for a sandbox that no runner watches over what a runner would: it ends it with its namespace, and tells the driver of a failure.
func (s *Sandbox) serveOnDemand(x *tap.Exchange) (answered bool) {
	if x.Verb == "delete" && x.Is("namespaces") && x.Name == s.Namespace {
		s.Close()
		s.tidy(x.Context())
	} else if err := s.Err(); err != nil && x.IsResourceRequest && x.Verb != "delete" && !x.Is("namespaces") {
		x.Refuse(http.StatusServiceUnavailable, s.Redactor.String(err.Error()))
		return true
	}
	return false
}
