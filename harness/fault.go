package harness

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/sandbox/objects"
)

// Action is what a Fault does to a request.
type Action string

// The actions.
const (
	// Respond answers with the Fault's Status, in the apiserver's place.
	Respond Action = "Respond"
	// Drop carries the request out, and drops the answer.
	Drop Action = "Drop"
	// Hold keeps the request waiting until the fault is removed.
	Hold Action = "Hold"
)

// Fault disturbs the controller's requests to the apiserver.
type Fault struct {
	// Verbs, Group, Resource, Subresource and Namespace select requests. One left empty matches anything.
	Verbs                                   []string
	Group, Resource, Subresource, Namespace string
	// Name is a regular expression for the object's whole name.
	Name string

	// Action is Respond by default.
	Action Action
	// Status is the code that Respond answers with. The default is 500.
	Status int
	// Reason is the one that goes with Status. For a 409 the default is Conflict, which a create
	// gets when a quota is contended. AlreadyExists is the one for a name that is taken.
	Reason metav1.StatusReason
	// Skip lets so many matching requests pass first.
	Skip int
	// Times limits the hits. By default there is no limit.
	Times int
}

// InjectedFault is a Fault in force.
type InjectedFault struct {
	objects *objects.Set
	name    string
}

// Inject puts a Fault in force.
func (e *Env) Inject(ctx context.Context, f Fault) (*InjectedFault, error) {
	name := strings.ToLower(rand.Text()[:10])
	if f.Status == http.StatusConflict {
		f.Reason = cmp.Or(f.Reason, metav1.StatusReasonConflict)
	}
	err := objects.Apply(ctx, e.sandbox, "Fault", name, v1alpha1.FaultSpec{
		Match:  v1alpha1.Match{Verbs: f.Verbs, Group: f.Group, Resource: f.Resource, Subresource: f.Subresource, Namespace: f.Namespace, Name: f.Name},
		Action: v1alpha1.Action(cmp.Or(f.Action, Respond)), Status: int32(cmp.Or(f.Status, http.StatusInternalServerError)),
		Reason: string(f.Reason), Skip: int32(f.Skip), Times: int32(f.Times),
	})
	if err != nil {
		return nil, err
	}
	return &InjectedFault{objects: objects.Of(e.sandbox), name: name}, nil
}

// Fired says how many requests the fault has hit.
func (f *InjectedFault) Fired() int { return f.objects.Fired(f.name) }

// Remove ends the fault, and lets go of the requests that it holds.
func (f *InjectedFault) Remove() { f.objects.Lift(f.name) }
