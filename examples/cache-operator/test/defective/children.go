package main

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
)

// This file has the defects and quirks that make further children.

// leftoverConfig makes a ConfigMap for the exporter, and does not delete it when the exporter is switched off.
func leftoverConfig(s *steps, _ steps) {
	afterChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
		if !hasMetrics(cache) {
			return nil
		}
		return keepConfigMap(ctx, r, cache, "exporter")
	})
}

// ownerlessSecret makes a Secret that has no owner, and that the finalizer does not delete.
func ownerlessSecret(s *steps, _ steps) {
	afterChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
		secret := &corev1.Secret{ObjectMeta: childName(cache, "peers")}
		_, err := ctrl.CreateOrUpdate(ctx, r.Client, secret, func() error { return nil })
		return err
	})
}

// exporterPassword makes a Secret for the metrics, and keeps it when they are switched off. Only one that isOwned ever goes.
func exporterPassword(isOwned bool) change {
	return func(s *steps, _ steps) {
		afterChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
			secret := &corev1.Secret{ObjectMeta: childName(cache, "exporter")}
			switch {
			case !hasMetrics(cache):
				return nil
			case isOwned:
				return r.Steps.Keep(ctx, r, cache, secret, func() {})
			}
			return client.IgnoreAlreadyExists(r.Create(ctx, secret))
		})
	}
}

// unwatchedLease makes a Lease for the servers' own election, and does not notice when it is deleted.
func unwatchedLease(s *steps, _ steps) {
	afterChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
		lease := &coordinationv1.Lease{ObjectMeta: childName(cache, "primary")}
		return r.Steps.Keep(ctx, r, cache, lease, func() { lease.Spec.LeaseDurationSeconds = new(int32(15)) })
	})
}

// revisions keeps a ControllerRevision for each generation.
func revisions(s *steps, _ steps) {
	afterChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
		revision := &appsv1.ControllerRevision{ObjectMeta: childName(cache, fmt.Sprint(cache.Generation))}
		return r.Steps.Keep(ctx, r, cache, revision, func() {
			revision.Revision = cache.Generation
			revision.Data.Raw = fmt.Appendf(nil, `{"evictionPolicy":%q}`, cache.Spec.EvictionPolicy)
		})
	})
}

// helmReleases keeps a Secret for each generation, as Helm does for each release.
func helmReleases(s *steps, _ steps) {
	afterChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
		name := fmt.Sprintf("sh.helm.release.v1.%s.v%d", cache.Name, cache.Generation)
		release := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: cache.Namespace, Name: name}}
		return r.Steps.Keep(ctx, r, cache, release, func() {
			release.Type = "helm.sh/release.v1"
			release.Labels["owner"] = "helm"
			release.Labels["version"] = fmt.Sprint(cache.Generation)
			release.Data = map[string][]byte{"release": []byte("a release with " + cache.Spec.EvictionPolicy)}
		})
	})
}

// dataVolume makes a claim for the servers' data.
func dataVolume(s *steps, _ steps) {
	afterChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
		claim := &corev1.PersistentVolumeClaim{ObjectMeta: childName(cache, "data")}
		return r.Steps.Keep(ctx, r, cache, claim, func() {
			claim.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
			claim.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}
		})
	})
}

// ownerlessAccount makes a ServiceAccount that nothing watches or deletes. If isShared, all Caches of a namespace use the same one.
func ownerlessAccount(isShared bool) change {
	return func(s *steps, _ steps) {
		afterChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
			account := &corev1.ServiceAccount{ObjectMeta: childName(cache, "server")}
			if isShared {
				account.Name = "cache-servers"
			}
			_, err := ctrl.CreateOrUpdate(ctx, r.Client, account, func() error { return nil })
			return err
		})
	}
}

// sharedCatalog makes one ConfigMap for all Caches of a namespace, and never deletes it.
func sharedCatalog(s *steps, _ steps) {
	afterChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
		catalog := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: cache.Namespace, Name: "catalog"}}
		_, err := ctrl.CreateOrUpdate(ctx, r.Client, catalog, func() error { return nil })
		return err
	})
}
