package netns

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"os"
	"syscall"

	"github.com/reconform/reconform/harness/internal/base/proc"
)

// A Pod is a network, a host name and a table of processes that several containers share.
// Its helper is the first process of that table, so the kernel ends all the others with it.
type Pod interface {
	Contained
	// ListenPacket binds a UDP socket inside.
	ListenPacket(ctx context.Context, at netip.AddrPort) (net.PacketConn, error)
	// Start runs a process in a container.
	Start(Command) (Process, error)
	// Busy reports whether one of its processes is running on a core, or waiting for one.
	Busy() bool
}

// Command describes a process in a Pod.
type Command struct {
	// Container is a name. If Files is set, this is the container's main process, and its end is that of the container.
	// Otherwise the process joins the container that runs under the name.
	Container string
	Files     *Files
	// Program is a path in the container, or a name on the PATH of Env. Args begin with the name that it is given.
	Program   string
	Args, Env []string
	Dir       string
	// Stdio are its input and its two outputs. With Terminal, the first is its controlling terminal.
	Stdio    [3]*os.File `json:"-"`
	Terminal bool
}

// Process is a running Command.
type Process interface {
	// Signal sends a signal to its process group.
	Signal(syscall.Signal)
	// Wait must be called once. It returns the exit code, which for an end by a signal is 128 plus the signal's number.
	Wait() int
}

// StartPod starts a Pod that has no container yet. Closing it kills whatever it runs.
func StartPod(w *proc.Workspace, hostname string, network Config) (Pod, error) {
	pod, err := startPod(w, hostname, network)
	if err != nil {
		return nil, fmt.Errorf("isolating a Pod: %w", err)
	}
	return pod, nil
}
