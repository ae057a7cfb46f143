package operator

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/reconform/reconform/fakes/operator/internal/apply"
	"github.com/reconform/reconform/fakes/operator/internal/plan"
)

// reconciler runs the plans of Instances. It keeps nothing between passes, and
// reads nothing from a cache: plans are rare, and one that ran for an outdated
// Instance would undo an upgrade.
type reconciler struct {
	client  client.Client
	applier *apply.Applier
	read    func(context.Context, client.ObjectKey) (*unstructured.Unstructured, error)
	// fallback returns what the user allows for objects without a merge base.
	fallback func(*plan.Instance) apply.Fallback
	// rejected tells the apiserver's lasting refusals from its passing ones.
	rejected func(error) bool
	healthy  func(*unstructured.Unstructured) (bool, error)
	final    func(plan.State) bool
}

func newReconciler(c client.Client) *reconciler {
	r := &reconciler{client: c, applier: apply.New(c), rejected: apply.Rejected, healthy: healthy, final: plan.State.Final}
	r.read, r.fallback = r.readInstance, r.consented
	return r
}

func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	stored, err := r.read(ctx, request.NamespacedName)
	if err != nil || stored.GetDeletionTimestamp() != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	return reconcile.Result{}, r.pass(ctx, stored)
}

func (r *reconciler) readInstance(ctx context.Context, key client.ObjectKey) (*unstructured.Unstructured, error) {
	stored := empty(instanceKind)
	return stored, r.client.Get(ctx, key, stored)
}

func (r *reconciler) pass(ctx context.Context, stored *unstructured.Unstructured) error {
	instance := &plan.Instance{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, instance); err != nil {
		return reconcile.TerminalError(err)
	}
	version, err := r.version(ctx, instance, instance.Spec)
	if apierrors.IsNotFound(err) {
		// Its creation will bring us back.
		setReady(instance, metav1.ConditionFalse, "OperatorVersionMissing", err.Error())
		return r.saveStatus(ctx, stored, instance)
	} else if err != nil {
		return err
	}

	// A run is on record before it touches anything. Otherwise a crash, and a spec
	// that is then put back, would leave the objects half upgraded and no plan due.
	if run := instance.Due(version); run != nil {
		instance.Start(run)
		reflectPlan(instance)
		if err := r.saveStatus(ctx, stored, instance); err != nil {
			return err
		}
	}

	var failure error
	if !r.final(instance.Current().State) {
		var status plan.Status
		status, failure = instance.Advance(version, func(scope plan.Scope, objects []*unstructured.Unstructured) (bool, error) {
			return r.runStep(ctx, instance, scope, objects)
		})
		instance.Record(status)
	}
	// The Event comes first, since nothing returns to a run that is saved as failed.
	if fatal, ok := errors.AsType[*plan.Fatal](failure); ok {
		if err := r.warn(ctx, instance, fatal); err != nil {
			return err
		}
		failure = nil
	}
	reflectPlan(instance)
	return errors.Join(failure, r.saveStatus(ctx, stored, instance))
}

// version fetches the OperatorVersion that a spec of the Instance names.
func (r *reconciler) version(ctx context.Context, instance *plan.Instance, spec plan.InstanceSpec) (*plan.OperatorVersion, error) {
	stored := empty(versionKind)
	if err := r.client.Get(ctx, client.ObjectKey{Namespace: instance.Namespace, Name: spec.OperatorVersion.Name}, stored); err != nil {
		return nil, err
	}
	version := &plan.OperatorVersion{}
	return version, runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, version)
}

// saveStatus writes the status if it has changed. It fails if the Instance has.
func (r *reconciler) saveStatus(ctx context.Context, stored *unstructured.Unstructured, instance *plan.Instance) error {
	status, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&instance.Status)
	if err != nil || reflect.DeepEqual(status, stored.Object["status"]) {
		return err
	}
	stored.Object["status"] = status
	return r.client.Status().Update(ctx, stored)
}

// warn publishes one Event for a failed run, however often it is called.
func (r *reconciler) warn(ctx context.Context, instance *plan.Instance, fatal *plan.Fatal) error {
	id := fnv.New64a()
	fmt.Fprint(id, instance.UID, instance.Generation, instance.Current().UID)
	now := metav1.Now()
	err := r.client.Create(ctx, &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{Namespace: instance.Namespace, Name: fmt.Sprintf("%s.%x", instance.Name, id.Sum64())},
		InvolvedObject: corev1.ObjectReference{
			APIVersion: api.String(), Kind: instanceKind.Kind,
			Namespace: instance.Namespace, Name: instance.Name, UID: instance.UID,
		},
		Type: corev1.EventTypeWarning, Reason: fatal.Reason, Message: fatal.Error(),
		Source: corev1.EventSource{Component: "reference-operator"},
		Count:  1, FirstTimestamp: now, LastTimestamp: now,
	})
	// An Event that can never be written must not keep the failure out of the status.
	if apierrors.IsAlreadyExists(err) || apierrors.IsForbidden(err) || apply.Rejected(err) {
		return nil
	}
	return err
}

// reflectPlan derives the Ready condition from the run last started.
func reflectPlan(instance *plan.Instance) {
	switch status := instance.Current(); status.State {
	case plan.Complete:
		setReady(instance, metav1.ConditionTrue, "ResourcesReady", "")
	case plan.FatalError:
		setReady(instance, metav1.ConditionFalse, "PlanInFatalError", fmt.Sprintf("The plan %s has failed.", status.Name))
	default:
		setReady(instance, metav1.ConditionUnknown, "PlanInProgress", fmt.Sprintf("The plan %s is running.", status.Name))
	}
}

func setReady(instance *plan.Instance, status metav1.ConditionStatus, reason, message string) {
	meta.SetStatusCondition(&instance.Status.Conditions, metav1.Condition{
		Type: "Ready", Status: status, Reason: reason, Message: message, ObservedGeneration: instance.Generation,
	})
}
