// Package kongmock simulates the Admin API of Kong Gateway in DB-less mode.
package kongmock

import (
	"crypto/md5"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
)

// Options selects the Kong to simulate. The zero value is Kong 3.9.3 with its default router.
type Options struct {
	Version      string
	RouterFlavor string
}

// Server is one simulated Kong node. It does not validate pushes yet.
type Server struct {
	mu   sync.Mutex
	hash string
}

// New returns a Kong with no configuration.
func New(Options) (*Server, error) {
	s := &Server{}
	s.Reset()
	return s, nil
}

// Reset drops the configuration, as a restart does.
func (s *Server) Reset() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hash = strings.Repeat("0", 32)
}

// StatusHandler serves the status listener.
func (s *Server) StatusHandler() http.Handler { return s }

// ServeHTTP serves the Admin API.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	switch r.URL.Path {
	case "/":
		_, _ = io.WriteString(w, `{"version":"3.9.3","configuration":{"database":"off","router_flavor":"traditional_compatible"}}`)
	case "/status":
		_ = json.NewEncoder(w).Encode(map[string]string{"configuration_hash": s.hash})
	case "/config":
		body, _ := io.ReadAll(r.Body)
		s.hash = fmt.Sprintf("%x", md5.Sum(body))
		w.WriteHeader(http.StatusCreated)
		_, _ = io.WriteString(w, `{}`)
	default:
		w.WriteHeader(http.StatusNotFound)
		_, _ = io.WriteString(w, `{"message":"Not found"}`)
	}
}
