// Package objects carries out the harness objects, through which a scenario drives the harness.
//
// No controller watches them. Every request for one comes through the tap, so a write is carried
// out before it is answered, and the status is stored just before it is read.
package objects

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

// A Dependency is something outside the cluster that a subject talks to. It brings a kind of harness object of its own.
type Dependency interface {
	Kind() Kind
	// Endpoint finds or makes the object that serves a Controller, and returns its URL and its port on 127.0.0.1.
	Endpoint(ctx context.Context, set *Set, controller string) (url string, port int, err error)
	// PublicKeys are the keys of a Secret that only tell the dependency what the Secret is for.
	PublicKeys() []string
	// Describe adds its version to a report, if it has been used.
	Describe(*reports.Versions)
}

// Config is what all sandboxes of a host share.
type Config struct {
	// SubjectFor picks the subject of a Controller whose sandbox has none.
	SubjectFor   func(profile string) (*subject.Subject, error)
	Dependencies []Dependency
	// Kinds are further kinds of harness object.
	Kinds []Kind
}

// Equip attaches a Set to a sandbox.
func (c Config) Equip(s *sandbox.Sandbox) {
	s.Attach(&Set{Sandbox: s, config: c, objects: map[key]*object{}})
}

// Of returns the Set of a sandbox.
func Of(s *sandbox.Sandbox) *Set { return sandbox.Parts[*Set](s)[0] }

// dependency finds one by the name of its kind.
func (c Config) dependency(kind string) (Dependency, bool) {
	i := slices.IndexFunc(c.Dependencies, func(d Dependency) bool { return d.Kind().Name == kind })
	if i < 0 {
		return nil, false
	}
	return c.Dependencies[i], true
}

func (c Config) kinds() []Kind {
	kinds := []Kind{
		NewKind("Controller", newController), NewKind("Fault", newFault), NewKind("Invariant", newInvariant),
		NewKind("Write", newWrite), NewKind("Source", newSource), NewKind("Clock", newClock),
	}
	for _, d := range c.Dependencies {
		kinds = append(kinds, d.Kind())
	}
	return append(kinds, c.Kinds...)
}

type key struct{ resource, name string }

// Set is the harness objects of one sandbox.
type Set struct {
	*sandbox.Sandbox
	config Config

	mu      sync.Mutex
	objects map[key]*object
	closed  bool
}

// Handlers returns the handlers of a Set that are of a type, by name.
func Handlers[H any](s *Set) []H {
	s.mu.Lock()
	defer s.mu.Unlock()
	var keys []key
	for k, o := range s.objects {
		if _, ok := o.handler.(H); ok {
			keys = append(keys, k)
		}
	}
	slices.SortFunc(keys, func(a, b key) int { return cmp.Compare(a.name, b.name) })
	found := make([]H, len(keys))
	for i, k := range keys {
		found[i] = s.objects[k].handler.(H)
	}
	return found
}

// Intercept serves a scenario's requests for harness objects, and shows a subject's requests to the Faults.
func (s *Set) Intercept(x *tap.Exchange) bool {
	if x.Sender.Role == tap.Subject {
		return tap.Chain(Handlers[tap.Interceptor](s)).Intercept(x)
	}
	s.AwaitClocks(x.Context())
	if x.APIGroup != v1alpha1.Group || !x.IsResourceRequest || x.Cluster != "" {
		return false
	}
	switch {
	case !x.IsWrite():
		err := s.StoreStatus(x.Context(), x.Resource, x.Name)
		if err != nil {
			x.Refuse(http.StatusInternalServerError, s.Redactor.String(err.Error()))
		}
		return err != nil
	case x.Namespace != s.Namespace:
		x.Refuse(http.StatusUnprocessableEntity, "a harness object belongs in the scenario's own namespace")
	case x.Subresource != "":
		x.Refuse(http.StatusUnprocessableEntity, "only the harness writes the status of a harness object")
	default:
		if err := s.carryOut(x, x.Fetch()); err != nil {
			x.Refuse(http.StatusUnprocessableEntity, s.Redactor.String(fmt.Sprintf("%s %s: %v", x.Resource, x.Name, err)))
		} else {
			x.Reply(x.Fetch())
		}
	}
	return true
}

func (s *Set) carryOut(x *tap.Exchange, answer *tap.Answer) error {
	if !answer.Changed {
		return nil
	}
	if answer.Gone {
		s.forget(x.Resource, x.Name)
		return nil
	}
	k := key{x.Resource, answer.Meta.Name}
	o, err := s.ensure(k)
	if err == nil {
		err = o.update(s.Context(), answer.Meta.Generation, answer.Body)
	}
	if err != nil && answer.Code == http.StatusCreated {
		// The creation is refused, so it must not stay.
		s.forget(k.resource, k.name)
		_ = s.client(k).Delete(s.Context(), k.name, metav1.DeleteOptions{})
	}
	return err
}

func (s *Set) client(k key) dynamic.ResourceInterface {
	return s.Host.Direct(tap.Ref{Resource: schema.GroupVersionResource{Group: v1alpha1.Group, Version: v1alpha1.Version, Resource: k.resource}, Namespace: s.Namespace})
}

func (s *Set) ensure(k key) (*object, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, sandbox.ErrClosed
	}
	if s.objects[k] != nil {
		return s.objects[k], nil
	}
	for _, kind := range s.config.kinds() {
		if kind.Resource() == k.resource {
			o, err := kind.new(s, k.name)
			if err == nil {
				s.objects[k] = o
			}
			return o, err
		}
	}
	return nil, fmt.Errorf("%s is no harness object", k.resource)
}

// matching returns the objects of a resource. An empty name or resource matches all.
func (s *Set) matching(resource, name string) map[key]*object {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := map[key]*object{}
	for k, o := range s.objects {
		if (resource == "" || k.resource == resource) && (name == "" || k.name == name) {
			found[k] = o
		}
	}
	return found
}

func (s *Set) forget(resource, name string) {
	for k, o := range s.matching(resource, name) {
		o.remove()
		s.mu.Lock()
		delete(s.objects, k)
		s.mu.Unlock()
	}
}

// StoreStatus brings the stored status of the objects of a resource up to date. The empty name matches all.
func (s *Set) StoreStatus(ctx context.Context, resource, name string) error {
	for k, o := range s.matching(resource, name) {
		if err := o.storeStatus(ctx, s.client(k), k.name); err != nil {
			return fmt.Errorf("the status of %s %s: %w", k.resource, k.name, err)
		}
	}
	return nil
}

// AddTo adds what the dependencies hold to a snapshot.
func (s *Set) AddTo(state *snapshot.State) (_ *snapshot.State, err error) {
	for _, source := range Handlers[snapshot.Source](s) {
		if state, err = source.AddTo(state); err != nil {
			return nil, err
		}
	}
	return state, nil
}

// Close ends whatever runs. Subjects go first, so that they do not see their dependencies vanish.
func (s *Set) Close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	var wg sync.WaitGroup
	for _, o := range s.matching("controllers", "") {
		wg.Go(o.remove)
	}
	wg.Wait()
	for _, o := range s.matching("", "") {
		o.remove()
	}
}

// Apply creates or changes a harness object, as a scenario would.
func Apply[Spec any](ctx context.Context, s *sandbox.Sandbox, kind, name string, spec Spec) error {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&spec)
	if err != nil {
		return err
	}
	client, err := s.Client("")
	if err != nil {
		return err
	}
	return client.Apply(ctx, &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": v1alpha1.Group + "/" + v1alpha1.Version, "kind": kind, "metadata": map[string]any{"name": name}, "spec": fields,
	}}, s.Namespace)
}
