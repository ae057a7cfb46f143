package kongmock

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/reconform/reconform/kong-mock/internal/admin"
)

// FaultKind is a way for the Admin API to fail.
type FaultKind string

// The kinds of fault. None applies the request, but for a Hang that ends first.
const (
	// Status answers with a 5xx and a JSON message.
	Status FaultKind = "status"
	// Garbage answers with a body that claims to be JSON and is not.
	Garbage FaultKind = "garbage"
	// Hang holds a request until its client gives up, or serves it when the fault ends.
	Hang FaultKind = "hang"
	// Refuse closes the ports opened by [Server.Listen], and resets any other connection.
	Refuse FaultKind = "refuse"
)

// Fault describes a failure of the Admin API. The status listener stays healthy.
type Fault struct {
	Kind FaultKind
	// Status is the code of the answer. The default is 500 for Status and 400 for Garbage.
	Status int
	// Method and Path, such as "POST" and "/config", limit the fault to some requests.
	Method, Path string
	// Times and For, if not zero, end the fault after that many requests or that long.
	Times int
	For   time.Duration
}

func (f Fault) check() error {
	switch {
	case f.Kind != Status && f.Kind != Garbage && f.Kind != Hang && f.Kind != Refuse:
		return fmt.Errorf("unknown kind of fault %q: use %s, %s, %s or %s", f.Kind, Status, Garbage, Hang, Refuse)
	case f.Times < 0 || f.For < 0:
		return errors.New("a fault's count and duration cannot be negative")
	case f.Status != 0 && (f.Kind == Hang || f.Kind == Refuse):
		return fmt.Errorf("a %s fault has no status", f.Kind)
	case f.Status != 0 && (f.Status < 200 || f.Status > 599):
		return fmt.Errorf("status %d is not between 200 and 599", f.Status)
	case f.Path != "" && f.Path[0] != '/':
		return fmt.Errorf("path %q does not start with /", f.Path)
	case f.Kind == Refuse && (f.Method != "" || f.Path != "" || f.Times != 0):
		return errors.New("a refuse fault closes the port, so it takes no method, path or count")
	}
	return nil
}

// activeFault is the Fault in force.
type activeFault struct {
	Fault
	hits  int
	ended chan struct{}
}

// SetFault puts a fault in force, in place of any other.
func (s *Server) SetFault(f Fault) error {
	if err := f.check(); err != nil {
		return err
	}
	active := &activeFault{Fault: f, ended: make(chan struct{})}
	s.mu.Lock()
	defer s.mu.Unlock()
	if f.For > 0 {
		time.AfterFunc(f.For, func() { s.expire(active) })
	}
	return s.replaceFault(active)
}

// ClearFault ends the fault in force, if any. It fails only if a closed port cannot be opened again.
func (s *Server) ClearFault() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.replaceFault(nil)
}

func (s *Server) expire(active *activeFault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fault != active {
		return
	}
	if err := s.replaceFault(nil); err != nil {
		slog.Error("kong-mock cannot end a fault", "error", err)
	}
}

func (s *Server) replaceFault(next *activeFault) error {
	if s.fault != nil {
		close(s.fault.ended)
	}
	s.fault = next
	var errs []error
	for l := range s.listeners {
		errs = append(errs, l.setOpen(!s.refusing()))
	}
	return errors.Join(errs...)
}

func (s *Server) refusing() bool { return s.fault != nil && s.fault.Kind == Refuse }

// faultFor returns the fault that hits the request, or nil.
func (s *Server) faultFor(r *http.Request) *activeFault {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.fault
	if f == nil || f.Method != "" && f.Method != r.Method || f.Path != "" && f.Path != r.URL.Path || f.Times > 0 && f.hits == f.Times {
		return nil
	}
	f.hits++
	return f
}

// apply fails the request, and reports whether it is to be served after all.
func (f *activeFault) apply(w http.ResponseWriter, r *http.Request) bool {
	if f.Kind == Refuse {
		reset(w)
		return false
	}
	// Only once the body is read does net/http notice that a client has gone.
	body, _ := io.ReadAll(io.LimitReader(r.Body, admin.MaxBodyBytes+1))
	switch f.Kind {
	case Status:
		writeMessage(w, cmp.Or(f.Status, http.StatusInternalServerError), "An unexpected error occurred")
	case Garbage:
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
		w.WriteHeader(cmp.Or(f.Status, http.StatusBadRequest))
		_, _ = io.WriteString(w, `{"flattened_errors":[{"entity_<html>`)
	default:
		r.Body = io.NopCloser(bytes.NewReader(body))
		select {
		case <-f.ended:
			return r.Context().Err() == nil
		case <-r.Context().Done():
		}
	}
	return false
}

// reset drops the connection without an answer.
func reset(w http.ResponseWriter) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		panic(http.ErrAbortHandler) // HTTP/2 has no connection to give, and resets the stream.
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0)
	}
	_ = conn.Close()
}
