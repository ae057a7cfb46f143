package proc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// launcherScript registers its process, then becomes the real program. envtest
// first runs each program with --help, to look for flags that we settle ourselves.
const launcherScript = `#!/bin/sh
[ "$1" = --help ] && exit 0
here=${0%%/*}
: > "$here/../pids/$$" && echo $$ > "$here/pid" || exit
%s
exec "$here/real/${0##*/}" "$@"
`

// Launcher brings a program that a library starts, in a process group of its
// own, under the workspace's watch.
type Launcher struct {
	// Path is to be run in place of the program.
	Path string
	// Output is to be the program's standard output and error.
	Output *os.File
	Log    Log

	done chan struct{}
}

// NewLauncher prepares one run of program. It gets the default values of those variables that the user has not set.
func (w *Workspace) NewLauncher(program string, defaults map[string]uint64) (*Launcher, error) {
	var exports strings.Builder
	for variable, value := range defaults {
		fmt.Fprintf(&exports, "export %[1]s=\"${%[1]s:-%[2]d}\"\n", variable, value)
	}
	name := filepath.Base(program)
	dir, err := w.NewDir(name)
	if err != nil {
		return nil, err
	}
	l := &Launcher{Path: filepath.Join(dir, name), done: make(chan struct{})}
	// A fork while the script is open for writing would make it "text file busy".
	syscall.ForkLock.RLock()
	err = os.WriteFile(l.Path, fmt.Appendf(nil, launcherScript, &exports), 0o700)
	syscall.ForkLock.RUnlock()
	if err = errors.Join(err, os.Mkdir(filepath.Join(dir, "real"), 0o700), os.Symlink(program, filepath.Join(dir, "real", name))); err != nil {
		return nil, err
	}
	output, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	l.Output = input
	go func() {
		defer close(l.done)
		defer output.Close()
		_, _ = io.Copy(&l.Log, output) // Ends when the program does.
		l.Log.Flush()
		if pid := l.PID(); pid > 0 {
			_ = os.Remove(filepath.Join(w.dir, "pids", strconv.Itoa(pid)))
		}
	}()
	return l, nil
}

// Launched is called once the library has started the program, or has failed to.
func (l *Launcher) Launched() { _ = l.Output.Close() }

// Done is closed when the program has ended, after Launched.
func (l *Launcher) Done() <-chan struct{} { return l.done }

// Kill sends SIGKILL to the program, if it runs.
func (l *Launcher) Kill() {
	select {
	case <-l.done:
	default:
		if pid := l.PID(); pid > 0 {
			_ = syscall.Kill(-pid, syscall.SIGKILL) // Fails only if it is gone.
		}
	}
}

// PID is zero until the program has been launched.
func (l *Launcher) PID() int {
	text, _ := os.ReadFile(filepath.Join(filepath.Dir(l.Path), "pid"))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return pid
}
