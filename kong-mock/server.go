package kongmock

import (
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/reconform/reconform/kong-mock/internal/admin"
	"github.com/reconform/reconform/kong-mock/internal/release"
)

// Options selects the Kong to simulate.
type Options struct {
	// Version is "3.1" to "3.9", or a full version such as "3.4.2". The default is 3.9.3.
	Version string
	// RouterFlavor is "traditional", "traditional_compatible" (the default) or "expressions".
	RouterFlavor string
}

// Server is one Kong node. It is safe for concurrent use.
type Server struct {
	release release.Release
	node    atomic.Pointer[admin.Node]
	// admin serves the node, behind whatever Wrap has put in front of it.
	admin http.Handler

	mu        sync.Mutex
	fault     *activeFault
	listeners map[*Listener]bool
}

// New returns a Kong with no configuration. It is cheap: schemas are parsed when first
// needed, once per process.
func New(options Options) (*Server, error) {
	r, err := release.Parse(options.Version, options.RouterFlavor)
	if err != nil {
		return nil, err
	}
	s := &Server{release: r, listeners: map[*Listener]bool{}}
	s.admin = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.node.Load().ServeAdmin(w, r) })
	s.Reset()
	return s, nil
}

// Reset restarts Kong empty. A fault stays in force.
func (s *Server) Reset() { s.node.Store(admin.NewNode(s.release)) }

// ServeHTTP serves the Admin API.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path, controlPrefix) {
		s.control(w, r, true)
	} else if fault := s.faultFor(r); fault == nil || fault.apply(w, r) {
		s.admin.ServeHTTP(w, r)
	}
}

// Wrap puts a handler in front of the Admin API, behind the faults. Call it before the Server serves.
func (s *Server) Wrap(middleware func(admin http.Handler) http.Handler) {
	s.admin = middleware(s.admin)
}

// StatusHandler returns the handler of the status listener, which alone has /status/ready.
func (s *Server) StatusHandler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, controlPrefix) {
			s.control(w, r, false)
		} else {
			s.node.Load().ServeStatus(w, r)
		}
	})
}
