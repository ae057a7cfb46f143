package operator

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/fakes/operator/internal/apply"
	"github.com/reconform/reconform/fakes/operator/internal/merge"
	"github.com/reconform/reconform/fakes/operator/internal/plan"
)

// Annotations by which an Instance, with the value "true", says what may be done
// to an object that has no merge base.
const (
	migrateAnnotation  = "reconform.test/migrate"
	recreateAnnotation = "reconform.test/recreate"
)

// runStep applies a step's objects in order, and reports whether all are healthy.
func (r *reconciler) runStep(ctx context.Context, instance *plan.Instance, scope plan.Scope, manifests []*unstructured.Unstructured) (bool, error) {
	done := true
	for _, manifest := range manifests {
		if err := r.claim(manifest, instance, scope); err != nil {
			return false, err
		}
		live, err := r.applier.Apply(ctx, manifest, r.fallback(instance))
		if err != nil {
			return false, r.classify(err)
		}
		healthy, err := r.healthy(live)
		if err != nil {
			return false, &plan.Fatal{Reason: plan.ReasonFailed, Err: err}
		}
		done = done && healthy
	}
	return done, nil
}

// classify marks the errors of an apply that no retry can cure.
func (r *reconciler) classify(err error) error {
	switch {
	case errors.Is(err, apply.ErrNoBase):
		return &plan.Fatal{Reason: plan.ReasonRendering, Err: fmt.Errorf(
			`%w; it was left as it is. To go on, set the annotation %s or %s of the Instance to "true" and run the plan again`,
			err, migrateAnnotation, recreateAnnotation)}
	case errors.Is(err, apply.ErrMerge):
		return &plan.Fatal{Reason: plan.ReasonRendering, Err: err}
	case errors.Is(err, apply.ErrForeign), r.rejected(err):
		return &plan.Fatal{Reason: plan.ReasonRejected, Err: err}
	}
	return err
}

// claim marks a manifest as the Instance's, and as written by this step. Pod
// templates are left alone, so an upgrade restarts only the pods that it changes.
func (r *reconciler) claim(manifest *unstructured.Unstructured, instance *plan.Instance, scope plan.Scope) error {
	addMetadata(manifest, "labels", map[string]string{
		"heritage":          "kudo",
		"kudo.dev/operator": scope.OperatorName,
		"kudo.dev/instance": instance.Name,
	})
	addMetadata(manifest, "annotations", map[string]string{
		"kudo.dev/plan":                    scope.PlanName,
		"kudo.dev/phase":                   scope.PhaseName,
		"kudo.dev/step":                    scope.StepName,
		"kudo.dev/last-plan-execution-uid": instance.Status.LastStarted.UID,
	})
	// A kind that is not served is worth a retry: its CRD may be on the way.
	namespaced, err := r.client.IsObjectNamespaced(manifest)
	if err != nil || !namespaced {
		return err
	}
	manifest.SetNamespace(instance.Namespace)
	manifest.SetOwnerReferences(append(manifest.GetOwnerReferences(), *metav1.NewControllerRef(instance, instanceKind)))
	return nil
}

// addMetadata adds labels or annotations. Unlike SetLabels, it keeps a null,
// which asks for a key's removal.
func addMetadata(manifest *unstructured.Unstructured, field string, entries map[string]string) {
	metadata := manifest.Object["metadata"].(merge.Object) // it has a name
	all, ok := metadata[field].(merge.Object)
	if !ok {
		all = merge.Object{}
		metadata[field] = all
	}
	for key, value := range entries {
		all[key] = value
	}
}

func (r *reconciler) consented(instance *plan.Instance) apply.Fallback {
	fallback := apply.Fallback{Recreate: instance.Annotations[recreateAnnotation] == "true"}
	if instance.Annotations[migrateAnnotation] == "true" {
		fallback.Rebuild = func(ctx context.Context, manifest *unstructured.Unstructured) (merge.Object, error) {
			return r.rebuildBase(ctx, instance, manifest)
		}
	}
	return fallback
}

// rebuildBase renders an object again from the version and parameters last applied.
func (r *reconciler) rebuildBase(ctx context.Context, instance *plan.Instance, manifest *unstructured.Unstructured) (merge.Object, error) {
	applied := instance.Status.LastApplied
	if applied == nil {
		return nil, fmt.Errorf("%w, and no completed plan to rebuild it from", apply.ErrNoBase)
	}
	version, err := r.version(ctx, instance, applied.Spec)
	if apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("%w, and OperatorVersion %s, which would rebuild it, is gone", apply.ErrNoBase, applied.Spec.OperatorVersion.Name)
	} else if err != nil {
		return nil, err
	}
	old := version.Find(manifest, version.Scope(instance, applied))
	if old == nil {
		return nil, fmt.Errorf("%w, and OperatorVersion %s has no such object to rebuild it from", apply.ErrNoBase, version.Name)
	}
	return old.Object, nil
}
