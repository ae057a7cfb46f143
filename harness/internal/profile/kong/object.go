package kong

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/objects"
	"github.com/reconform/reconform/reports"
)

const (
	resource = "kongs"
	// noticeLimit is how long the gate waits for a subject to come to a Kong that has changed.
	noticeLimit = 600 * time.Millisecond
	// maxPushes bounds the pushes that are remembered for planning replays.
	maxPushes = 1000
)

// object carries out a Kong object.
type object struct {
	dependency *Dependency
	set        *objects.Set
	name       string
	server     *server
	history    history

	mu sync.Mutex
	// noticed is called at the next request.
	noticed func()
	// pushes has each one that was no repeat.
	pushes []push
}

func (d *Dependency) newObject(set *objects.Set, name string) (_ objects.Handler[v1alpha1.KongSpec, v1alpha1.KongStatus], err error) {
	k, backend := &object{dependency: d, set: set, name: name}, d.Backend
	if backend == nil {
		backend = Mock
	}
	if k.server, err = newServer(backend, k.serve); err != nil {
		return nil, err
	}
	set.Redactor.Add(k.server.Secret)
	return k, nil
}

func (k *object) Apply(ctx context.Context, spec v1alpha1.KongSpec) error {
	s := k.set
	if err := k.server.Apply(ctx, spec); err != nil {
		if _, ours := errors.AsType[*StartError](err); ours || errors.Is(err, ErrFixedVersion) {
			s.Fail(err)
		}
		return err
	}
	if k.dependency.version.Load() == nil && spec.Version == "" {
		k.dependency.version.Store(new(k.server.Version(ctx)))
	}
	if k.server.current().pushes == 0 && len(s.Processes()) == 0 {
		return nil
	}
	s.Gate.NoteInput()
	if spec.Fault == nil {
		k.mu.Lock()
		k.noticed = s.Gate.Expect(noticeLimit)
		k.mu.Unlock()
	}
	return nil
}

func (k *object) serve(x *exchange) {
	s := k.set
	k.mu.Lock()
	if k.noticed != nil {
		k.noticed()
		k.noticed = nil
	}
	k.mu.Unlock()
	if !x.Idle {
		for _, listener := range s.Audience() {
			listener.Gate.NoteActivity()
		}
	}
	if x.Push {
		for _, p := range s.Processes() {
			p.NotePush()
		}
	}
	if x.Push && !x.Idle {
		s.Redactor.Add(secretsOf(x.Body)...) // A push that a fault stops may be logged all the same.
	}
	switch replayed := sandbox.Parts[*pushFault](s.Sandbox); {
	case x.Fault != nil:
		if !x.Idle {
			s.Trace.Note(reports.MomentFault, "harness", "Kong: %s", x.Fault.Action)
		}
		if x.Fault.Action == v1alpha1.Drop {
			k.deliver(x)
		}
	case replayed != nil && x.Push:
		if replayed[0].strike(k, x) {
			return
		}
	default:
		k.deliver(x)
	}
	x.Finish()
}

// deliver sends a request to Kong, and records it. The sender gets no answer yet.
func (k *object) deliver(x *exchange) {
	if !x.Idle {
		defer k.set.Gate.Expect(limits.Time.Request)() // Storing the status is part of the request.
	}
	if x.Push {
		k.publish()
		defer k.publish()
	}
	fresh := x.Push && !x.Idle
	if fresh {
		k.history.beforePush(k.set.Trace.Step(), k.server.current())
	}
	code := deliver(x, k.set.Audience()...)
	k.mu.Lock()
	defer k.mu.Unlock()
	if fresh && len(k.pushes) < maxPushes {
		k.pushes = append(k.pushes, push{k.set.Trace.Step(), code})
	}
}

// publish stores the status now if an Invariant has to see each state of Kong.
// It is called before a push too, as a restart may have come since the last one.
func (k *object) publish() {
	if s := k.set; s.Watched(resource) {
		if err := s.StoreStatus(s.Context(), resource, k.name); err != nil {
			s.Fail(err)
		}
	}
}

func (k *object) Status(context.Context) (v1alpha1.KongStatus, error) {
	return k.server.current().status(), nil
}

func (k *object) Remove() { _ = k.server.Close() } // Nothing more can be done about a listener.

// AddTo adds Kong's entities to a snapshot.
func (k *object) AddTo(state *snapshot.State) (*snapshot.State, error) {
	return k.history.addTo(state, k.name, k.server.current())
}

// Holdings makes the object a snapshot.Holder.
func (k *object) Holdings() (snapshot.Holdings, error) {
	now := k.server.current()
	entities, err := entitiesOf(now.status(), func(section string) string { return kindName + " " + strings.TrimSuffix(section, "s") })
	return snapshot.Holdings{Entities: entities, Rejections: int(now.rejections), IsBehind: now.isBehind}, err
}
