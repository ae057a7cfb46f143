// Package probe is the instrument of the checks: it acts on one instance of an operator's kind in a sandbox, and reads what comes of it.
//
// The instance is the custom resource under test, its children are what the operator makes
// for it, and its companions are the other objects that the test has created, such as a Secret.
package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// Pace says how long a probe waits.
type Pace struct {
	// Quiet is the silence after which the operator is taken to have finished.
	Quiet time.Duration
	// Patience is how long it then gets to put right what looks wrong.
	Patience time.Duration
}

// Probe stops acting after its first error, so that a check can be written as a list of steps and ask Err at the end.
type Probe struct {
	Pace
	Sandbox  *sandbox.Sandbox
	Instance tap.Ref
	// Memory, if set, spares creating again what has been created before. That is quick, but makes a problem only a suspicion.
	Memory *Memory

	ctx    context.Context
	client *apiclient.Client
	err    error
	// current and previous are the instance's last two contents, as the test wrote them.
	current, previous *unstructured.Unstructured
}

// ErrDoesNotApply is a probe's error when a check has nothing to judge.
var ErrDoesNotApply = errors.New("the check does not apply")

// New makes a probe for the object with the kind and name of instance, which need not exist.
func New(ctx context.Context, s *sandbox.Sandbox, instance *unstructured.Unstructured, pace Pace) *Probe {
	p := &Probe{Pace: pace, Sandbox: s, ctx: ctx}
	if p.client, p.err = s.Client(""); p.err == nil {
		p.Instance = p.locate(instance)
	}
	var metadata any
	for _, w := range s.Trace.Writes() {
		if !w.Role.IsScenario() || w.Unversioned() != p.Instance.Unversioned() || w.Verb == "delete" || w.Resource.Version != p.Instance.Resource.Version {
			continue
		}
		if written := w.Object(); written != nil {
			// Later metadata has the operator's own labels and annotations in it.
			if written = Input(written); metadata == nil {
				metadata = written.Object["metadata"]
			}
			if written.Object["metadata"] = metadata; p.current == nil || digest(p.current) != digest(written) {
				p.previous, p.current = p.current, written
			}
		}
	}
	return p
}

// Input is an object as a user would write it to create it again.
func Input(live *unstructured.Unstructured) *unstructured.Unstructured {
	input := live.DeepCopy()
	delete(input.Object, "status")
	delete(input.Object, "metadata")
	input.SetName(live.GetName())
	input.SetNamespace(live.GetNamespace())
	input.SetLabels(live.GetLabels())
	input.SetAnnotations(live.GetAnnotations())
	return input
}

// Context ends with the probe's run.
func (p *Probe) Context() context.Context { return p.ctx }

// Err is the first error.
func (p *Probe) Err() error { return cmp.Or(p.err, p.ctx.Err()) }

// Fail notes an error, which may be nil.
func (p *Probe) Fail(err error) { p.err = cmp.Or(p.err, err) }

// Need ends the check as one that does not apply, unless ok is true. It reports whether the check may go on.
func (p *Probe) Need(ok bool, otherwise string) bool {
	if !ok && p.Err() == nil {
		p.Fail(fmt.Errorf("%w: %s", ErrDoesNotApply, otherwise))
	}
	return p.Err() == nil
}

// Current is the instance as the test last wrote it.
func (p *Probe) Current() *unstructured.Unstructured {
	return p.input(p.current, "the test has not written the object")
}

// Previous is the instance before the test's last change to it.
func (p *Probe) Previous() *unstructured.Unstructured {
	return p.input(p.previous, "the test has not updated the object")
}

func (p *Probe) input(o *unstructured.Unstructured, otherwise string) *unstructured.Unstructured {
	if !p.Need(o != nil, otherwise) {
		return &unstructured.Unstructured{Object: map[string]any{}}
	}
	return o.DeepCopy()
}

// Assume takes the instance's last two contents to be those that were sent, and not what the apiserver and the operator have made of them.
// Memory can then recognise them. previous may be nil.
func (p *Probe) Assume(previous, current *unstructured.Unstructured) {
	p.previous, p.current = previous, current
}

// Operator is the process under test.
func (p *Probe) Operator() *subject.Process {
	if processes := p.Sandbox.Processes(); len(processes) > 0 {
		return processes[0]
	}
	p.Need(false, "no operator runs")
	return &subject.Process{}
}

// SeesAllNamespaces reports whether the instance is namespaced, and the operator would notice it in any namespace.
func (p *Probe) SeesAllNamespaces() bool {
	return p.Instance.Namespace != "" && slices.Contains(WatchedNamespaces(p.Operator(), p.Instance.Resource.GroupResource()), "")
}

// WatchedNamespaces lists where an operator watches a resource. The empty name stands for all namespaces.
func WatchedNamespaces(operator *subject.Process, resource schema.GroupResource) (namespaces []string) {
	_, reads := operator.Summary.Lists()
	for _, r := range reads {
		if r.Verb == "watch" && r.Group == resource.Group && r.Resource == resource.Resource {
			namespaces = append(namespaces, r.Namespace)
		}
	}
	return namespaces
}
