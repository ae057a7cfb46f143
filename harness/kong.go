package harness

import (
	"github.com/reconform/reconform/harness/internal/profile/kong"
	kongmock "github.com/reconform/reconform/kong-mock"
)

// Kong is the Kong mock, served on loopback.
type Kong struct {
	// Server has the fault control, and Reset.
	*kongmock.Server
	// URL is the root of the Admin API.
	URL string
}

// Kong returns the environment's Kong, which starts at the first call. Requests to it count as
// the controller's activity, so the test's reads wait for a push that is under way.
func (e *Env) Kong() (*Kong, error) { return e.kong() }

func (e *Env) startKong() (*Kong, error) {
	if err := e.env.Err(); err != nil {
		return nil, err
	}
	server, listener, err := kong.Serve(e.env.Host)
	if err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.cleanups = append(e.cleanups, func() { _ = listener.Close() }) // Nothing is lost with it.
	return &Kong{Server: server, URL: "http://" + listener.Addr()}, nil
}
