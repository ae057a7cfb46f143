package proc

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"
)

// drainTime bounds the wait for output that an escaped descendant holds open.
const drainTime = time.Second

// Process is a running child, and the leader of its own process group.
type Process struct {
	pid   int
	done  chan struct{}
	state *os.ProcessState
	// graceEnds is set by Stop.
	graceEnds atomic.Pointer[time.Time]
}

// child is a command that has been started.
type child struct {
	pid int
	// wait returns when it has ended. release ends what it has left behind, and fills in the Cmd's ProcessState.
	wait, release func()
}

func startDirectly(cmd *exec.Cmd) (child, error) {
	if err := cmd.Start(); err != nil {
		return child{}, err
	}
	// The state says more than Wait's error.
	return child{pid: cmd.Process.Pid, wait: func() { _ = cmd.Wait() }, release: func() {}}, nil
}

// Start runs cmd with both its outputs sent to log. When it ends, so does its process group.
func (w *Workspace) Start(cmd *exec.Cmd, log *Log) (*Process, error) {
	return w.start(cmd, log, startDirectly)
}

// StartTree is Start for a user's program. On Linux all of its descendants end with it, as those of a container do.
func (w *Workspace) StartTree(cmd *exec.Cmd, log *Log) (*Process, error) {
	return w.start(cmd, log, startSupervised)
}

func (w *Workspace) start(cmd *exec.Cmd, log *Log, begin func(*exec.Cmd) (child, error)) (*Process, error) {
	output, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer input.Close()
	cmd.Stdout, cmd.Stderr = input, input
	cmd.Env = append(cmd.Environ(), w.Marker())
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setpgid = true
	c, err := begin(cmd)
	if err != nil {
		return nil, errors.Join(err, output.Close())
	}

	p := &Process{pid: c.pid, done: make(chan struct{})}
	pidFile := filepath.Join(w.dir, "pids", strconv.Itoa(p.pid))
	registered := os.WriteFile(pidFile, nil, 0o600)
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		defer output.Close()
		_, _ = io.Copy(log, output) // Ends at EOF or at the deadline below.
		log.Flush()
	}()
	go func() {
		defer close(p.done)
		c.wait()
		// A shell or make ends at once on SIGTERM, while the program under it is still writing its coverage.
		if end := p.graceEnds.Load(); end != nil {
			select {
			case <-drained:
			case <-time.After(time.Until(*end)):
			}
		}
		p.signal(syscall.SIGKILL)
		c.release()
		p.state = cmd.ProcessState
		_ = os.Remove(pidFile)
		_ = output.SetReadDeadline(time.Now().Add(drainTime))
		<-drained
	}()
	if registered != nil {
		p.Kill()
		return nil, registered
	}
	return p, nil
}

// PID is its process ID.
func (p *Process) PID() int { return p.pid }

// Done is closed when the process has ended and its output has been read.
func (p *Process) Done() <-chan struct{} { return p.done }

// State waits for the process to end, and says how it did.
func (p *Process) State() *os.ProcessState {
	<-p.done
	return p.state
}

// Stop sends SIGTERM to the group, then SIGKILL after the grace period, and waits.
func (p *Process) Stop(grace time.Duration) {
	p.graceEnds.Store(new(time.Now().Add(grace)))
	p.signal(syscall.SIGTERM)
	select {
	case <-p.done:
	case <-time.After(grace):
		p.Kill()
	}
}

// Kill sends SIGKILL to the group, and waits.
func (p *Process) Kill() {
	p.signal(syscall.SIGKILL)
	<-p.done
}

func (p *Process) signal(s syscall.Signal) {
	select {
	case <-p.done: // The ID may be someone else's by now.
	default:
		_ = syscall.Kill(-p.pid, s) // Fails only if the group is gone.
	}
}
