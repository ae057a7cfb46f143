package main

import (
	"cmp"
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
)

// This file has what the operator does to objects that are not its alone.

// account keeps a ServiceAccount. Unless keepsTokens, it wipes the Secrets that others list in it.
func account(keepsTokens bool) change {
	return func(s *steps, _ steps) {
		s.Owned = append(s.Owned, &corev1.ServiceAccount{})
		afterChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
			account := &corev1.ServiceAccount{ObjectMeta: childName(cache, "server")}
			return r.Steps.Keep(ctx, r, cache, account, func() {
				if !keepsTokens {
					account.Secrets = nil
				}
			})
		})
	}
}

// whileDeleting keeps a further ConfigMap for a Cache that is being deleted. If isOnce, it makes that only in its finalizer, as a backup.
func whileDeleting(isOnce bool) change {
	return func(s *steps, sound steps) {
		s.Fetch = func(ctx context.Context, r *reconciler, key client.ObjectKey) (*cachev1.Cache, error) {
			cache, err := sound.Fetch(ctx, r, key)
			if err == nil && !isOnce {
				err = keepConfigMap(ctx, r, cache, "state")
			}
			return cache, err
		}
		s.Finalize = func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
			if err := keepConfigMap(ctx, r, cache, "state"); err != nil {
				return err
			}
			return sound.Finalize(ctx, r, cache)
		}
	}
}

// overwrittenPolicy replaces a policy that it dislikes in the user's own spec.
func overwrittenPolicy(s *steps, _ steps) { beforeChildren(s, replacePolicy) }

func replacePolicy(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
	if cache.Spec.EvictionPolicy != "noeviction" {
		return nil
	}
	patch := client.MergeFrom(cache.DeepCopy())
	cache.Spec.EvictionPolicy = "allkeys-lru"
	return r.Patch(ctx, cache, patch)
}

// presetPolicy replaces that policy only in a new Cache, as a preset would.
func presetPolicy(s *steps, _ steps) {
	beforeChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
		if cache.Generation > 1 {
			return nil
		}
		return replacePolicy(ctx, r, cache)
	})
}

// finalFlush has a finalizer that needs a child, and waits for a server to confirm that it has read it.
func finalFlush(s *steps, _ steps) {
	s.Finalize = func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
		return cmp.Or(keepConfigMap(ctx, r, cache, "state"), errFinished)
	}
	afterChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
		return keepConfigMap(ctx, r, cache, "state")
	})
	endQuietlyOn(s, errFinished, 0)
}

// forgottenGroup copies a security context field by field, and forgets one.
func forgottenGroup(s *steps, _ steps) {
	spec := withExtraSpec(s)
	editDeployment(s, func(_ *cachev1.Cache, _, deployment *appsv1.Deployment) {
		given := spec.SecurityContext
		deployment.Spec.Template.Spec.SecurityContext = &corev1.PodSecurityContext{RunAsUser: given.RunAsUser, FSGroup: given.FSGroup}
	})
}

// anyDeployment does not ask who owns a Deployment of its name. If replaces is set, it deletes one that it cannot update.
func anyDeployment(replaces bool) change {
	return func(s *steps, sound steps) {
		editDeployment(s, func(_ *cachev1.Cache, _, deployment *appsv1.Deployment) { deployment.OwnerReferences = nil })
		s.Keep = func(ctx context.Context, r *reconciler, cache *cachev1.Cache, child client.Object, shape func()) error {
			err := sound.Keep(ctx, r, cache, child, shape)
			if replaces && apierrors.IsInvalid(err) {
				return r.Delete(ctx, child)
			}
			return err
		}
	}
}
