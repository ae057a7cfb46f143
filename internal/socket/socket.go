// Package socket opens ports that can be opened again as soon as they are closed.
package socket

import (
	"net"
	"sync"
)

// Listen is net.Listen, with a Close that frees a TCP port at once. A plain Close does not while
// another goroutine starts a process: between its fork and its exec, the child holds a copy of each socket.
func Listen(network, address string) (net.Listener, error) {
	l, err := net.Listen(network, address)
	if tcp, ok := l.(*net.TCPListener); ok {
		return listener{tcp, sync.OnceValue(func() error { return free(tcp) })}, nil
	}
	return l, err
}

type listener struct {
	*net.TCPListener
	// close runs once: it wakes Accept before it is through, and a server then calls Close too.
	close func() error
}

func (l listener) Close() error { return l.close() }

func free(l *net.TCPListener) error {
	if raw, err := l.SyscallConn(); err == nil {
		_ = raw.Control(stopListening) // It fails only if the socket is closed, which Close reports.
	}
	return l.Close()
}
