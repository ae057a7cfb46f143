package execute

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/util/retry"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// impossible says why a step could not be taken, although nothing is broken.
type impossible string

func (i impossible) Error() string { return string(i) }

// isRefusal tells an answer about the input from a failure to give one, as of a webhook that times out or panics.
func isRefusal(err error) bool {
	if _, ok := errors.AsType[impossible](err); ok {
		return true
	}
	isDenial := apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsForbidden(err) || apierrors.IsAlreadyExists(err)
	if isDenial || err == nil || !strings.Contains(err.Error(), "denied the request") {
		return isDenial
	}
	// Some webhooks call it an error of their own that the input names an object which is not there.
	return !apierrors.IsInternalError(err) || strings.HasSuffix(err.Error(), `" not found`)
}

func (x *Executor) act(ctx context.Context, step history.Step, frame *Frame) (err error) {
	if step.Target != "" {
		if frame.Target, err = x.find(ctx, step); err != nil {
			return err
		}
	}
	switch step.Verb {
	case history.Create:
		return x.create(ctx, step, frame.Target)
	case history.Patch:
		return x.patch(ctx, step, frame.Target)
	case history.Delete:
		if step.Held {
			if err := x.hold(ctx, frame.Target); err != nil {
				return err
			}
		}
		return x.delete(ctx, frame.Target, cmp.Or(step.Propagation, metav1.DeletePropagationBackground))
	case history.Rewrite:
		if frame.Deprecated, err = x.deprecatedSchema(ctx, frame.Target, step.Version); err != nil {
			return err
		}
		return x.rewrite(ctx, frame.Target, step.Version)
	case history.Reconcile:
		return x.reconcile(ctx, frame.Target, max(1, step.Times))
	case history.Restart:
		x.Restart(ctx)
	case history.Downgrade, history.Upgrade:
		return x.useRelease(step.Verb == history.Downgrade)
	case history.Inject:
		return x.inject(step.Fault)
	case history.Recover:
		x.fault.Finish(ctx)
	case history.Impair:
		return x.impair(step.Trouble)
	case history.Heal:
		x.heal()
	case history.Wait:
		return x.wait(ctx, step.Duration.Duration, nil)
	}
	return nil
}

// locate gives an object that names no namespace the sandbox's, if its kind has one.
func (x *Executor) locate(ctx context.Context, o *unstructured.Unstructured) (tap.Ref, error) {
	resource, namespace, err := x.client.Locate(ctx, o.GroupVersionKind(), cmp.Or(o.GetNamespace(), x.sandbox.Namespace))
	return tap.Ref{Resource: resource, Namespace: namespace, Name: o.GetName()}, err
}

// find returns the object on which a step acts.
func (x *Executor) find(ctx context.Context, step history.Step) (tap.Ref, error) {
	if step.Child == (history.Child{}) {
		ref, err := x.locate(ctx, x.content(step.Target))
		if err != nil && ctx.Err() == nil && x.sandbox.Host.Err() == nil {
			return ref, impossible(err.Error())
		}
		return ref, err
	}
	for _, child := range slices.Concat(x.record.Now().Children(step.Target), x.record.Now().Pods) {
		if child.AsChild() == step.Child {
			return child.Ref, nil
		}
	}
	return tap.Ref{}, impossible(fmt.Sprintf("the operator has made no %s %s", step.Child.Kind, step.Child.Name))
}

// content is a copy of an object as the steps so far have left it.
func (x *Executor) content(name history.Name) *unstructured.Unstructured {
	o := x.record.Content(name).DeepCopy()
	if x.record.IsForeign(name) {
		return history.Respelled(o, snapshot.NamespaceMask, x.sandbox.Namespace)
	}
	return o
}

func (x *Executor) resource(ref tap.Ref) dynamic.ResourceInterface {
	return x.client.Resource(ref.Resource).Namespace(ref.Namespace)
}

// validationOf is strict for an instance, since a field that the apiserver drops in silence would test nothing.
func validationOf(name history.Name) string {
	if name.IsInstance() {
		return metav1.FieldValidationStrict
	}
	return metav1.FieldValidationIgnore
}

func (x *Executor) create(ctx context.Context, step history.Step, ref tap.Ref) error {
	name := step.Target
	if slices.ContainsFunc(x.record.Steps, func(s history.Step) bool { return s.Is(history.Delete, name) }) {
		isGone := func() bool { return !x.sandbox.Trace.Inventory.Created(ref) }
		if !x.awaitTrue(ctx, max(x.Recovery, limits.Time.Recovery), isGone) {
			return impossible(fmt.Sprintf("the deletion of %s has not finished", ref))
		}
	}
	o := x.content(name)
	o.SetNamespace(ref.Namespace)
	if step.Owner != "" {
		owner, err := x.resource(x.refs[step.Owner]).Get(ctx, x.refs[step.Owner].Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		o.SetOwnerReferences([]metav1.OwnerReference{{
			APIVersion: owner.GetAPIVersion(), Kind: owner.GetKind(), Name: owner.GetName(), UID: owner.GetUID(), Controller: new(true),
		}})
	}
	x.refs[name] = ref
	_, err := x.resource(ref).Create(ctx, o, metav1.CreateOptions{FieldValidation: validationOf(name)})
	// A companion may be a part of the cluster or of the operator's installation.
	if apierrors.IsAlreadyExists(err) && step.Owner == "" && (x.record.Birth() < 0 || ref.Is("namespaces")) {
		return nil
	}
	return err
}

func (x *Executor) patch(ctx context.Context, step history.Step, ref tap.Ref) error {
	change, earlier := step.Patch, x.record.First(len(x.record.Frames))
	if live := earlier.Now().Named[step.Target].Content; live != nil && step.Child == (history.Child{}) {
		change = history.Replacing(change, earlier.Content(step.Target), live)
	}
	patch, err := json.Marshal(change)
	if err != nil {
		return err
	}
	patchType, options := types.MergePatchType, metav1.PatchOptions{FieldValidation: validationOf(step.Target)}
	if step.Child != (history.Child{}) {
		options = metav1.PatchOptions{FieldManager: anotherManager}
		// A custom resource takes no strategic merge patch.
		if scheme.Scheme.IsGroupRegistered(ref.Resource.Group) {
			patchType = types.StrategicMergePatchType
		}
	}
	_, err = x.resource(ref).Patch(ctx, ref.Name, patchType, patch, options)
	return unlessGone(err, ref)
}

const (
	anotherManager = "another-manager"
	holdFinalizer  = "example.test/another-manager"
)

// hold gives an object another manager's finalizer.
func (x *Executor) hold(ctx context.Context, ref tap.Ref) error {
	x.held = append(x.held, ref)
	return unlessGone(x.editFinalizers(ctx, ref, func(all []string) []string { return append(all, holdFinalizer) }), ref)
}

func (x *Executor) editFinalizers(ctx context.Context, ref tap.Ref, edit func([]string) []string) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		live, err := x.resource(ref).Get(ctx, ref.Name, metav1.GetOptions{})
		if err == nil {
			live.SetFinalizers(edit(live.GetFinalizers()))
			_, err = x.resource(ref).Update(ctx, live, metav1.UpdateOptions{FieldManager: anotherManager})
		}
		return err
	})
}

// unlessGone makes a refusal of the news that an object has gone. An operator may delete an instance whose work is done.
func unlessGone(err error, ref tap.Ref) error {
	if apierrors.IsNotFound(err) {
		return impossible(ref.String() + " is gone")
	}
	return err
}

func (x *Executor) delete(ctx context.Context, ref tap.Ref, policy metav1.DeletionPropagation) error {
	err := x.resource(ref).Delete(ctx, ref.Name, metav1.DeleteOptions{PropagationPolicy: &policy})
	if apierrors.IsNotFound(err) {
		x.sandbox.Trace.Inventory.Add(trace.Write{Ref: ref, Changed: true, Gone: true})
		return nil
	}
	return err
}

// DryRun returns the refusal that the creation of an instance would meet, or nil. err is for any other failure.
func (x *Executor) DryRun(ctx context.Context, instance *unstructured.Unstructured) (refusal, err error) {
	ref, err := x.locate(ctx, instance)
	if err == nil {
		options := metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict}
		_, err = x.resource(ref).Create(ctx, instance, options)
	}
	if isRefusal(err) {
		return err, nil
	}
	return nil, err
}
