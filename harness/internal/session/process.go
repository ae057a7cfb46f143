package session

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/proc"
	"github.com/reconform/reconform/harness/internal/subject"
	"github.com/reconform/reconform/reports"
)

const (
	// stopGrace is the time between SIGTERM and SIGKILL.
	stopGrace = 3 * time.Second
	// startHold is how long the gate waits for a subject to become ready.
	startHold = 3 * time.Second
	// raceLines is about as long as a report of the race detector.
	raceLines = 60
)

// isPanic knows what Go's runtime, client-go and controller-runtime print for a
// panic. A regular expression would be too slow for a subject that floods its log.
func isPanic(line string) bool {
	return strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") || strings.Contains(line, "Observed a panic")
}

// launch is one start of a Process.
type launch struct {
	cmd *exec.Cmd
	// ready is nil if a start is all it takes.
	ready *readiness
	// cleanup, if set, is called after the exit.
	cleanup func()
}

// Process is a subject: one identity at the tap, across any number of starts.
type Process struct {
	Name     string
	Identity *Identity

	hub *Hub
	// session is nil for a shared process.
	session *Session
	subject *subject.Subject
	// user is who the apiserver takes it for; the empty user is an administrator.
	user    string
	prepare func(context.Context) (*launch, error)
	excuse  func(*os.ProcessState) bool
	log     proc.Log
	traffic

	// control orders starts and stops.
	control sync.Mutex

	mu       sync.Mutex
	run      *run
	mayExit  bool
	starts   int32
	exits    []v1alpha1.Exit
	panicked string
	race     []string
}

// run is the time from one start to its exit.
type run struct {
	process   *proc.Process
	readiness *readiness
	// expected says that it was told to end, and crashed that a replay did so.
	expected, crashed bool
	ended             chan struct{}
}

func (h *Hub) newProcess(name string, s *Session) *Process {
	p := &Process{Name: name, hub: h, session: s}
	p.log.OnLine = p.readLine
	p.Identity = h.identity(&actor{role: tested, name: name, session: s, process: p})
	return p
}

// sessions are those that the process works for.
func (p *Process) sessions() []*Session {
	if p.session != nil {
		return []*Session{p.session}
	}
	return p.hub.open()
}

func (p *Process) current() *run {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.run
}

// Running reports whether it has been started and has not ended.
func (p *Process) Running() bool { return p.current() != nil }

// Start starts the process, unless it runs.
func (p *Process) Start(ctx context.Context) error {
	p.control.Lock()
	defer p.control.Unlock()
	return p.start(ctx, true)
}

// start leaves the Controller's status as it was unless the start is counted.
func (p *Process) start(ctx context.Context, counted bool) error {
	if p.Running() {
		return nil
	}
	l, err := p.prepare(ctx)
	if err != nil {
		return err
	}
	r := &run{readiness: l.ready, ended: make(chan struct{})}
	if counted {
		p.resetTraffic()
	}
	p.mu.Lock()
	if r.process, err = p.hub.Workspace.Start(l.cmd, &p.log); err == nil {
		p.run = r
		if counted {
			p.starts++
		}
	}
	p.mu.Unlock()
	if err != nil {
		if l.cleanup != nil {
			l.cleanup()
		}
		return err
	}

	var holds []func()
	for _, s := range p.sessions() {
		s.Note(reports.MomentProcess, p.Name, "started")
		holds = append(holds, s.gate.insist(startHold))
	}
	go func() {
		if err := r.readiness.wait(r.process.Done()); err != nil {
			p.fail("%s %v", p.Name, err)
		}
		for _, release := range holds {
			release()
		}
		p.ended(r, l)
	}()
	return nil
}

func (p *Process) ended(r *run, l *launch) {
	defer close(r.ended)
	state := r.process.State()
	if l.cleanup != nil {
		l.cleanup()
	}
	p.mu.Lock()
	p.run = nil
	if !r.crashed {
		p.exits = append(p.exits, v1alpha1.Exit{Status: state.String(), Expected: r.expected})
	}
	fatal, race := !r.expected && !p.mayExit, p.race
	p.mu.Unlock()
	for _, s := range p.sessions() {
		s.Note(reports.MomentProcess, p.Name, "ended: %s", state)
	}
	if race != nil {
		p.fail("%s has a data race:\n%s", p.Name, strings.Join(race, "\n"))
	} else if fatal && (p.excuse == nil || !p.excuse(state)) {
		p.fail("%s exited unexpectedly: %s", p.Name, state)
	}
}

func (p *Process) fail(format string, args ...any) {
	err := &SubjectError{Message: fmt.Sprintf(format, args...)}
	if p.session == nil {
		p.hub.failShared(err)
	}
	for _, s := range p.sessions() {
		s.fail(err)
	}
}

// Stop sends SIGTERM, then SIGKILL, and waits.
func (p *Process) Stop() {
	p.control.Lock()
	defer p.control.Unlock()
	p.stop(stopGrace)
}

// Kill sends SIGKILL, and waits.
func (p *Process) Kill() {
	p.control.Lock()
	defer p.control.Unlock()
	p.stop(0)
}

// Crash kills the process and starts it again, unless the scenario has stopped
// it, and reports whether it did. The scenario's asserts on the Controller do not see it.
func (p *Process) Crash(ctx context.Context) bool {
	p.control.Lock()
	defer p.control.Unlock()
	p.mu.Lock()
	r := p.run
	if r != nil {
		r.crashed = true
	}
	p.mu.Unlock()
	if r == nil {
		return false
	}
	for _, s := range p.sessions() {
		defer s.gate.insist(startHold)()
	}
	p.stop(0)
	if err := p.start(ctx, false); err != nil {
		for _, s := range p.sessions() {
			s.fail(err)
		}
	}
	return true
}

func (p *Process) stop(grace time.Duration) {
	p.mu.Lock()
	r := p.run
	if r != nil {
		select {
		case <-r.process.Done(): // It went by itself, a moment ago.
		default:
			r.expected = true
		}
	}
	p.mu.Unlock()
	if r == nil {
		return
	}
	if grace == 0 {
		r.process.Kill()
	} else {
		r.process.Stop(grace)
	}
	<-r.ended
}

func (p *Process) busy() bool {
	r := p.current()
	return r != nil && r.process.Busy()
}

func (p *Process) readLine(line string) {
	p.mu.Lock()
	if p.panicked == "" && isPanic(line) {
		p.panicked = line
	}
	if p.race != nil && len(p.race) < raceLines || p.race == nil && line == "WARNING: DATA RACE" {
		p.race = append(p.race, line)
	}
	r := p.run
	p.mu.Unlock()
	if r != nil {
		r.readiness.sawLine(line)
	}
}

// Panic returns the first line of its log that reported a panic, recovered or not.
func (p *Process) Panic() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.panicked
}

func (p *Process) pushed() {
	if r := p.current(); r != nil {
		r.readiness.sawPush()
	}
}

func (p *Process) watching(resource string) {
	if r := p.current(); r != nil {
		r.readiness.sawWatch(resource)
	}
}

func (p *Process) describe() v1alpha1.ControllerStatus {
	status := v1alpha1.ControllerStatus{}
	status.Writes, status.Watches = p.summarize()
	p.mu.Lock()
	defer p.mu.Unlock()
	status.Ready = p.run != nil && p.run.readiness.reached()
	status.Starts, status.Exits = p.starts, append([]v1alpha1.Exit{}, p.exits...)
	return status
}
