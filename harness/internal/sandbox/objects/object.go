package objects

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
)

// A Handler carries out one harness object.
type Handler[Spec, Status any] interface {
	// Apply is called with the first spec and with each change.
	Apply(context.Context, Spec) error
	Status(context.Context) (Status, error)
	// Remove ends whatever runs.
	Remove()
}

// Kind is a kind of harness object.
type Kind struct {
	// Name is as in "Controller".
	Name string
	new  func(*Set, string) (*object, error)
}

// Resource is the kind's name in URLs.
func (k Kind) Resource() string { return strings.ToLower(k.Name) + "s" }

// NewKind describes a kind by the function that makes the Handler for an object's name.
func NewKind[Spec, Status any](name string, newHandler func(*Set, string) (Handler[Spec, Status], error)) Kind {
	return Kind{Name: name, new: func(s *Set, name string) (*object, error) {
		h, err := newHandler(s, name)
		if err != nil {
			return nil, err
		}
		return &object{
			handler: h,
			apply: func(ctx context.Context, body []byte) error {
				var whole struct{ Spec Spec }
				if err := json.Unmarshal(body, &whole); err != nil {
					return err
				}
				return h.Apply(ctx, whole.Spec)
			},
			status: func(ctx context.Context) ([]byte, error) {
				status, err := h.Status(ctx)
				if err != nil {
					return nil, err
				}
				return json.Marshal(status)
			},
		}, nil
	}}
}

// object is a Handler with its types erased. Its lock orders the calls to the handler.
type object struct {
	handler interface{ Remove() }
	apply   func(ctx context.Context, body []byte) error
	status  func(context.Context) ([]byte, error)

	mu         sync.Mutex
	generation int64
	stored     []byte
	removed    bool
}

func (o *object) update(ctx context.Context, generation int64, body []byte) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.removed || o.generation == generation {
		return nil
	}
	err := o.apply(ctx, body)
	if err == nil {
		o.generation = generation
	}
	return err
}

func (o *object) storeStatus(ctx context.Context, client dynamic.ResourceInterface, name string) error {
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
	if _, err = client.Patch(ctx, name, types.JSONPatchType, patch, metav1.PatchOptions{}, "status"); err == nil {
		o.stored = status
	}
	return err
}

func (o *object) remove() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.removed {
		o.removed = true
		o.handler.Remove()
	}
}
