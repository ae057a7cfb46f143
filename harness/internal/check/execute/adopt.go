package execute

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// Adopt takes what a test has done in the sandbox by other means for a history that has been run: the creation of its other objects,
// the creation of the instance, and each change to that. Only the last Frame has objects. All the writes count as that step's.
// If the test's latest write to the instance was refused, so is the last step.
func (x *Executor) Adopt(ctx context.Context, instance *unstructured.Unstructured) error {
	ref, err := x.locate(ctx, instance)
	if err != nil {
		return err
	}
	x.quiet(ctx)
	companions, err := x.companionsOf(ctx, ref)
	if err != nil && x.sandbox.Err() == nil {
		return err
	}
	contents, refusal := contentsOf(ref, x.sandbox.Trace.Writes())
	if len(contents) == 0 {
		contents = []*unstructured.Unstructured{instance}
		refusal = cmp.Or[error](refusal, ErrNotWritten)
	}
	h := history.New(x.portable(contents[0]), companions...)
	for _, content := range contents[1:] {
		h = h.Updating(history.Instance, x.portable(content))
	}

	x.run = run{plan: h, record: Record{History: h}, refs: map[history.Name]tap.Ref{}, stepBegan: x.sandbox.Trace.Started}
	for name, o := range h.Objects {
		if x.refs[name], err = x.locate(ctx, o); err != nil {
			return err
		}
	}
	for range h.Steps {
		x.record.Frames = append(x.record.Frames, &Frame{})
	}
	frame := x.record.Now()
	frame.Refusal = refusal
	x.settle(ctx, frame)
	x.signs = x.countSigns()
	return x.observe(ctx, frame)
}

// ErrNotWritten is the refusal of an adopted history whose instance the test has not even tried to create.
var ErrNotWritten = errors.New("the test has not written the object")

// portable leaves out the sandbox's namespace, as the objects of a generated history do.
func (x *Executor) portable(o *unstructured.Unstructured) *unstructured.Unstructured {
	o = history.AsInput(o)
	if o.GetNamespace() == x.sandbox.Namespace {
		o.SetNamespace("")
	}
	return o
}

// companionsOf returns the other namespaced objects that the test has created. What is cluster-scoped counts as a part of the cluster.
func (x *Executor) companionsOf(ctx context.Context, instance tap.Ref) (companions []*unstructured.Unstructured, _ error) {
	objects, err := x.sandbox.Read(ctx, slices.DeleteFunc(x.sandbox.Trace.Inventory.Entries(), func(e trace.Entry) bool {
		return !e.Created || !e.Creator.IsScenario() || e.Namespace == "" || e.Unversioned() == instance.Unversioned()
	}))
	for _, o := range objects {
		companions = append(companions, x.portable(o.Content))
	}
	return companions, err
}

// contentsOf lists what the test has made of an object, with each write that changed its content.
func contentsOf(ref tap.Ref, writes []trace.Write) (contents []*unstructured.Unstructured, refusal error) {
	for _, w := range writes {
		if !w.Role.IsScenario() || w.Unversioned() != ref.Unversioned() || w.Verb == "delete" || w.Resource.Version != ref.Resource.Version {
			continue
		}
		if slices.Contains([]int{http.StatusBadRequest, http.StatusForbidden, http.StatusUnprocessableEntity}, w.Code) {
			refusal = errors.New(w.Refusal)
		}
		written := w.Object()
		if written == nil {
			continue
		}
		written, refusal = history.AsInput(written), nil
		if len(contents) > 0 {
			// Later metadata has the operator's own labels and annotations in it.
			written.Object["metadata"] = contents[0].Object["metadata"]
		}
		if len(contents) == 0 || !reflect.DeepEqual(contents[len(contents)-1], written) {
			contents = append(contents, written)
		}
	}
	return contents, refusal
}
