package kong

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/proc"
	kongmock "github.com/reconform/reconform/kong-mock"
)

var silent = log.New(io.Discard, "", 0)

// server stands in front of one Kong. It records pushes and injects faults, the same way for the mock and for a container.
type server struct {
	backend Backend
	serve   func(*exchange)
	port    *proc.Port
	// Secret is the first segment of every path. A controller that takes only a URL can carry that.
	Secret string

	// changing orders pushes and restarts, so that the record is what Kong holds.
	changing sync.Mutex

	mu        sync.Mutex
	spec      v1alpha1.KongSpec
	kong      http.Handler
	stopKong  func()
	http      *http.Server
	listener  net.Listener
	hits      int32
	lifted    chan struct{}
	record    record
	requested map[request]bool
}

// newServer makes a server that is started by its first Apply. Each request is given to serve.
func newServer(backend Backend, serve func(*exchange)) (*server, error) {
	port, err := proc.ReservePort()
	if err != nil {
		return nil, err
	}
	return &server{backend: backend, serve: serve, port: port, Secret: rand.Text(), lifted: make(chan struct{})}, nil
}

// Port is where the tap listens on 127.0.0.1.
func (t *server) Port() int { return t.port.Number }

// URL is the root of the Admin API.
func (t *server) URL() string { return "http://" + t.port.Address() + "/" + t.Secret }

// Apply brings Kong and its fault to spec.
func (t *server) Apply(ctx context.Context, spec v1alpha1.KongSpec) error {
	t.changing.Lock()
	defer t.changing.Unlock()
	if old := t.spec; t.kong == nil || spec.Version != old.Version || spec.RouterFlavor != old.RouterFlavor || spec.Restarts != old.Restarts {
		if err := t.restart(ctx, spec); err != nil {
			return err
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.spec, t.hits, t.requested = spec, 0, map[request]bool{}
	close(t.lifted)
	t.lifted = make(chan struct{})
	return t.listen(spec.Fault == nil || spec.Fault.Action != v1alpha1.Refuse)
}

// Restart replaces Kong with an empty one.
func (t *server) Restart(ctx context.Context) error {
	t.changing.Lock()
	defer t.changing.Unlock()
	return t.restart(ctx, t.spec)
}

func (t *server) restart(ctx context.Context, spec v1alpha1.KongSpec) error {
	kong, stop, err := t.backend(ctx, spec.Version, spec.RouterFlavor)
	if err != nil {
		return err
	}
	t.mu.Lock()
	t.kong, t.stopKong, stop = kong, stop, t.stopKong
	t.record.accepted, t.requested = nil, map[request]bool{}
	t.mu.Unlock()
	if stop != nil {
		stop()
	}
	return nil
}

func (t *server) listen(open bool) error {
	if !open && t.http != nil {
		err := t.http.Close()
		t.http = nil
		// Serve may not have been given the listener yet.
		_ = t.listener.Close()
		return err
	}
	if open && t.http == nil {
		listener, err := t.port.Listen()
		if err != nil {
			return err
		}
		listening := &http.Server{ErrorLog: silent, ReadHeaderTimeout: time.Minute, Handler: http.StripPrefix("/"+t.Secret, http.HandlerFunc(t.handle))}
		t.http, t.listener = listening, listener
		go func() { _ = listening.Serve(listener) }() // Returns at Close.
	}
	return nil
}

// Version is what Kong says of itself. The mock is marked as such.
func (t *server) Version(ctx context.Context) string {
	version := gjson.GetBytes(t.ask(httptest.NewRequestWithContext(ctx, http.MethodGet, "/", nil)).Body.Bytes(), "version").String()
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, mocked := t.kong.(*kongmock.Server); mocked {
		version += " (mock)"
	}
	return version
}

func (t *server) ask(r *http.Request) *httptest.ResponseRecorder {
	t.mu.Lock()
	kong := t.kong
	t.mu.Unlock()
	answer := httptest.NewRecorder()
	kong.ServeHTTP(answer, r)
	return answer
}

// Close stops Kong and the tap.
func (t *server) Close() error {
	t.changing.Lock()
	defer t.changing.Unlock()
	t.mu.Lock()
	err := t.listen(false)
	stop := t.stopKong
	t.stopKong = nil
	t.mu.Unlock()
	if stop != nil {
		stop()
	}
	t.port.Release()
	if errors.Is(err, net.ErrClosed) {
		return nil
	}
	return err
}
