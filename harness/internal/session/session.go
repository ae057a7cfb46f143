package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reconform/reconform/harness/internal/apiclient"
	"github.com/reconform/reconform/harness/internal/redact"
	"github.com/reconform/reconform/harness/internal/subject"
)

// errClosed is the cause of a session that ended in the ordinary way.
var errClosed = errors.New("the scenario has ended")

// SubjectError is the cause of a session that its subject brought to an end.
type SubjectError struct{ Message string }

func (e *SubjectError) Error() string { return e.Message }

// Options describes a Session.
type Options struct {
	// Namespace is the session's own. It need not exist yet.
	Namespace string
	// Subject is what its Controllers run; by default the hub picks by their profile.
	Subject *subject.Subject
	// Quiet is the gate's period while no subject file gives one.
	Quiet time.Duration
	// Everything makes it see all requests of shared processes, whatever their namespace.
	Everything bool
	// Disturber, if set, may interfere with the requests.
	Disturber Disturber
}

// Session is one run of one scenario.
type Session struct {
	Options
	// Driver is the identity of kuttl.
	Driver *Identity
	// Redactor knows every secret that the session has seen.
	Redactor *redact.Redactor
	// Dir is removed by Close.
	Dir string

	hub     *Hub
	ctx     context.Context
	fail    context.CancelCauseFunc
	gate    *gate
	pursuit *pursuit
	trace   *trace
	scribe  *Identity
	// implicit says that a harness object opened it, and deleting its namespace closes it.
	implicit bool
	stopOnce sync.Once
	// checksAbsence says that the current step has an errors file.
	checksAbsence atomic.Bool

	mu        sync.Mutex
	objects   map[objectKey]*object
	stopped   bool
	lastWords map[*Process][]string
}

// Open starts a Session.
func (h *Hub) Open(o Options) (*Session, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.openLocked(o)
}

func (h *Hub) openLocked(o Options) (_ *Session, err error) {
	s := &Session{Options: o, hub: h, Redactor: redact.New(), trace: newTrace(), objects: map[objectKey]*object{}}
	if s.Dir, err = h.Workspace.NewDir("session"); err != nil {
		return nil, err
	}
	s.ctx, s.fail = context.WithCancelCause(h.ctx)
	s.gate = newGate(cmp.Or(o.Quiet, subject.DefaultQuiet), s.busy)
	s.pursuit = &pursuit{gate: s.gate}
	s.Driver = h.identity(&actor{role: driving, name: "kuttl", session: s})
	s.scribe = h.identity(&actor{role: writing, name: "harness", session: s})
	s.Redactor.Add(s.Driver.Token)
	for _, p := range h.shared {
		s.Redactor.Add(p.Identity.Token)
	}
	if h.sharedErr != nil {
		s.fail(h.sharedErr)
	}
	h.sessions[s] = true
	return s, nil
}

// implicitSession finds or opens the session of a namespace.
func (h *Hub) implicitSession(namespace string) (*Session, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for s := range h.sessions {
		if s.Namespace == namespace {
			return s, nil
		}
	}
	s, err := h.openLocked(Options{Namespace: namespace})
	if err == nil {
		s.implicit = true
	}
	return s, err
}

// Context ends when the session cannot go on.
func (s *Session) Context() context.Context { return s.ctx }

// Err says why the session could not go on: a *SubjectError, or a fault of the environment.
func (s *Session) Err() error {
	if err := context.Cause(s.ctx); !errors.Is(err, errClosed) {
		return err
	}
	return nil
}

// Client writes on the scenario's behalf. Its reads are not held.
func (s *Session) Client(cluster string) (*apiclient.Client, error) {
	c, err := s.hub.Cluster(cluster)
	if err != nil {
		return nil, err
	}
	return c.Direct.As(c.Tap.Config(s.scribe.Token))
}

// Cluster finds a cluster by name.
func (s *Session) Cluster(name string) (*Cluster, error) { return s.hub.Cluster(name) }

// Processes returns the session's own subjects, by name, then the shared ones.
func (s *Session) Processes() []*Process {
	var all []*Process
	for _, c := range handlers[*controller](s) {
		all = append(all, c.process)
	}
	return append(all, s.hub.Shared()...)
}

func (s *Session) busy() bool {
	return slices.ContainsFunc(s.Processes(), func(p *Process) bool { return (p.session == s || s.heedsShared()) && p.busy() })
}

// heedsShared reports whether the gate waits for a shared subject's computing and
// reading, which cannot be traced to a case. Cases that run side by side would
// keep one another waiting, so they do so only where passing early would be a false pass.
func (s *Session) heedsShared() bool { return s.checksAbsence.Load() || len(s.hub.open()) == 1 }

// Settle waits until the subjects have been quiet for a period, and reports whether that happened within limit.
func (s *Session) Settle(ctx context.Context, period, limit time.Duration) bool {
	return s.gate.settle(ctx, period, time.Now().Add(limit))
}

// Expect keeps the gate shut until the returned function is called, or for limit at most.
func (s *Session) Expect(limit time.Duration) (arrived func()) { return s.gate.insist(limit) }

// Log returns the subjects' last lines, without what they said on being stopped by Stop.
func (s *Session) Log(lines int) []string {
	processes := s.Processes()
	var all []string
	for _, p := range processes {
		s.mu.Lock()
		log, stopped := s.lastWords[p]
		s.mu.Unlock()
		if !stopped {
			log = p.log.Last(lines)
		}
		for _, line := range log[max(0, len(log)-lines):] {
			if len(processes) > 1 {
				line = fmt.Sprintf("[%s] %s", p.Name, line)
			}
			all = append(all, line)
		}
	}
	return all
}

// Stop ends the subjects and everything else that runs. What was recorded stays readable.
func (s *Session) Stop() {
	s.stopOnce.Do(func() {
		lastWords := map[*Process][]string{}
		for _, p := range s.Processes() {
			lastWords[p] = p.log.Last(math.MaxInt)
		}
		s.mu.Lock()
		s.stopped, s.lastWords = true, lastWords
		objects := slices.Collect(maps.Values(s.objects))
		s.mu.Unlock()
		// Subjects go first, so that they do not see their Kong vanish.
		var wg sync.WaitGroup
		for _, o := range objects {
			if _, ok := o.handler.(*controller); ok {
				wg.Go(o.remove)
			}
		}
		wg.Wait()
		for _, o := range objects {
			o.remove()
		}
		s.fail(errClosed)
		s.Driver.revoke()
		s.scribe.revoke()
		s.hub.mu.Lock()
		defer s.hub.mu.Unlock()
		delete(s.hub.sessions, s)
		s.hub.past[s.Namespace] = true
	})
}

// Close stops the session and removes its files.
func (s *Session) Close() {
	s.Stop()
	_ = os.RemoveAll(s.Dir) // What stays goes with the workspace.
}

// AwaitReady returns when each running subject is ready, or the session has failed.
func (s *Session) AwaitReady(ctx context.Context) {
	for _, p := range s.Processes() {
		if r := p.current(); r != nil && r.readiness != nil {
			select {
			case <-r.readiness.done:
			case <-r.ended:
			case <-s.ctx.Done():
			case <-ctx.Done():
			}
		}
	}
}
