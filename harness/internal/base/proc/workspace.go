package proc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
)

// marker is set in each child's environment, so that the watchdog also finds
// descendants that left their process group.
const marker = "RECONFORM_WORKSPACE"

// watchdog waits for its input to close, which happens however the harness
// ends, SIGKILL included. Then it kills what was registered and removes the
// directory. A parent-death signal would not do: it exists only on Linux, and
// does not reach grandchildren.
const watchdog = `trap '' INT TERM HUP
read -r _
for f in "$1"/pids/*; do [ -e "$f" ] && kill -KILL "-${f##*/}"; done
for f in $(grep -lszxF "` + marker + `=$1" /proc/[0-9]*/environ); do f=${f#/proc/}; kill -KILL "${f%/*}"; done
rm -rf "$1" || { chmod -R u+w "$1"; rm -rf "$1"; }`

// Workspace is a private scratch directory, and the processes started for it.
type Workspace struct {
	dir   string
	close func() error
}

// NewWorkspace makes a Workspace in the directory for temporary files.
func NewWorkspace() (*Workspace, error) {
	dir, err := os.MkdirTemp("", "reconform-")
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	cmd := exec.Command("/bin/sh", "-c", watchdog, "reconform-watchdog", dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	var input io.WriteCloser
	if input, err = cmd.StdinPipe(); err == nil {
		err = errors.Join(os.Mkdir(filepath.Join(dir, "pids"), 0o700), cmd.Start())
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("preparing a scratch directory: %w", err), os.RemoveAll(dir))
	}
	return &Workspace{dir: dir, close: sync.OnceValue(func() error {
		if err := errors.Join(input.Close(), cmd.Wait()); err != nil {
			return fmt.Errorf("removing %s: %w", dir, err)
		}
		return nil
	})}, nil
}

// NewDir makes a fresh directory whose name begins with prefix.
func (w *Workspace) NewDir(prefix string) (string, error) {
	return os.MkdirTemp(w.dir, prefix+"-")
}

// Close kills every process that is left, and removes the directory.
func (w *Workspace) Close() error {
	return w.close()
}

// Marker is an environment entry. On Linux, a process that has it does not outlive the workspace.
func (w *Workspace) Marker() string { return marker + "=" + w.dir }
