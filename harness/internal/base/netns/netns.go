// Package netns runs a command in a private network namespace, so that several
// copies of a program that binds fixed ports can run side by side.
//
// The namespace has its own loopback interface, and at most a link to this process. A helper in it, which is the running
// executable started again, makes the sockets for chosen TCP ports and hands them to the host.
// The two meet at Unix sockets, which belong to the file system and so are seen from both sides.
package netns

import (
	"fmt"
	"io"
	"net"
	"net/netip"
	"os/exec"
)

// Config says which ports cross the namespace's border.
type Config struct {
	// Dir is a private scratch directory. Its path may be of any length.
	Dir string
	// Out lists ports on the host's 127.0.0.1 that are reachable inside at the
	// same address.
	Out []int
	// Serve has further inner addresses, for servers in this process. Each is
	// given the listener, which spares a forwarding hop, and returns when that is closed.
	Serve map[netip.AddrPort]func(net.Listener)
	// In maps a port on the host's 127.0.0.1 to one on the inner 127.0.0.1.
	In map[int]int
	// Link may be nil.
	Link *Link
}

// Link gives a namespace the interface eth0, which has the default route and ends in this process.
type Link struct {
	Addresses []netip.Addr
	// Attach is given the far end, where each read and write is one IP packet. That is closed after detach.
	Attach func(packets io.ReadWriter) (detach func())
}

// Loopback is a port on 127.0.0.1.
func Loopback(port int) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), uint16(port))
}

// Wrap rewrites cmd, which must be fully set up but not yet started, to run in
// a private network namespace, and starts the host's side of the forwarding.
// Closing the result ends the forwarding and frees the host's ports.
//
// The process that cmd starts is the helper. It ends when the command does,
// with the same exit status or signal. It passes no signals on, so signal the
// process group; if the helper is killed, the command is killed with it.
//
// A forwarded port accepts connections even when nothing listens on the far
// side. Such a connection is closed at once.
func Wrap(cmd *exec.Cmd, c Config) (io.Closer, error) {
	if cmd.Err != nil {
		return nil, cmd.Err
	}
	closer, err := wrap(cmd, c)
	if err != nil {
		return nil, fmt.Errorf("private network: %w", err)
	}
	return closer, nil
}
