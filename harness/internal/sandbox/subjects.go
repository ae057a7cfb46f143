package sandbox

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

// newProcess gives a subject its token. home is nil for one that all sandboxes share.
func (h *Host) newProcess(o subject.Options, home *Sandbox, extra tap.Chain) *subject.Process {
	locks, launcher := &leaderLocks{}, o.Launcher
	o.Launcher = subject.LauncherFunc(func(ctx context.Context, p *subject.Process) (subject.Launch, error) {
		locks.Expire(ctx, h.Direct)
		return launcher.Launch(ctx, p)
	})
	c := h.clockOf(home)
	if _, isOurs := launcher.(subject.InProcess); isOurs {
		c.Obstruct(errors.New("the clock of a controller in the test's own process cannot be moved"))
	}
	p := subject.NewProcess(o, h.Workspace, c, listener{host: h, home: home, name: o.Name})
	p.Sender = &tap.Sender{Name: o.Name, Role: tap.Subject, Chain: slices.Concat(tap.Chain{p, locks}, extra, tap.Chain{router{h, home, p}})}
	p.Token = h.Credentials.Issue(p.Sender)
	h.Redactor.Add(p.Token)
	// A name with a space in it is a command line, whose other words may be secrets.
	program, _, _ := strings.Cut(o.Name, " ")
	if !strings.Contains(program, "=") {
		h.Redactor.Keep(program)
	}
	h.Redactor.KeepPathsIn(o.Name)
	return p
}

// clockOf returns the clock of a sandbox, or the host's for nil.
func (h *Host) clockOf(home *Sandbox) *clock.Clock {
	if home == nil {
		return h.Clock
	}
	return home.Clock
}

// listener passes on what becomes of a process to the sandboxes that it works for.
type listener struct {
	host *Host
	home *Sandbox
	name string
}

func (l listener) sandboxes() []*Sandbox {
	if l.home != nil {
		return []*Sandbox{l.home}
	}
	return l.host.Sandboxes()
}

func (l listener) Hold(limit time.Duration) (release func()) {
	var holds []func()
	for _, s := range l.sandboxes() {
		holds = append(holds, s.Gate.ExpectSlow(limit))
	}
	return func() {
		for _, end := range holds {
			end()
		}
	}
}

func (l listener) Note(text string) {
	for _, s := range l.sandboxes() {
		s.Trace.Note(reports.MomentProcess, l.name, "%s", text)
	}
}

func (l listener) Fail(err error) {
	if l.home == nil {
		l.host.mu.Lock()
		l.host.sharedErr = cmp.Or(l.host.sharedErr, err)
		l.host.mu.Unlock()
	}
	for _, s := range l.sandboxes() {
		s.fail(err)
	}
}

// AddSubject registers a subject of the sandbox's own, without starting it. The extra interceptors see only its requests.
func (s *Sandbox) AddSubject(o subject.Options, extra ...tap.Interceptor) *subject.Process {
	p := s.Host.newProcess(o, s, extra)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.own = append(s.own, p)
	slices.SortStableFunc(s.own, func(a, b *subject.Process) int { return cmp.Compare(a.Name, b.Name) })
	return p
}

// RemoveSubject stops one of the sandbox's own subjects, and ends its token. Once the sandbox has been stopped, its log stays readable.
func (s *Sandbox) RemoveSubject(p *subject.Process) {
	p.Stop()
	s.Host.Credentials.Revoke(p.Token)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.finalLogs == nil {
		s.own = slices.DeleteFunc(s.own, func(other *subject.Process) bool { return other == p })
	}
}

func (s *Sandbox) ownProcesses() []*subject.Process {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.own)
}

// Processes returns the sandbox's own subjects, by name, then the shared ones.
func (s *Sandbox) Processes() []*subject.Process { return append(s.ownProcesses(), s.Host.Shared()...) }

// ProcessOf returns the subject that sent a request, or nil.
func (s *Sandbox) ProcessOf(x *tap.Exchange) *subject.Process {
	for _, p := range s.Processes() {
		if p.Sender == x.Sender {
			return p
		}
	}
	return nil
}

func (s *Sandbox) busy() bool {
	busy := (*subject.Process).Busy
	return slices.ContainsFunc(s.ownProcesses(), busy) || s.waitsForShared() && slices.ContainsFunc(s.Host.Shared(), busy) ||
		s.operandsAtWork()
}

// waitsForShared reports whether the gate waits while a shared subject computes or reads, which cannot be traced to a case.
// Cases that run side by side would keep one another waiting, so they do so only where an early look would be a false pass.
func (s *Sandbox) waitsForShared() bool {
	return s.Scope == WholeHost || s.Gate.ChecksAbsence() || len(s.Host.Sandboxes()) == 1
}

// AwaitReady returns when the start of each running subject is complete, or the sandbox has failed.
func (s *Sandbox) AwaitReady(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.ctx, cancel)()
	for _, p := range s.Processes() {
		p.AwaitReady(ctx)
	}
}

// Panics returns those that the subjects have logged while the sandbox was open, unless they name another sandbox.
func (s *Sandbox) Panics() (found []subject.Panic) {
	for _, p := range s.Processes() {
		for _, logged := range p.Panics(s.Trace.Started) {
			if named := GeneratedNamespace.FindString(logged.Lines[0]); named == "" || named == s.Namespace || s.Scope == WholeHost {
				found = append(found, logged)
			}
		}
	}
	return found
}

// Denied lists the RBAC rules that the sandbox's subjects lacked.
func (s *Sandbox) Denied() []reports.Permission {
	return slices.DeleteFunc(s.Permissions(), func(p reports.Permission) bool { return !p.Denied })
}

// Permissions lists those that they have used too.
func (s *Sandbox) Permissions() []reports.Permission { return s.permissions.List() }
