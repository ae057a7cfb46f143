package recorded

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/engine/oracle"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/reports"
)

// Recorder is a driver.Recorder. It lets another driver act on the whole host, and records each write that changes something, with the state that follows.
type Recorder struct {
	Driver driver.Driver

	sandbox *sandbox.Sandbox
	direct  client
	names   names

	// mu is held through each write, so that the recording has one order.
	mu     sync.Mutex
	script Script
	// answered is when the latest recorded write was.
	answered time.Time
	ended    bool
	err      error
}

// Recording returns the writes. Drive must have returned.
func (r *Recorder) Recording() driver.Paced { return r.script }

// Drive gives the other driver's verdict. It is an error if there is no write, or one that cannot be recorded.
func (r *Recorder) Drive(ctx context.Context, s *sandbox.Sandbox, o driver.Observer) (_ *reports.Failure, err error) {
	if r.direct, err = newClient(s.Host.Main().Tap.Upstream); err != nil {
		return nil, err
	}
	r.sandbox, r.names.live = s, map[tap.Ref]madeUp{}
	defer s.Host.Main().Tap.Subscribe(r.names.follow)()
	s.Attach(r)
	failure, err := r.Driver.Drive(ctx, s, o)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended = true; failure == nil && err == nil {
		if err = cmp.Or(r.err, r.noteState(ctx)); err == nil && r.script.Requests == nil {
			err = errors.New("nothing to replay: the test has changed nothing in the cluster of its KUBECONFIG")
		}
	}
	return failure, err
}

// Close does nothing.
func (*Recorder) Close() {}

// Intercept holds each of the driver's writes until the subject is quiet, as it will be in a replay.
func (r *Recorder) Intercept(x *tap.Exchange) (answered bool) {
	isReview := x.APIGroup == "authentication.k8s.io" || x.APIGroup == "authorization.k8s.io" || x.Subresource == "token"
	if x.Sender.Role != tap.Driver || !x.IsWrite() || x.IsDryRun() || isReview || x.Ref().IsEvent() {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.ended && r.err == nil {
		if err := r.record(r.sandbox.Context(), x); err != nil {
			r.err = fmt.Errorf("recording the %s: %w", x, err)
		}
	}
	return false
}

func (r *Recorder) record(ctx context.Context, x *tap.Exchange) error {
	if err := r.noteState(ctx); err != nil {
		return err
	}
	w := write{verb: x.Verb, path: x.Path, query: x.Query(), contentType: x.Header("Content-Type"), userAgent: x.Header("User-Agent"), body: x.Body()}
	if x.Verb == "update" && slices.Contains([]string{"", "status", "scale"}, x.Subresource) {
		if before, err := r.direct.get(ctx, x.Path); err == nil { // Otherwise the update fails too, or creates the object.
			w.before = before
		}
	}
	references := r.names.references()
	// The answer to an eviction or a binding does not show what it has changed.
	a := x.Fetch()
	if !a.Changed && (!a.OK() || x.Verb != "create") {
		return nil
	}
	if x.Verb == "create" && x.Subresource == "" {
		w.name = a.Meta.Name
	}
	request, err := w.request()
	request.Path, request.Body = references.Replace(request.Path), references.Replace(request.Body)
	r.script.Requests, r.script.states = append(r.script.Requests, request), append(r.script.states, nil)
	r.answered = r.sandbox.Clock.Now()
	return err
}

// noteState notes the state to which the latest write has led, and how long the driver has waited for it.
func (r *Recorder) noteState(ctx context.Context) error {
	latest := len(r.script.Requests) - 1
	if latest < 0 {
		return nil
	}
	o, err := oracle.ObserveSettled(ctx, r.sandbox, 0)
	r.script.states[latest], r.script.Requests[latest].Wait.Duration = o.State, o.Time.Sub(r.answered).Round(10*time.Millisecond)
	return err
}
