package kuttl

import (
	"context"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/sandbox"
)

// tuning suits Go's runtime to a child that does one thing at a time, on a small heap. As variables
// these already hold while its packages are initialised, which takes a quarter off its start.
var tuning = []string{"GOMAXPROCS=1", "GOGC=400"}

// child is the process in which kuttl runs. Its start costs as much as a short case, so it may serve several, one after another.
type child struct {
	// process is nil until the first case begins. started is closed once it is set.
	process *proc.Process
	started chan struct{}
	input   io.Writer
	log     proc.Log
	// reader is given the lines of the current case.
	reader atomic.Pointer[func(line string)]
	// clock is the child's own, and is moved only to end its pauses.
	clock    *clock.Clock
	follower *clock.Follower
}

func newChild() *child {
	c := &child{clock: new(clock.Clock).Local(), started: make(chan struct{})}
	c.log.OnLine = func(line string) {
		<-c.started
		(*c.reader.Load())(line)
	}
	return c
}

// begin hands the child a case, and starts it if this is its first.
func (c *child) begin(workspace *proc.Workspace, specFile string, read func(line string)) error {
	c.reader.Store(&read)
	if c.process != nil {
		c.log.Clear()
		c.answer(specFile)
		return nil
	}
	defer close(c.started)
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self)
	cmd.Env = append(append(proc.Environ(cmd), tuning...), Variable+"="+specFile)
	if c.input, err = cmd.StdinPipe(); err != nil {
		return err
	}
	if c.process, err = workspace.Start(cmd, &c.log); err != nil {
		return err
	}
	c.follower = c.clock.Add("kuttl", c.process.PID())
	c.follower.Greet()
	return nil
}

func (c *child) answer(line string) {
	_, _ = io.WriteString(c.input, line+"\n") // The child may have been killed.
}

// skip moves the child's clock. If that cannot be done, it only sleeps as it would have.
func (c *child) skip(d time.Duration) { _ = c.clock.Jump(d) }

func (c *child) kill() { c.process.Kill() }

// wait returns when the child has ended.
func (c *child) wait() *os.ProcessState {
	defer c.follower.Leave()
	return c.process.State()
}

// idleChildren are those of one host that wait for a case.
type idleChildren struct {
	mu       sync.Mutex
	children []*child
	closed   bool
}

// idleByHost has the *idleChildren of each host that is in use.
var idleByHost sync.Map

func idleChildrenOf(h *sandbox.Host) *idleChildren {
	found, isKnown := idleByHost.LoadOrStore(h, &idleChildren{})
	idle := found.(*idleChildren)
	if !isKnown {
		context.AfterFunc(h.Context(), func() {
			idleByHost.Delete(h)
			idle.close()
		})
	}
	return idle
}

// take returns a new child, unless the case may have one that has served others.
func (idle *idleChildren) take(mayReuse bool) *child {
	idle.mu.Lock()
	defer idle.mu.Unlock()
	last := len(idle.children) - 1
	if !mayReuse || last < 0 {
		return newChild()
	}
	c := idle.children[last]
	idle.children = idle.children[:last]
	return c
}

func (idle *idleChildren) put(c *child) {
	idle.mu.Lock()
	idle.children = append(idle.children, c)
	isClosed := idle.closed
	idle.mu.Unlock()
	if isClosed {
		idle.close()
	}
}

func (idle *idleChildren) close() {
	idle.mu.Lock()
	defer idle.mu.Unlock()
	for _, c := range idle.children {
		c.kill()
		c.wait()
	}
	idle.children, idle.closed = nil, true
}
