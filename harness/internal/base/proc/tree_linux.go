package proc

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// A supervisor is this executable, started again as the parent of a command. As a child subreaper it inherits every
// orphan among the command's descendants, so none gets away by changing its session or its environment.
//
// It talks to the harness over a socket. It reads a request, sends a reply, and closes its half when the command has
// ended. Once the other half is closed, by the harness or by its death, it kills what is left and ends as the command did.

// supervisorVariable marks the supervisor, and holds the number of the socket's descriptor.
const supervisorVariable = "RECONFORM_SUPERVISOR"

type request struct {
	Path      string
	Args, Env []string
}

type reply struct {
	PID   int
	Errno syscall.Errno
}

// The role is entered here rather than in package role, so that each restart of an operator is spared most other packages' init.
// Every library that this package imports delays that.
func init() {
	if socket, err := strconv.Atoi(os.Getenv(supervisorVariable)); err == nil {
		ExitAs(supervise(socket))
	}
}

func startSupervised(cmd *exec.Cmd) (child, error) {
	self, err := os.Executable()
	if err != nil {
		return child{}, err
	}
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return child{}, err
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "supervisor"), os.NewFile(uintptr(pair[1]), "harness")
	wanted := request{Path: cmd.Path, Args: cmd.Args, Env: cmd.Environ()}
	// Without the workspace's marker, the watchdog leaves the supervisor to finish its work.
	cmd.Path, cmd.Args = self, []string{"reconform-supervisor"}
	cmd.Env = []string{supervisorVariable + "=" + strconv.Itoa(3+len(cmd.ExtraFiles))}
	cmd.ExtraFiles = append(cmd.ExtraFiles, theirs)
	if err := errors.Join(cmd.Start(), theirs.Close()); err != nil {
		return child{}, errors.Join(err, ours.Close())
	}
	c := child{
		wait:    func() { _, _ = io.Copy(io.Discard, ours) },
		release: func() { _ = errors.Join(ours.Close(), cmd.Wait()) }, // The state says more than the error.
	}
	var got reply
	if err := errors.Join(gob.NewEncoder(ours).Encode(wanted), gob.NewDecoder(ours).Decode(&got)); err != nil {
		c.release()
		return child{}, fmt.Errorf("the supervisor of %s ended with %s: %w", wanted.Path, cmd.ProcessState, err)
	}
	if got.Errno != 0 {
		c.release()
		return child{}, &fs.PathError{Op: "fork/exec", Path: wanted.Path, Err: got.Errno}
	}
	c.pid = got.PID
	return c, nil
}

// supervise is the supervisor's life. It returns the command's status.
func supervise(socket int) (status syscall.WaitStatus) {
	// Caught rather than ignored, since an ignored signal is inherited.
	signal.Notify(make(chan os.Signal, 1), unix.SIGTERM, unix.SIGINT, unix.SIGHUP, unix.SIGQUIT)
	ended := make(chan os.Signal, 1)
	signal.Notify(ended, unix.SIGCHLD)
	unix.CloseOnExec(socket)
	harness := os.NewFile(uintptr(socket), "harness")
	var wanted request
	if gob.NewDecoder(harness).Decode(&wanted) != nil {
		return status // The harness is gone.
	}
	var started reply
	pid, err := wanted.start(socket)
	started.PID = pid
	errors.As(err, &started.Errno)
	_ = gob.NewEncoder(harness).Encode(started) // If the harness is gone, the read below says so.

	released := make(chan struct{})
	go func() {
		defer close(released)
		_, _ = io.Copy(io.Discard, harness)
	}()
	reap := func(which, options int) bool {
		var got syscall.WaitStatus
		reaped, _ := syscall.Wait4(which, &got, options, nil) // It fails only if there is no child.
		if reaped == pid {
			status = got
			_ = unix.Shutdown(socket, unix.SHUT_WR)
		}
		return reaped > 0
	}
	for {
		select {
		case <-ended:
			for reap(-1, syscall.WNOHANG) {
			}
		case <-released:
			// Each round's orphans are the children of the next.
			for killed := killChildren(); len(killed) > 0; killed = killChildren() {
				for _, victim := range killed {
					reap(victim, 0)
				}
			}
			return status
		}
	}
}

// start hands the command the descriptors below the socket's, and closes them so that its output ends when it does.
func (r request) start(socket int) (pid int, err error) {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return 0, err
	}
	attr := &syscall.ProcAttr{Env: r.Env, Sys: &syscall.SysProcAttr{Setpgid: true}}
	for fd := range socket {
		attr.Files = append(attr.Files, uintptr(fd))
		defer unix.Close(fd)
	}
	return syscall.ForkExec(r.Path, r.Args, attr)
}

// killChildren returns the children that it could signal. They have not been reaped, so their IDs cannot be anyone else's.
func killChildren() (killed []int) {
	for _, pid := range Children(os.Getpid()) {
		if unix.Kill(pid, unix.SIGKILL) == nil {
			killed = append(killed, pid)
		}
	}
	return killed
}

// Children lists those of all of a process's threads.
func Children(pid int) (children []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid)) // The pattern is well formed.
	for _, list := range lists {
		text, _ := os.ReadFile(list) // A thread may have ended.
		for field := range strings.FieldsSeq(string(text)) {
			if child, err := strconv.Atoi(field); err == nil {
				children = append(children, child)
			}
		}
	}
	return children
}
