package ingress

// The deliberate bugs in what is sent to Kong, and in what is made of its answers.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reconform/reconform/fakes/ingress/internal/admin"
	"github.com/reconform/reconform/fakes/ingress/internal/source"
	"github.com/reconform/reconform/fakes/ingress/internal/translate"
)

func editDocument(edit func(*translate.Document)) func(*reconciler) {
	return func(r *reconciler) {
		sound := r.translate
		r.translate = func(objects translate.Snapshot, leaveOut sets.Set[source.Ref]) *translate.Result {
			result := sound(objects, leaveOut)
			edit(&result.Document)
			return result
		}
	}
}

func untagRoutes(d *translate.Document) {
	for _, service := range d.Services {
		for _, route := range service.Routes {
			route.Tags = nil
		}
	}
}

func tagRoutesWithTheirService(d *translate.Document) {
	for _, service := range d.Services {
		for _, route := range service.Routes {
			route.Tags = service.Tags
		}
	}
}

func untagCredentials(d *translate.Document) {
	for _, c := range d.Consumers {
		for _, credential := range slices.Concat(c.KeyAuth, c.BasicAuth, c.HMACAuth, c.JWT, c.ACLs) {
			delete(credential, "tags")
		}
	}
}

func untagTargets(d *translate.Document) {
	for _, upstream := range d.Upstreams {
		for _, target := range upstream.Targets {
			target.Tags = nil
		}
	}
}

// keepEveryConsumer goes on sending each name that a consumer has ever had.
func keepEveryConsumer(r *reconciler) {
	sent := sets.New[string]()
	editDocument(func(d *translate.Document) {
		present := sets.New[string]()
		for _, c := range d.Consumers {
			if c.Username != nil {
				present.Insert(*c.Username)
			}
		}
		for _, name := range sets.List(sent.Difference(present)) {
			gone := &translate.Consumer{}
			gone.Username = &name
			d.Consumers = append(d.Consumers, gone)
		}
		sent = sent.Union(present)
	})(r)
}

// pushWith is an adminAPI with another Push.
type pushWith struct {
	adminAPI
	push func(context.Context, string) error
}

func (p pushWith) Push(ctx context.Context, document string) error { return p.push(ctx, document) }

func editRejections(edit func(*admin.Rejection)) func(*reconciler) {
	return func(r *reconciler) {
		sound := r.keeper.kong
		r.keeper.kong = pushWith{sound, func(ctx context.Context, document string) error {
			err := sound.Push(ctx, document)
			if rejection, ok := errors.AsType[*admin.Rejection](err); ok {
				edit(rejection)
			}
			return err
		}}
	}
}

func keepFirstProblem(r *admin.Rejection) {
	r.Problems = r.Problems[:min(1, len(r.Problems))]
}

func requireNamespace(r *admin.Rejection) {
	r.Problems = slices.DeleteFunc(r.Problems, func(p source.Problem) bool { return p.Object.Namespace == "" })
}

// formatMessages does what passing a message to Eventf does.
func formatMessages(r *admin.Rejection) {
	var noArguments []any
	for i, p := range r.Problems {
		r.Problems[i].Message = fmt.Sprintf(p.Message, noArguments...)
	}
}

// logFirstProblem panics if there is none.
func logFirstProblem(r *admin.Rejection) {
	log.Log.Info("Kong rejected the configuration", "first", r.Problems[0].Message)
}

func blameEveryRoot(r *reconciler) {
	sound := r.publish
	r.publish = func(ctx context.Context, objects translate.Snapshot, wanted *translate.Result) outcome {
		out := sound(ctx, objects, wanted)
		if len(out.blamed) > 0 {
			for _, root := range wanted.Roots {
				out.blamed = append(out.blamed, source.Problem{Object: source.Of(root), Message: out.err.Error()})
			}
		}
		return out
	}
}

// sendEachDocumentOnce takes any answer for the last word on a document.
func sendEachDocumentOnce(r *reconciler) {
	sound := r.keeper.kong
	var last string
	var answer error
	r.keeper.kong = pushWith{sound, func(ctx context.Context, document string) error {
		if document != last {
			last, answer = document, sound.Push(ctx, document)
		}
		return answer
	}}
}

func skipReadBack(r *reconciler) { r.keeper.readBackDone = true }

// rollBackAfterAnyFailure insists on the last valid document before it tries the new one again.
func rollBackAfterAnyFailure(r *reconciler) {
	sound := r.keeper.kong
	var failed bool
	r.keeper.kong = pushWith{sound, func(ctx context.Context, document string) error {
		if failed && r.keeper.lastValid != "" {
			if err := sound.Push(ctx, r.keeper.lastValid); err != nil {
				return err
			}
		}
		err := sound.Push(ctx, document)
		failed = err != nil
		return err
	}}
}

// hashMemory takes whatever hash Kong shows after a push for that of the document, and sees
// a loss only in a change from it. A Kong that restarts between the two calls stays empty.
type hashMemory struct {
	adminAPI
	// mu keeps a poll from reading the hash before it is remembered, which would hide the defect.
	mu        sync.Mutex
	afterPush string
}

func trustHashAfterPush(r *reconciler) { r.keeper.kong = &hashMemory{adminAPI: r.keeper.kong} }

func (m *hashMemory) Push(ctx context.Context, document string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.adminAPI.Push(ctx, document); err != nil {
		return err
	}
	hash, err := m.adminAPI.Hash(ctx)
	m.afterPush = hash
	return err
}

func (m *hashMemory) Hash(ctx context.Context) (string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	hash, err := m.adminAPI.Hash(ctx)
	if m.afterPush == hash {
		return "unchanged", err
	}
	return hash, err
}
