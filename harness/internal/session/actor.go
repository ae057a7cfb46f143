package session

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/reconform/reconform/harness/internal/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/tap"
)

type role int

const (
	// driving is kuttl: its writes shut the gate, and its reads wait there.
	driving role = iota
	// writing is the harness acting for a scenario: its writes shut the gate.
	writing
	// tested is a subject.
	tested
	// standingBy is a cluster fake or a suite's own command.
	standingBy
)

// podStreams need a kubelet, and there is none.
var podStreams = []string{"exec", "attach", "portforward", "log"}

// actor is the holder of a token.
type actor struct {
	hub  *Hub
	role role
	name string
	// session is nil for an actor that serves many.
	session *Session
	// process is set for a subject.
	process *Process
}

func (a *actor) Serve(x *tap.Exchange) {
	if x.Resource == "pods" && slices.Contains(podStreams, x.Subresource) {
		x.Refuse(http.StatusNotImplemented, fmt.Sprintf("reconform runs no containers, so it cannot serve pods/%s", x.Subresource))
		return
	}
	c := &Call{API: x, Process: a.process, actor: a, sessions: a.route(x)}
	switch a.role {
	case driving, writing:
		a.serveScenario(c)
	case tested:
		a.serveSubject(c)
	case standingBy:
		c.finish()
	}
}

// route finds the sessions that a request belongs to.
func (a *actor) route(x *tap.Exchange) []*Session {
	if a.session != nil {
		return []*Session{a.session}
	}
	if a.role == standingBy && !x.IsWrite() {
		return nil
	}
	found := a.hub.concerned(x)
	// What a shared subject does outside any case's namespace may be for any of them.
	anyones := a.role == tested && found == nil && !a.hub.isPast(x.Namespace)
	for _, s := range a.hub.open() {
		if s.Everything || anyones && (x.IsWrite() || s.heedsShared()) {
			found = append(found, s)
		}
	}
	return found
}

func (a *actor) serveScenario(c *Call) {
	x := c.API
	if x.IsResourceRequest && !x.IsWrite() && a.role == driving && !a.hub.NoGate {
		for _, s := range c.sessions {
			s.pursuit.admit(x.Context(), x)
		}
	}
	for _, s := range c.sessions {
		if !s.implicit || !x.IsResourceRequest {
			continue
		}
		if x.Verb == "delete" && x.Resource == "namespaces" && x.Name == s.Namespace {
			s.Close()
			s.Tidy(x.Context())
		} else if err := s.Err(); err != nil && x.Verb != "delete" && x.Resource != "namespaces" {
			// Nobody watches over an implicit session, so the driver has to be told.
			x.Refuse(http.StatusServiceUnavailable, s.Redactor.String(err.Error()))
			return
		}
	}
	if x.APIGroup == v1alpha1.Group && x.IsResourceRequest && x.Cluster == "" {
		a.serveObject(c)
	} else if !c.disturbed() {
		c.finish()
	}
}

func (a *actor) serveSubject(c *Call) {
	x, p := c.API, a.process
	if p.user != "" {
		x.Impersonate(p.user)
	}
	if x.IsCollectionRead() {
		p.noteRead(x)
		a.confine(x)
	}
	for _, s := range c.sessions {
		for _, f := range handlers[*fault](s) {
			if f.strike(c) {
				return
			}
		}
	}
	if !c.disturbed() {
		c.finish()
	}
}

// confine narrows a list or a watch to the session, as far as the subject file asks.
func (a *actor) confine(x *tap.Exchange) {
	file := a.process.subject
	if file == nil {
		return
	}
	if slices.Contains(file.ConfineResources, x.Resource) {
		query, selector := x.Query(), file.ConfineLabel+"="+a.session.Namespace
		if asked := query.Get("labelSelector"); asked != "" {
			selector += "," + asked
		}
		query.Set("labelSelector", selector)
		x.SetQuery(query)
	}
	if file.Confine && x.Namespace == "" && a.hub.allClusters()[x.Cluster].Direct.Namespaced(x.Context(), RefOf(x).Resource) {
		x.Confine(a.session.Namespace)
	}
}
