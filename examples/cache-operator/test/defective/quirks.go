package main

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
)

// commonHabits gives the operator habits of real ones that a check might take for bugs.
func commonHabits(s *steps, plain steps) {
	// It is silent for a while before it begins on a new Cache.
	s.Fetch = func(ctx context.Context, r *reconciler, key client.ObjectKey) (*cachev1.Cache, error) {
		cache, err := plain.Fetch(ctx, r, key)
		if err == nil && len(cache.Finalizers) == 0 {
			time.Sleep(300 * time.Millisecond) // It stands for a call to something slow.
		}
		return cache, err
	}
	// It empties an annotation of its own rather than remove it.
	s.ConfigMap = func(cache *cachev1.Cache, config *corev1.ConfigMap) {
		const note = "example.com/password-from"
		if plain.ConfigMap(cache, config); cache.Spec.PasswordSecret != nil {
			metav1.SetMetaDataAnnotation(&config.ObjectMeta, note, cache.Spec.PasswordSecret.Name)
		} else if metav1.HasAnnotation(config.ObjectMeta, note) {
			config.Annotations[note] = ""
		}
	}
	// Its role changes Kubernetes' own, into which it is aggregated.
	s.Role = func(cache *cachev1.Cache, role *rbacv1.ClusterRole) {
		plain.Role(cache, role)
		role.Labels["rbac.authorization.k8s.io/aggregate-to-view"] = "true"
	}
}
