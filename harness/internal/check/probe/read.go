package probe

import (
	"net/http"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// isChild is true of what the operator has created, and of the claims that Kubernetes has created for its workloads.
func isChild(e trace.Entry) bool {
	return e.Created && (e.Creator == tap.Subject || e.Creator == tap.Bystander && IsClaim(e.Ref))
}

// IsClaim reports whether an object is a PersistentVolumeClaim.
func IsClaim(ref tap.Ref) bool { return ref.Resource.Resource == "persistentvolumeclaims" }

// IsInstance reports whether an object is the instance, in whatever version.
func (p *Probe) IsInstance(ref tap.Ref) bool { return ref.Unversioned() == p.Instance.Unversioned() }

// Get returns nil if the object does not exist.
func (p *Probe) Get(ref tap.Ref) *unstructured.Unstructured {
	if p.Err() != nil {
		return nil
	}
	o, err := p.Sandbox.Host.Direct(ref).Get(p.ctx, ref.Name, metav1.GetOptions{})
	if !apierrors.IsNotFound(err) {
		p.Fail(err)
	}
	return o
}

func (p *Probe) read(wanted func(trace.Entry) bool) []snapshot.Object {
	if p.Err() != nil {
		return nil
	}
	objects, err := p.Sandbox.Read(p.ctx, slices.DeleteFunc(p.Sandbox.Trace.Inventory.Entries(), func(e trace.Entry) bool { return !wanted(e) }))
	p.Fail(err)
	return objects
}

// Children reads them.
func (p *Probe) Children() []snapshot.Object { return p.read(isChild) }

// Products reads the children, and the older objects that the operator has changed.
func (p *Probe) Products() []snapshot.Object {
	return p.read(func(e trace.Entry) bool { return isChild(e) || !e.Created && e.Tested })
}

// Companions reads them. Namespaces are left out.
func (p *Probe) Companions() []snapshot.Object {
	return p.read(func(e trace.Entry) bool {
		return e.Created && e.Creator.IsScenario() && !p.IsInstance(e.Ref) && e.Resource.Resource != "namespaces"
	})
}

// Outcome is where the operator has got to.
type Outcome struct {
	// State has the instance and the operator's products.
	State *snapshot.State
	// Kinds has the kind of each resource in it, for messages.
	Kinds    map[string]string
	Children int
	// Complaints are the errors that the operator has met or reported since the test's last write, and that still stand.
	Complaints []diagnose.Complaint
	// LoggedError says that it has logged an error since its last change.
	LoggedError bool
}

// InTrouble reports whether there is any sign that the operator has not done all that was asked.
func (o Outcome) InTrouble() bool { return len(o.Complaints) > 0 || o.LoggedError }

// ComplaintsBeyond returns those that another outcome does not have.
func (o Outcome) ComplaintsBeyond(other Outcome) (found []diagnose.Complaint) {
	for _, complaint := range o.Complaints {
		if !slices.Contains(other.Complaints, complaint) {
			found = append(found, complaint)
		}
	}
	return found
}

// Outcome reads it, without waiting.
func (p *Probe) Outcome() Outcome {
	objects := p.read(func(e trace.Entry) bool { return isChild(e) || !e.Created && e.Tested || p.IsInstance(e.Ref) })
	o, complaints, lastChange := Outcome{Kinds: map[string]string{}}, diagnose.Complaints{}, time.Time{}
	for _, w := range p.SinceInput() {
		if event, ok := w.Event(); ok {
			complaints.Event(&event)
		} else if w.BySubject() && !w.IsEvent() {
			complaints.Answer(w.Verb, w.Resource.Resource, w.Name, w.Code, w.Refusal)
		}
		if w.Changed && !w.IsEvent() && (w.Role.IsScenario() || w.BySubject() && !p.IsInstance(w.Ref)) {
			lastChange = w.Time
		}
	}
	for _, object := range objects {
		o.Kinds[snapshot.ResourceName(object.Ref, p.Sandbox.Namespace)] = object.Content.GetKind()
		if p.IsInstance(object.Ref) {
			complaints.Object(object.Content)
		} else if object.Created {
			o.Children++
		}
	}
	o.Complaints = complaints.Ranked()
	o.LoggedError, o.State = p.Operator().LastError().After(lastChange), snapshot.New(p.Sandbox.Namespace, objects)
	return o
}

// WasRefused reports whether validation or a webhook has refused one of the test's writes to the instance.
func (p *Probe) WasRefused() bool {
	return slices.ContainsFunc(p.Sandbox.Trace.Writes(), func(w trace.Write) bool {
		return w.Role.IsScenario() && p.IsInstance(w.Ref) && slices.Contains([]int{http.StatusBadRequest, http.StatusForbidden, http.StatusUnprocessableEntity}, w.Code)
	})
}

// SinceInput returns the test's last write, and all that have followed it.
func (p *Probe) SinceInput() []trace.Write {
	writes := p.Sandbox.Trace.Writes()
	for i, w := range slices.Backward(writes) {
		if w.Role.IsScenario() && w.Resource.Group != v1alpha1.Group {
			return writes[i:]
		}
	}
	return writes
}
