package probe

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/engine/fault"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// RefusedError is a probe's error when the apiserver or a webhook has refused an input.
type RefusedError struct{ Err error }

func (e *RefusedError) Error() string { return "refused: " + e.Err.Error() }

// locate gives an object that names no namespace the sandbox's, if its kind has one.
func (p *Probe) locate(o *unstructured.Unstructured) tap.Ref {
	resource, namespace, err := p.client.Locate(p.ctx, o.GroupVersionKind(), cmp.Or(o.GetNamespace(), p.Sandbox.Namespace))
	p.Fail(err)
	return tap.Ref{Resource: resource, Namespace: namespace, Name: o.GetName()}
}

func (p *Probe) resource(ref tap.Ref) dynamic.ResourceInterface {
	return p.client.Resource(ref.Resource).Namespace(ref.Namespace)
}

func (p *Probe) wrote(err error) {
	if _, refused := errors.AsType[*apierrors.StatusError](err); refused {
		err = &RefusedError{err}
	}
	p.Fail(err)
}

// Create creates an object, and returns where.
func (p *Probe) Create(o *unstructured.Unstructured) (ref tap.Ref) {
	if p.Err() == nil {
		o, ref = o.DeepCopy(), p.locate(o)
		o.SetNamespace(ref.Namespace)
		_, err := p.resource(ref).Create(p.ctx, o, metav1.CreateOptions{})
		p.wrote(err)
	}
	return ref
}

// Accepts reports whether an object could be created, by a dry run.
func (p *Probe) Accepts(o *unstructured.Unstructured) bool {
	if p.Err() != nil {
		return false
	}
	_, err := p.resource(p.locate(o)).Create(p.ctx, o, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	return err == nil
}

// Provide creates companions, and returns those that did not exist and were not refused.
func (p *Probe) Provide(companions ...*unstructured.Unstructured) (created []*unstructured.Unstructured) {
	for _, o := range companions {
		if p.Err() == nil {
			if p.Create(o); p.err == nil {
				created = append(created, o)
			}
			p.err = nil // The operator may have no use for it, and otherwise shows that it is missing.
		}
	}
	return created
}

// Patch changes an object by a JSON merge patch.
func (p *Probe) Patch(ref tap.Ref, patch []byte) {
	if p.Err() == nil {
		_, err := p.resource(ref).Patch(p.ctx, ref.Name, types.MergePatchType, patch, metav1.PatchOptions{})
		p.wrote(err)
	}
}

// Replace writes an object back, in the version that it has.
func (p *Probe) Replace(o *unstructured.Unstructured) {
	if p.Err() == nil {
		_, err := p.resource(p.locate(o)).Update(p.ctx, o, metav1.UpdateOptions{})
		p.wrote(err)
	}
}

// Update changes the instance from one content to another, as kubectl apply would.
func (p *Probe) Update(from, to *unstructured.Unstructured) {
	patch, err := MergePatch(from, to)
	p.Fail(err)
	p.Patch(p.Instance, patch)
}

// MergePatch is the JSON merge patch that turns one object into another.
func MergePatch(from, to *unstructured.Unstructured) ([]byte, error) {
	before, beforeErr := json.Marshal(from.Object)
	after, afterErr := json.Marshal(to.Object)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return nil, err
	}
	return jsonpatch.CreateMergePatch(before, after)
}

// Delete begins to delete an object, unless it is gone.
func (p *Probe) Delete(ref tap.Ref, policy metav1.DeletionPropagation) {
	if p.Err() == nil {
		if err := p.resource(ref).Delete(p.ctx, ref.Name, metav1.DeleteOptions{PropagationPolicy: &policy}); !apierrors.IsNotFound(err) {
			p.wrote(err)
		} else {
			p.Sandbox.Trace.Inventory.Add(trace.Write{Ref: ref, Changed: true, Gone: true})
		}
	}
}

// Clear deletes the instance and its children. What does not go by itself is removed by force.
func (p *Probe) Clear() {
	remaining := func() []trace.Entry {
		return slices.DeleteFunc(p.Sandbox.Trace.Inventory.Entries(), func(e trace.Entry) bool { return !isChild(e) && !p.IsInstance(e.Ref) })
	}
	if len(remaining()) == 0 {
		return
	}
	p.Delete(p.Instance, metav1.DeletePropagationBackground)
	p.Settle()
	for round := 0; p.Err() == nil && len(remaining()) > 0; round++ {
		if round == 3 {
			p.Need(false, remaining()[0].String()+" cannot be cleared away")
		}
		for _, e := range remaining() {
			if p.Delete(e.Ref, metav1.DeletePropagationBackground); round > 0 {
				p.Sandbox.Host.RemoveFinalizers(p.ctx, e)
			}
		}
		p.Settle()
	}
}

// Nudge makes the operator look at an object again, and changes nothing that it can see.
func (p *Probe) Nudge(ref tap.Ref) {
	if p.Err() == nil {
		// If a webhook refuses it, the operator is merely not nudged.
		_ = fault.WriteAsRival(p.ctx, p.Sandbox.Host.Direct(ref), ref)
		p.Sandbox.Gate.NoteActivity()
	}
}

// Restart kills the operator and starts it again.
func (p *Probe) Restart() {
	if p.Err() == nil {
		p.Operator().Crash(p.Sandbox.Host.Context())
	}
}

// CopyToNamespace makes a further namespace with copies of the companions, and returns it and the instance as it would be there.
func (p *Probe) CopyToNamespace() (namespace tap.Ref, instance *unstructured.Unstructured) {
	name, companions := "other-"+p.Sandbox.Namespace[max(0, len(p.Sandbox.Namespace)-8):], p.Companions()
	namespace, instance = p.Create(apiclient.Namespace(name)), p.Current()
	for _, o := range companions {
		if o.Namespace == p.Instance.Namespace {
			copied := Input(o.Content)
			copied.SetNamespace(name)
			p.Provide(copied)
		}
	}
	instance.SetNamespace(name)
	return namespace, instance
}
