package session

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/harness/internal/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/tap"
)

// A handler carries out one harness object.
type handler[Spec, Status any] interface {
	// apply is called with the first spec and with each change.
	apply(context.Context, Spec) error
	status(context.Context) (Status, error)
	// remove ends whatever runs.
	remove()
}

type objectKey struct{ resource, name string }

// object is a handler with its types erased. Every request for a harness object
// comes through the tap, so it needs no watch: a write is carried out before it
// is answered, and the status is stored just before it is read.
type object struct {
	handler interface{ remove() }
	apply   func(ctx context.Context, spec []byte) error
	status  func(context.Context) ([]byte, error)

	mu         sync.Mutex
	generation int64
	stored     []byte
	removed    bool
}

func erase[Spec, Status any](h handler[Spec, Status]) *object {
	return &object{
		handler: h,
		apply: func(ctx context.Context, body []byte) error {
			var whole struct{ Spec Spec }
			if err := json.Unmarshal(body, &whole); err != nil {
				return err
			}
			return h.apply(ctx, whole.Spec)
		},
		status: func(ctx context.Context) ([]byte, error) {
			status, err := h.status(ctx)
			if err != nil {
				return nil, err
			}
			return json.Marshal(status)
		},
	}
}

func (o *object) remove() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.removed {
		o.removed = true
		o.handler.remove()
	}
}

func (s *Session) newObject(key objectKey) (*object, error) {
	switch key.resource {
	case "controllers":
		return erase(newController(s, key.name)), nil
	case "kongs":
		k, err := newKong(s, key.name)
		return erase(k), err
	case "faults":
		return erase(&fault{session: s, name: key.name}), nil
	case "invariants":
		return erase(&invariant{session: s, name: key.name}), nil
	case "writes":
		return erase(&write{session: s}), nil
	case "sources":
		return erase(&source{session: s, name: key.name}), nil
	}
	return nil, fmt.Errorf("%s is no harness object", key.resource)
}

// handlers returns a session's handlers of one type, by name.
func handlers[H any](s *Session) []H {
	s.mu.Lock()
	defer s.mu.Unlock()
	var keys []objectKey
	for key, o := range s.objects {
		if _, ok := o.handler.(H); ok {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b objectKey) int { return cmp.Compare(a.name, b.name) })
	found := make([]H, len(keys))
	for i, key := range keys {
		found[i] = s.objects[key].handler.(H)
	}
	return found
}

// serveObject serves a scenario's request for a harness object.
func (a *actor) serveObject(c *Call) {
	x, s := c.API, a.session
	if s == nil && x.Namespace != "" && x.IsWrite() && x.Verb != "delete" {
		var err error
		if s, err = a.hub.implicitSession(x.Namespace); err != nil {
			x.Refuse(http.StatusInternalServerError, err.Error())
			return
		}
		c.sessions = []*Session{s}
	}
	owners := slices.DeleteFunc(a.hub.open(), func(o *Session) bool {
		return x.Namespace != "" && o.Namespace != x.Namespace || s != nil && o != s
	})
	if !x.IsWrite() {
		for _, owner := range owners {
			if err := owner.storeStatus(x.Context(), x.Resource, x.Name); err != nil {
				x.Refuse(http.StatusInternalServerError, owner.Redactor.String(err.Error()))
				return
			}
		}
		c.finish()
		return
	}
	if s != nil && x.Namespace != s.Namespace {
		x.Refuse(http.StatusUnprocessableEntity, "a harness object belongs in the scenario's own namespace")
		return
	}
	if x.Subresource != "" {
		x.Refuse(http.StatusUnprocessableEntity, "only the harness writes the status of a harness object")
		return
	}
	if c.disturbed() {
		return
	}
	answer := c.CarryOut()
	for _, owner := range owners {
		if err := owner.carryOutObject(x, answer); err != nil {
			answer = tap.Refusal(http.StatusUnprocessableEntity, owner.Redactor.String(fmt.Sprintf("%s %s: %v", x.Resource, x.Name, err)))
		}
	}
	x.Reply(answer)
}

func (s *Session) carryOutObject(x *tap.Exchange, answer *tap.Answer) error {
	if !answer.Changed {
		return nil
	}
	if answer.Gone {
		s.forget(x.Resource, x.Name)
		return nil
	}
	key := objectKey{x.Resource, answer.Meta.Name}
	o, err := s.ensureObject(key)
	if err == nil {
		o.mu.Lock()
		if !o.removed && o.generation != answer.Meta.Generation {
			if err = o.apply(s.ctx, answer.Body); err == nil {
				o.generation = answer.Meta.Generation
			}
		}
		o.mu.Unlock()
	}
	if err != nil && answer.Code == http.StatusCreated {
		// The creation is refused, so it must not stay.
		s.forget(key.resource, key.name)
		_ = s.hub.main().Direct.Resource(objectResource(key.resource)).Namespace(s.Namespace).Delete(s.ctx, key.name, metav1.DeleteOptions{})
	}
	return err
}

func (s *Session) ensureObject(key objectKey) (*object, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped {
		return nil, errClosed
	}
	if s.objects[key] == nil {
		o, err := s.newObject(key)
		if err != nil {
			return nil, err
		}
		s.objects[key] = o
	}
	return s.objects[key], nil
}

// matching returns the objects of a resource; the empty name matches all.
func (s *Session) matching(resource, name string) map[objectKey]*object {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := map[objectKey]*object{}
	for key, o := range s.objects {
		if key.resource == resource && (name == "" || key.name == name) {
			found[key] = o
		}
	}
	return found
}

func (s *Session) forget(resource, name string) {
	for key, o := range s.matching(resource, name) {
		o.remove()
		s.mu.Lock()
		delete(s.objects, key)
		s.mu.Unlock()
	}
}

func (s *Session) storeStatus(ctx context.Context, resource, name string) error {
	for key, o := range s.matching(resource, name) {
		if err := s.storeOne(ctx, key, o); err != nil {
			return fmt.Errorf("the status of %s %s: %w", key.resource, key.name, err)
		}
	}
	return nil
}

func (s *Session) storeOne(ctx context.Context, key objectKey, o *object) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.removed || o.generation == 0 {
		return nil
	}
	status, err := o.status(ctx)
	if err != nil || bytes.Equal(status, o.stored) {
		return err
	}
	patch := fmt.Appendf(nil, `[{"op":"add","path":"/status","value":%s}]`, status)
	client := s.hub.main().Direct.Resource(objectResource(key.resource)).Namespace(s.Namespace)
	if _, err = client.Patch(ctx, key.name, types.JSONPatchType, patch, metav1.PatchOptions{}, "status"); err == nil {
		o.stored = status
	}
	return err
}

func objectResource(resource string) schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: v1alpha1.Group, Version: v1alpha1.Version, Resource: resource}
}

// Apply creates or changes a harness object, as a scenario would.
func Apply[Spec any](ctx context.Context, s *Session, kind, name string, spec Spec) error {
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
