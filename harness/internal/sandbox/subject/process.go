package subject

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/base/memory"
	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/observe/gate"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// Process is a running subject: one sender at the tap, across any number of starts.
type Process struct {
	Options
	// Sender and Token identify it at the tap. They are set by whoever adds it to a sandbox or a host.
	Sender *tap.Sender
	Token  string
	// Summary is what it has asked of the apiservers since it was last started, crashes aside.
	Summary trace.Summary
	Watches gate.Watches

	workspace *proc.Workspace
	clock     *clock.Clock
	listener  Listener
	output    output
	// lastRequest is the time of its latest request that was no heartbeat.
	lastRequest atomic.Pointer[time.Time]
	// retryDue is when it will repeat the latest list or watch that was answered with 429.
	retryDue atomic.Pointer[time.Time]
	// hasWatched says that it has ever asked for a watch.
	hasWatched atomic.Bool
	current    atomic.Pointer[run]
	requests   atomic.Uint64
	reaches    recent[string]
	misses     recent[tap.Ref]
	// podWatches has the tap.Ref of each open watch on a single Pod, by its exchange.
	podWatches sync.Map

	forgivesRaces atomic.Bool

	// control orders starts and stops.
	control sync.Mutex

	mu     sync.Mutex
	starts int32
	exits  []v1alpha1.Exit
}

// run is the time from one start to its exit.
type run struct {
	process   *proc.Process
	readiness *readiness
	kills     memory.Kills
	began     time.Time
	// sampler may be nil. called says that it was asked at a request, and sampledLast that it has read the process just before its end.
	sampler             Sampler
	called, sampledLast atomic.Bool
	// greet is called at each request.
	greet func()
	// asked says that it was told to end, and crashed that a fault did so.
	asked, crashed atomic.Bool
	// leading says that it has written a leader lock.
	leading atomic.Bool
	// watching is closed at its first watch, started when its start is over, and ended after its exit has been reported.
	watching, started, ended chan struct{}
	noteWatch                func()
}

// NewProcess makes a Process that has not been started.
func NewProcess(o Options, w *proc.Workspace, c *clock.Clock, l Listener) *Process {
	p := &Process{Options: o, workspace: w, clock: c, listener: l}
	p.output.pattern = o.PanicPattern
	p.output.log.OnLine = func(line string) {
		p.output.read(line, c.Now())
		if o.Output != nil {
			fmt.Fprintln(o.Output, line)
		}
		p.listener.Logged(line)
		if r := p.current.Load(); r != nil {
			r.readiness.sawLine(line)
		}
	}
	return p
}

// Running reports whether it has been started and has not ended.
func (p *Process) Running() bool { return p.current.Load() != nil }

// Age is how long it has been running, by its own clock.
func (p *Process) Age() time.Duration {
	if r := p.current.Load(); r != nil {
		return p.clock.Now().Sub(r.began)
	}
	return 0
}

// Busy reports whether it is running on a core, or waiting for one.
func (p *Process) Busy() bool {
	r := p.current.Load()
	return r != nil && r.process.Busy()
}

// Start starts the process, unless it runs. It does not wait until it is ready.
func (p *Process) Start(ctx context.Context) error {
	p.control.Lock()
	defer p.control.Unlock()
	if p.Running() {
		return nil
	}
	p.Summary.Clear()
	if err := p.start(ctx, limits.Time.StartHold); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.starts++
	return nil
}

// start keeps the gates shut until the process is ready, or for hold at most.
func (p *Process) start(ctx context.Context, hold time.Duration) error {
	letTimePass := p.clock.Hold(limits.Time.Ready)
	l, err := p.Launcher.Launch(ctx, p)
	if err != nil {
		letTimePass()
		return err
	}
	if l.Cleanup == nil {
		l.Cleanup = func() {}
	}
	r := &run{readiness: newReadiness(l.Ready), watching: make(chan struct{}), started: make(chan struct{}), ended: make(chan struct{})}
	r.kills, r.sampler = memory.WatchKills(), l.Sampler
	r.noteWatch = sync.OnceFunc(func() { close(r.watching) })
	resumes := p.hasWatched.Load() && !l.Ready.showsWork()
	// The run must be known before its first line is read.
	p.output.mu.Lock()
	var follower *clock.Follower
	start := p.workspace.StartTree
	if l.StartsNothing {
		start = p.workspace.Start
	}
	if r.process, err = start(l.Cmd, &p.output.log); err == nil {
		follower = p.clock.Add(p.Name, r.process.PID())
		r.began, r.greet = p.clock.Now(), sync.OnceFunc(follower.Greet)
		p.current.Store(r)
	}
	p.output.mu.Unlock()
	if err != nil {
		letTimePass()
		l.Cleanup()
		return err
	}
	p.listener.Note("started")
	release := p.listener.Hold(hold)
	go func() {
		if err := r.readiness.wait(r.process.Done(), p.hurry); err != nil {
			p.fail("%s %v", p.Name, err)
		} else if resumes {
			p.awaitResumption(r, limits.Time.FirstWatch, letTimePass)
		} else if l.Ready.Probe != nil && p.Watching() {
			p.awaitResumption(r, limits.Time.SyncLimit, letTimePass) // Nothing is under way yet that could keep it busy for good.
		}
		letTimePass()
		release()
		close(r.started)
		state := r.process.State()
		r.endSampling(state)
		l.Cleanup()
		p.report(r, state)
		follower.Leave()
		close(r.ended)
	}()
	return nil
}

func (p *Process) report(r *run, state *os.ProcessState) {
	p.mu.Lock()
	p.current.Store(nil)
	if !r.crashed.Load() {
		p.exits = append(p.exits, v1alpha1.Exit{Status: state.String(), Expected: r.asked.Load()})
	}
	p.mu.Unlock()
	p.listener.Note(fmt.Sprintf("ended: %s", state))
	fatal := p.output.takeFatal(!r.asked.Load() && state.ExitCode() > 0)
	if race := p.output.takeRace(p.clock.Now()); race != "" && !p.CallerJudgesRaces && !p.forgivesRaces.Load() {
		p.fail("%s has a data race:\n%s", p.Name, race)
	} else if !r.asked.Load() && (p.Excuse == nil || !p.Excuse(state)) {
		// A lack of memory is a fault of the environment, and no verdict on the subject.
		p.listener.Fail(cmp.Or(r.kills.Explain(p.Name, state), error(exitError(p.Name, state, fatal))))
	}
}

func (p *Process) fail(format string, args ...any) {
	p.listener.Fail(&Error{Message: fmt.Sprintf(format, args...)})
}

// AwaitReady returns when the latest start is complete, or has failed.
func (p *Process) AwaitReady(ctx context.Context) {
	if r := p.current.Load(); r != nil {
		select {
		case <-r.started:
		case <-ctx.Done():
		}
		select {
		case <-r.process.Done(): // Whoever waited is to learn of the exit.
			<-r.ended
		default:
		}
	}
}

// Stop sends SIGTERM, then SIGKILL, and waits.
func (p *Process) Stop() {
	p.control.Lock()
	defer p.control.Unlock()
	p.stop(func(child *proc.Process) { child.Stop(limits.Time.StopGrace) })
}

// Kill sends SIGKILL, and waits.
func (p *Process) Kill() {
	p.control.Lock()
	defer p.control.Unlock()
	p.stop((*proc.Process).Kill)
}

// Crash kills the process and starts it again, unless it has been stopped, and
// reports whether it did. Status does not show it, so a scenario's asserts hold as before.
func (p *Process) Crash(ctx context.Context) bool {
	p.control.Lock()
	defer p.control.Unlock()
	r := p.current.Load()
	if r == nil {
		return false
	}
	r.crashed.Store(true)
	defer p.listener.Hold(limits.Time.Ready)()
	defer p.clock.Hold(limits.Time.Ready)()
	p.stop((*proc.Process).Kill)
	if err := p.start(ctx, limits.Time.Ready); err != nil {
		p.listener.Fail(err)
	}
	return true
}

func (p *Process) stop(end func(*proc.Process)) {
	r := p.current.Load()
	if r == nil {
		return
	}
	select {
	case <-r.process.Done(): // It went by itself, a moment ago.
	default:
		r.asked.Store(true)
		r.sampleLast()
	}
	end(r.process)
	<-r.ended
}

// Status is what a Controller object shows of the process.
func (p *Process) Status() v1alpha1.ControllerStatus {
	var status v1alpha1.ControllerStatus
	status.Writes, status.Watches = p.Summary.Lists()
	p.mu.Lock()
	defer p.mu.Unlock()
	r := p.current.Load()
	status.Ready = r != nil && r.readiness.reached()
	status.Starts, status.Exits = p.starts, append([]v1alpha1.Exit{}, p.exits...)
	return status
}
