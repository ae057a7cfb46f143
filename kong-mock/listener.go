package kongmock

import (
	"net"
	"net/http"

	"github.com/reconform/reconform/internal/socket"
	"github.com/reconform/reconform/kong-mock/internal/admin"
)

// Listener is a port that serves the Admin API. Unlike one of httptest, it is really closed
// during a [Refuse] fault, so that clients get "connection refused".
type Listener struct {
	owner   *Server
	server  *http.Server
	address string
	// port is nil while it is closed. The owner's lock guards it.
	port net.Listener
}

func newListener(s *Server, address string) *Listener {
	return &Listener{owner: s, server: admin.NewHTTPServer(s), address: address}
}

// Listen serves the Admin API on a TCP address, such as "127.0.0.1:0", until Close.
func (s *Server) Listen(address string) (*Listener, error) {
	l := newListener(s, address)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := l.setOpen(true); err != nil {
		return nil, err
	}
	l.address = l.port.Addr().String()
	s.listeners[l] = true
	return l, l.setOpen(!s.refusing())
}

// Addr returns the host and port.
func (l *Listener) Addr() string { return l.address }

// Close closes the port and its connections.
func (l *Listener) Close() error {
	l.owner.mu.Lock()
	defer l.owner.mu.Unlock()
	delete(l.owner.listeners, l)
	// The server's only errors would be those of closing its sockets a second time.
	defer func() { _ = l.server.Close() }()
	return l.setOpen(false)
}

func (l *Listener) setOpen(open bool) error {
	if open == (l.port != nil) {
		return nil
	}
	if port := l.port; !open {
		l.port = nil
		return port.Close()
	}
	port, err := socket.Listen("tcp", l.address)
	if err != nil {
		return err
	}
	l.port = port
	go func() { _ = l.server.Serve(port) }() // It ends with an error when the socket is closed.
	return nil
}
