package main

import (
	"context"
	"errors"
	"maps"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	cachev1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
)

// This file has the operator work on objects of other kinds too.

func newProfile() *unstructured.Unstructured {
	profile := &unstructured.Unstructured{}
	profile.SetGroupVersionKind(cachev1.GroupVersion.WithKind("CacheProfile"))
	return profile
}

func allCaches(mgr ctrl.Manager) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, _ client.Object) (requests []ctrl.Request) {
		var caches cachev1.CacheList
		_ = mgr.GetClient().List(ctx, &caches) // It reads from memory.
		for _, cache := range caches.Items {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(&cache)})
		}
		return requests
	})
}

// wokenByNodes watches the Nodes. If isByStatus, a change of their status brings each Cache up again.
func wokenByNodes(isByStatus bool) change {
	return func(s *steps, sound steps) {
		s.Register = func(mgr ctrl.Manager, b *ctrl.Builder, r reconcile.Reconciler) error {
			filter := builder.WithPredicates(predicate.LabelChangedPredicate{})
			if isByStatus {
				filter = builder.WithPredicates()
			}
			return sound.Register(mgr, b.Watches(&corev1.Node{}, allCaches(mgr), filter), r)
		}
	}
}

// readProfiles adds a controller that does no more than read each CacheProfile.
func readProfiles(read func(context.Context, *unstructured.Unstructured) error) change {
	return func(s *steps, sound steps) {
		s.Register = func(mgr ctrl.Manager, b *ctrl.Builder, r reconcile.Reconciler) error {
			reader := reconcile.Func(func(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
				profile := newProfile()
				if err := mgr.GetAPIReader().Get(ctx, request.NamespacedName, profile); err != nil {
					return ctrl.Result{}, client.IgnoreNotFound(err)
				}
				return ctrl.Result{}, read(ctx, profile)
			})
			if err := ctrl.NewControllerManagedBy(mgr).For(newProfile()).Complete(reader); err != nil {
				return err
			}
			return sound.Register(mgr, b, r)
		}
	}
}

// trustLevel takes the level of a CacheProfile for granted.
func trustLevel(ctx context.Context, profile *unstructured.Unstructured) error {
	level, _, _ := unstructured.NestedFieldNoCopy(profile.Object, "spec", "level")
	ctrl.LoggerFrom(ctx).Info("read a profile", "level", level.(string))
	return nil
}

// requireOwner fails on a CacheProfile that has no spec or no owner. Only a level of "low" needs no owner.
func requireOwner(_ context.Context, profile *unstructured.Unstructured) error {
	if profile.Object["spec"] == nil {
		return errors.New("the profile is empty")
	}
	if level, _, _ := unstructured.NestedString(profile.Object, "spec", "level"); level != "low" && profile.GetOwnerReferences() == nil {
		return errors.New("the profile has no owner")
	}
	return nil
}

// profiles makes a Cache wait for the CacheProfile that it names, whose level goes into its ConfigMap. The test defines that kind.
// Unless isFollowed, the level is copied only once.
func profiles(isFollowed bool) change {
	return func(s *steps, sound steps) {
		s.Register = func(mgr ctrl.Manager, b *ctrl.Builder, r reconcile.Reconciler) error {
			return sound.Register(mgr, b.Watches(newProfile(), allCaches(mgr)), r)
		}
		spec, level := withExtraSpec(s), ""
		beforeChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
			profile := newProfile()
			err := r.Live.Get(ctx, client.ObjectKey{Namespace: cache.Namespace, Name: spec.ProfileName}, profile)
			if spec.ProfileName == "" || apierrors.IsNotFound(err) {
				return errFinished
			}
			level, _, _ = unstructured.NestedString(profile.Object, "spec", "level")
			return err
		})
		endQuietlyOn(s, errFinished, 0)
		s.ConfigMap = func(cache *cachev1.Cache, config *corev1.ConfigMap) {
			earlier := config.Data["level"]
			sound.ConfigMap(cache, config)
			if config.Data["level"] = level; !isFollowed && !isNew(config) {
				config.Data["level"] = earlier
			}
		}
	}
}

// mirrors adds a controller that keeps a copy of each ConfigMap with an annotation. Unless isExact, it never removes a key from one.
func mirrors(isExact bool) change {
	return func(s *steps, sound steps) {
		s.Register = func(mgr ctrl.Manager, b *ctrl.Builder, r reconcile.Reconciler) error {
			mirror := reconcile.Func(func(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
				return ctrl.Result{}, client.IgnoreNotFound(keepMirror(ctx, mgr.GetClient(), request.NamespacedName, isExact))
			})
			if err := ctrl.NewControllerManagedBy(mgr).For(&corev1.ConfigMap{}).Owns(&corev1.ConfigMap{}).Complete(mirror); err != nil {
				return err
			}
			return sound.Register(mgr, b, r)
		}
	}
}

func keepMirror(ctx context.Context, c client.Client, key client.ObjectKey, isExact bool) error {
	var source corev1.ConfigMap
	if err := c.Get(ctx, key, &source); err != nil {
		return err
	}
	mirror := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name + "-mirror"}}
	if source.Annotations["example.com/mirror"] != "true" {
		if err := c.Get(ctx, client.ObjectKeyFromObject(mirror), mirror); err != nil {
			return err
		}
		return c.Delete(ctx, mirror)
	}
	_, err := ctrl.CreateOrUpdate(ctx, c, mirror, func() error {
		if isExact || mirror.Data == nil {
			mirror.Data = map[string]string{}
		}
		maps.Copy(mirror.Data, source.Data)
		return ctrl.SetControllerReference(&source, mirror, c.Scheme())
	})
	return err
}
