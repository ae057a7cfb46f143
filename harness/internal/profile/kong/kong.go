package kong

import (
	"context"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/objects"
	kongmock "github.com/reconform/reconform/kong-mock"
	"github.com/reconform/reconform/reports"
)

// kindName is that of the harness object.
const kindName = "Kong"

// Dependency is an objects.Dependency. Its zero value serves each Kong from the mock.
type Dependency struct {
	Backend Backend

	// version is what the first Kong of no particular version has said of itself.
	version atomic.Pointer[string]
}

// Kind is the Kong object.
func (d *Dependency) Kind() objects.Kind { return objects.NewKind(kindName, d.newObject) }

// Endpoint returns the Kong with the Controller's name, or else the first, or else a new one.
func (d *Dependency) Endpoint(ctx context.Context, set *objects.Set, controller string) (url string, port int, err error) {
	kongs := objects.Handlers[*object](set)
	if len(kongs) == 0 {
		if err := objects.Apply(ctx, set.Sandbox, kindName, "kong", v1alpha1.KongSpec{}); err != nil {
			return "", 0, err
		}
		if kongs = objects.Handlers[*object](set); len(kongs) == 0 {
			return "", 0, sandbox.ErrClosed
		}
	}
	server := kongs[max(0, slices.IndexFunc(kongs, func(k *object) bool { return k.name == controller }))].server
	return server.URL(), server.Port(), nil
}

// PublicKeys names the type of a credential, without which messages are unreadable.
func (*Dependency) PublicKeys() []string { return []string{"kongCredType"} }

// Describe adds Kong's version.
func (d *Dependency) Describe(v *reports.Versions) {
	if version := d.version.Load(); version != nil {
		v.Kong = *version
	}
}

// Serve starts a mock that belongs to no harness object, as the Go API has it. Its requests
// count as activity in all sandboxes of the host, and its pushes are in their timelines.
func Serve(host *sandbox.Host) (*kongmock.Server, *kongmock.Listener, error) {
	mock, err := kongmock.New(kongmock.Options{})
	if err != nil {
		return nil, nil, err
	}
	// The mock's own faults and its listener stay in front, so that they work as they do without the harness.
	mock.Wrap(func(admin http.Handler) http.Handler {
		front := &server{kong: admin, requested: map[request]bool{}, serve: func(x *exchange) {
			deliver(x, host.Sandboxes()...)
			x.Finish()
		}}
		return http.HandlerFunc(front.handle)
	})
	listener, err := mock.Listen("127.0.0.1:0")
	return mock, listener, err
}

// deliver sends a request to Kong, as activity of the sandboxes, and returns the status code.
func deliver(x *exchange, sandboxes ...*sandbox.Sandbox) int {
	if x.Idle {
		return x.CarryOut()
	}
	for _, s := range sandboxes {
		defer s.Gate.Expect(limits.Time.Request)()
	}
	code := x.CarryOut()
	for _, s := range sandboxes {
		if x.Push {
			s.Redactor.Add(secretsOf(x.Body)...)
			s.Trace.Note(reports.MomentPush, "", "POST /config: %d", code)
		}
	}
	return code
}
