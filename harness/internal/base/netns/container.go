package netns

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"os/exec"
)

// Container describes the surroundings of a command that has them to itself.
type Container struct {
	Hostname string
	Files
	// Reached, if set, is told of each attempt to get beyond a container with no Link, which fails as there is no way out.
	// The target reads as "the host demo.shop.svc" or "the address 198.18.0.4:6379".
	Reached func(target string)
	// ServeAPI, if set, gives such a container the names of the Service kubernetes, and serves its port 443 as Config.Serve would.
	ServeAPI func(net.Listener)
}

// Files describes a private file system. Of the host it shows the programs and libraries of the system,
// read-only, and its mounts. Everything else starts empty and is lost when the container ends.
//
// This keeps a program from using the user's files by accident. It is no
// defence against one that tries to break out.
type Files struct {
	Mounts []Mount
	// Hosts are further lines of /etc/hosts, and Resolver is /etc/resolv.conf.
	Hosts, Resolver string
	// ReadOnly leaves nothing to write to but /dev and the writable mounts.
	ReadOnly bool
}

// Mount shows a file or directory of the host at another path.
type Mount struct {
	Source, Target string
	Writable       bool
}

// Contained is the host's end of a contained command's network.
type Contained interface {
	// Dial connects to an inner address. It fails if nothing listens there.
	Dial(ctx context.Context, to netip.AddrPort) (net.Conn, error)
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
