package kong

import (
	"context"
	"net/http"

	"github.com/reconform/reconform/harness/internal/sandbox"
	kongmock "github.com/reconform/reconform/kong-mock"
)

// ErrFixedVersion is returned when a container is asked for a version of Kong.
var ErrFixedVersion error = &sandbox.SkipError{Reason: "it sets a Kong version, and a container has only its image's"}

// A Backend starts an empty Kong, and returns its Admin API and a way to stop it.
type Backend func(ctx context.Context, version, routerFlavor string) (http.Handler, func(), error)

// Mock is the Backend that needs nothing.
func Mock(_ context.Context, version, routerFlavor string) (http.Handler, func(), error) {
	server, err := kongmock.New(kongmock.Options{Version: version, RouterFlavor: routerFlavor})
	return server, func() {}, err
}

// StartError is a container that did not start, which is no fault of a scenario.
type StartError struct{ Err error }

func (e *StartError) Error() string { return "starting Kong: " + e.Err.Error() }
