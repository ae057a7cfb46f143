package session

import (
	"context"
	"net/http"
	"time"

	"github.com/reconform/reconform/harness/internal/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/kongtap"
	"github.com/reconform/reconform/harness/internal/tap"
)

// requestLimit is how long a request under way counts as activity.
const requestLimit = 30 * time.Second

// A Disturber may interfere with the requests of a session's driver and subjects.
type Disturber interface {
	// Disturb reports whether it has ended the request. If not, the request goes on.
	Disturb(*Session, *Call) bool
}

// Call is a request to an apiserver or to Kong.
type Call struct {
	// Exactly one of API and Kong is set.
	API  *tap.Exchange
	Kong *kongtap.Exchange
	// Process is the subject that sent an API request; it is nil for the scenario's own.
	Process *Process

	actor    *actor
	sessions []*Session
	answer   *tap.Answer
	// kong and delivered are for a request to Kong.
	kong      *kong
	delivered bool
}

// Deliver sends a request to Kong, once, and records it. The sender gets no answer yet.
func (c *Call) Deliver() {
	if !c.delivered {
		c.delivered = true
		c.kong.carryOut(c.Kong)
	}
}

func (c *Call) disturbed() bool {
	for _, s := range c.sessions {
		if s.Disturber != nil && s.Disturber.Disturb(s, c) {
			return true
		}
	}
	return false
}

// idle reports whether the request is background noise: leases and repeated Events.
func (c *Call) idle() bool {
	x := c.API
	return x.Resource == "leases" || x.Resource == "events" && x.Verb != "create"
}

// underWay marks the request as activity, until done is called.
func (c *Call) underWay() (done func()) {
	var ends []func()
	if c.actor.role != driving && c.actor.role != writing && !c.idle() {
		for _, s := range c.sessions {
			if c.Process == nil || !s.pursuit.goesInCircles(c.API.Digest) {
				ends = append(ends, s.gate.expect(requestLimit))
			}
		}
	}
	return func() {
		for _, end := range ends {
			end()
		}
	}
}

// CarryOut sends a write to the apiserver, once, and records it. The sender gets no answer yet.
func (c *Call) CarryOut() *tap.Answer {
	if c.answer != nil {
		return c.answer
	}
	defer c.underWay()()
	began := time.Now()
	c.answer = c.API.Fetch()
	c.notePermission(c.answer.Code)
	if c.answer.Code == http.StatusCreated {
		for _, s := range c.actor.hub.open() {
			for _, i := range handlers[*invariant](s) {
				i.expect(c.API, c.answer)
			}
		}
	}
	for _, s := range c.sessions {
		s.recordWrite(c)
		if c.answer.Changed && !c.idle() {
			s.pursuit.noteChange()
			for _, p := range s.Processes() {
				p.expectEvent(s, c.API, c.answer, began)
			}
		}
		if role := c.actor.role; (role == driving || role == writing) && c.API.APIGroup != v1alpha1.Group {
			s.gate.arm()
		}
	}
	if c.Process != nil && !c.idle() && c.API.Resource != "events" {
		c.Process.noteWrite(c.API, c.answer)
	}
	return c.answer
}

// finish lets the request take its ordinary course.
func (c *Call) finish() {
	x := c.API
	if x.IsWrite() {
		x.Reply(c.CarryOut())
		return
	}
	done := c.underWay()
	defer done()
	if c.Process == nil || x.Verb != "watch" {
		x.Stream(x.Context(), c.notePermission, func() {})
		return
	}

	ctx, cut := context.WithCancel(x.Context())
	defer cut()
	w := c.Process.openWatch(x, cut)
	defer c.Process.closeWatch(w)
	x.Stream(ctx, func(code int) {
		c.notePermission(code)
		if code == http.StatusOK {
			c.Process.watching(x.Resource)
		}
		done()
	}, func() {
		if c.Process.delivered(w) && !c.idle() {
			for _, s := range c.sessions {
				s.gate.touch()
			}
		}
	})
}

func (c *Call) notePermission(code int) {
	if c.Process == nil || !c.API.IsResourceRequest || c.API.Borrowed {
		return
	}
	// An administrator's 403 comes from admission, not from RBAC.
	denied := code == http.StatusForbidden && c.Process.user != "" && (c.answer == nil || deniedByRBAC(c.answer.Message()))
	c.actor.hub.permissions.add(c.API, denied)
	if denied {
		for _, s := range c.sessions {
			s.trace.denied.add(c.API, true)
		}
	}
}
