package operator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconform/reconform/fakes/operator/internal/apply"
	"github.com/reconform/reconform/fakes/operator/internal/merge"
	"github.com/reconform/reconform/fakes/operator/internal/plan"
	"github.com/reconform/reconform/fakes/reference"
)

// A defect swaps one part of the reconciler. cache is the informers' view.
type defect struct {
	reference.Defect
	swap func(r *reconciler, cache client.Reader)
}

var defects = []defect{
	{caught("two-way-patch", "parameter-switches-container-off-and-on", "2"), twoWayPatch},
	{caught("replace-in-place-of-patch", "injected-sidecar-survives-container-removal", "3"), replaceInPlaceOfPatch},
	{caught("drift-is-kept", "drift-is-reverted", "3"), driftIsKept},
	{caught("base-not-updated", "container-added-later-is-removed", "3"), baseNotUpdated},
	{caught("silent-re-creation", "missing-base-is-fatal", "3"), silentRecreation},
	{caught("silent-adoption", "object-without-annotations-is-not-adopted", "3"), silentAdoption},
	{caught("re-creation-on-rejection", "changed-selector-is-refused", "2"), recreationOnRejection},
	{caught("migration-from-empty-base", "migration-removes-old-container", "3"), migrationFromEmptyBase},
	{caught("fatal-error-retried", "fatal-error-is-not-retried", "5"), fatalErrorRetried},
	{caught("rejection-retried", "rejected-change-is-fatal", "2"), rejectionRetried},
	{caught("health-ignored", "step-waits-for-healthy-workload", "2"), healthIgnored},
	{caught("owner-ignored", "object-of-another-owner-is-not-taken-over", "2"), ownerIgnored},
	{replayed("base-written-first", "dropped-container-is-removed", "crash"), baseWrittenFirst},
	{replayed("cleanup-on-cache-miss", "dropped-container-is-removed", "stale"), cleanupOnCacheMiss},
}

func caught(name, scenario, step string) reference.Defect {
	return reference.Defect{Name: name, Scenario: "merge-upgrades/" + scenario, Step: step}
}

func replayed(name, scenario, fault string) reference.Defect {
	return reference.Defect{Name: name, Scenario: "merge-upgrades/" + scenario, Perturb: fault}
}

func inject(name string, r *reconciler, cache client.Reader) error {
	if name == "" {
		return nil
	}
	for _, d := range defects {
		if d.Name == name {
			d.swap(r, cache)
			return nil
		}
	}
	return fmt.Errorf("the operator has no defect %q", name)
}

// twoWayPatch sends the manifest as the patch, which removes nothing.
func twoWayPatch(r *reconciler, _ client.Reader) {
	threeWay := r.applier.Merge
	r.applier.Merge = func(_, manifest, live merge.Object) (merge.Object, error) { return threeWay(nil, manifest, live) }
}

// replaceInPlaceOfPatch overwrites the object with the manifest.
func replaceInPlaceOfPatch(r *reconciler, _ client.Reader) {
	r.applier.Merge = func(_, manifest, _ merge.Object) (merge.Object, error) { return runtime.DeepCopyJSON(manifest), nil }
	r.applier.Write = func(ctx context.Context, live, merged *unstructured.Unstructured) error {
		merged.SetResourceVersion(live.GetResourceVersion())
		// Kubernetes would put this back at once, so without it no Deployment would ever be healthy.
		const revision = "deployment.kubernetes.io/revision"
		if value, ok := live.GetAnnotations()[revision]; ok {
			_ = unstructured.SetNestedField(merged.Object, value, "metadata", "annotations", revision)
		}
		return r.client.Update(ctx, merged)
	}
}

// driftIsKept compares the two manifests, and not the new one with the live object.
func driftIsKept(r *reconciler, _ client.Reader) {
	threeWay := r.applier.Merge
	r.applier.Merge = func(base, manifest, live merge.Object) (merge.Object, error) {
		merged, err := threeWay(base, manifest, live)
		if err == nil && base["spec"] != nil && reflect.DeepEqual(base["spec"], manifest["spec"]) {
			merged["spec"] = live["spec"]
		}
		return merged, err
	}
}

// baseNotUpdated writes the base only when it creates the object.
func baseNotUpdated(r *reconciler, _ client.Reader) {
	write := r.applier.Write
	r.applier.Write = func(ctx context.Context, live, merged *unstructured.Unstructured) error {
		copyBase(merged, live)
		return write(ctx, live, merged)
	}
}

// silentRecreation takes the consent to delete for granted.
func silentRecreation(r *reconciler, _ client.Reader) {
	r.fallback = func(*plan.Instance) apply.Fallback { return apply.Fallback{Recreate: true} }
}

// silentAdoption takes a missing base for an empty one.
func silentAdoption(r *reconciler, _ client.Reader) {
	r.fallback = func(*plan.Instance) apply.Fallback { return apply.Fallback{Rebuild: emptyBase} }
}

// recreationOnRejection gets past an immutable field by deleting the object.
func recreationOnRejection(r *reconciler, _ client.Reader) {
	write := r.applier.Write
	r.applier.Write = func(ctx context.Context, live, merged *unstructured.Unstructured) error {
		if err := write(ctx, live, merged); !apply.Rejected(err) {
			return err
		}
		return errors.Join(apply.ErrTerminating, r.client.Delete(ctx, live))
	}
}

// migrationFromEmptyBase adopts the object, and so keeps what the old version declared.
func migrationFromEmptyBase(r *reconciler, _ client.Reader) {
	r.fallback = func(instance *plan.Instance) apply.Fallback {
		fallback := r.consented(instance)
		if fallback.Rebuild != nil {
			fallback.Rebuild = emptyBase
		}
		return fallback
	}
}

// fatalErrorRetried reports a fatal error, but runs the plan again at the next event.
func fatalErrorRetried(r *reconciler, _ client.Reader) {
	r.final = func(state plan.State) bool { return state == plan.Complete }
}

// rejectionRetried takes every answer of the apiserver for a passing one.
func rejectionRetried(r *reconciler, _ client.Reader) {
	r.rejected = func(error) bool { return false }
}

// healthIgnored completes a step as soon as its objects are written.
func healthIgnored(r *reconciler, _ client.Reader) {
	r.healthy = func(*unstructured.Unstructured) (bool, error) { return true, nil }
}

// ownerIgnored never looks at who controls a live object.
func ownerIgnored(r *reconciler, _ client.Reader) {
	r.applier = apply.New(blindToOwners{r.client})
}

type blindToOwners struct{ client.Client }

func (c blindToOwners) Get(ctx context.Context, key client.ObjectKey, object client.Object, options ...client.GetOption) error {
	err := c.Client.Get(ctx, key, object, options...)
	object.SetOwnerReferences(nil)
	return err
}

// baseWrittenFirst checks the change, records the new base, and then makes the
// change. After a crash between the last two, nothing says what to remove.
func baseWrittenFirst(r *reconciler, _ client.Reader) {
	write := r.applier.Write
	r.applier.Write = func(ctx context.Context, live, merged *unstructured.Unstructured) error {
		if err := r.client.Patch(ctx, merged.DeepCopy(), client.MergeFrom(live), client.DryRunAll); err != nil {
			return err
		}
		recorded := live.DeepCopy()
		copyBase(recorded, merged)
		if err := write(ctx, live, recorded); err != nil {
			return err
		}
		return r.client.Patch(ctx, merged, client.MergeFrom(live))
	}
}

// cleanupOnCacheMiss deletes the Deployments of an Instance that the informer does
// not have. After a restart, that may only mean that its list is an old one.
func cleanupOnCacheMiss(r *reconciler, cache client.Reader) {
	direct := r.read
	r.read = func(ctx context.Context, key client.ObjectKey) (*unstructured.Unstructured, error) {
		err := cache.Get(ctx, key, empty(instanceKind))
		if !apierrors.IsNotFound(err) {
			return direct(ctx, key)
		}
		leftovers := client.MatchingLabels{"kudo.dev/instance": key.Name}
		return nil, cmp.Or(r.client.DeleteAllOf(ctx, &appsv1.Deployment{}, client.InNamespace(key.Namespace), leftovers), err)
	}
}

func emptyBase(context.Context, *unstructured.Unstructured) (merge.Object, error) {
	return merge.Object{}, nil
}

func copyBase(to, from *unstructured.Unstructured) {
	_ = unstructured.SetNestedField(to.Object, from.GetAnnotations()[apply.BaseAnnotation], "metadata", "annotations", apply.BaseAnnotation)
}
