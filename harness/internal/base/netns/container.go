package netns

import (
	"context"
	"fmt"
	"net"
	"os/exec"
)

// Container describes a command's private file system and host name. Of the
// host it sees the programs and libraries of the system, read-only, and its
// mounts. Everything else starts empty and is lost when the command ends.
//
// This keeps a program from using the user's files by accident. It is no
// defence against one that tries to break out.
type Container struct {
	Hostname string
	Mounts   []Mount
	// Reached, if set, is told of each attempt to get beyond the container, which fails as there is no way out.
	// The target reads as "the host demo.shop.svc" or "the address 198.18.0.4:6379".
	Reached func(target string) `json:"-"`
}

// Mount shows a file or directory of the host at another path.
type Mount struct {
	Source, Target string
	Writable       bool
}

// Contained is the host's end of a contained command's network.
type Contained interface {
	// Dial connects to a port on the inner 127.0.0.1. It fails if nothing listens there.
	Dial(ctx context.Context, port int) (net.Conn, error)
	Close() error
}

// Contain is [Wrap] with a private file system as well. cmd.Path and cmd.Dir are paths inside it.
func Contain(cmd *exec.Cmd, network Config, c Container) (Contained, error) {
	contained, err := contain(cmd, network, c)
	if err != nil {
		return nil, fmt.Errorf("isolating the process: %w", err)
	}
	return contained, nil
}

// CanContain says why [Contain] does not work on this machine, or returns nil.
func CanContain() error { return canContain() }
