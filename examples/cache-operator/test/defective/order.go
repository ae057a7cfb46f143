package main

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	cachev1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
)

// This file has lists whose order depends on more than the spec.

// appendedVolume puts the exporter's volume first on create, and last on update. The order of volumes means nothing.
func appendedVolume(s *steps, _ steps) {
	editDeployment(s, func(cache *cachev1.Cache, earlier, deployment *appsv1.Deployment) {
		pod := &deployment.Spec.Template.Spec
		if hasMetrics(cache) {
			scratch := corev1.Volume{Name: "scratch", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}
			pod.Volumes = slices.Insert(pod.Volumes, 0, scratch)
		}
		if earlier != nil {
			putNewLast(pod.Volumes, earlier.Spec.Template.Spec.Volumes, func(v corev1.Volume) string { return v.Name })
		}
	})
}

// appendedArgs puts the extra arguments before its own on create, and after them on update. The last one wins.
func appendedArgs(s *steps, _ steps) {
	editDeployment(s, func(cache *cachev1.Cache, earlier, deployment *appsv1.Deployment) {
		server := serverOf(deployment)
		server.Args = slices.Concat(cache.Spec.ExtraArgs, []string{"/etc/cache/server.conf"})
		if earlier != nil {
			putNewLast(server.Args, serverOf(earlier).Args, func(arg string) string { return arg })
		}
	})
}

// appendedEnv puts a variable first on create, and last on update, where the one that refers to it is no longer expanded.
func appendedEnv(s *steps, _ steps) {
	editDeployment(s, func(cache *cachev1.Cache, earlier, deployment *appsv1.Deployment) {
		server := serverOf(deployment)
		server.Env = []corev1.EnvVar{{Name: "ANNOUNCE", Value: "metrics=$(METRICS_PORT)"}}
		if hasMetrics(cache) {
			server.Env = slices.Insert(server.Env, 0, corev1.EnvVar{Name: "METRICS_PORT", Value: fmt.Sprint(cache.Spec.Metrics.Port)})
		}
		if earlier != nil {
			putNewLast(server.Env, serverOf(earlier).Env, func(v corev1.EnvVar) string { return v.Name })
		}
	})
}

// putNewLast sorts items as they were in earlier, with those that it lacks at the end.
func putNewLast[T any](items, earlier []T, name func(T) string) {
	position := func(item T) int {
		i := slices.IndexFunc(earlier, func(other T) bool { return name(other) == name(item) })
		if i < 0 {
			return len(earlier)
		}
		return i
	}
	slices.SortStableFunc(items, func(a, b T) int { return position(a) - position(b) })
}

// mapOrder writes the Service's annotations into the ConfigMap in the random order of a Go map.
func mapOrder(s *steps, sound steps) {
	s.ConfigMap = func(cache *cachev1.Cache, config *corev1.ConfigMap) {
		sound.ConfigMap(cache, config)
		for key, value := range cache.Spec.Service.Annotations {
			config.Data["server.conf"] += fmt.Sprintf("tag %s %s\n", key, value)
		}
	}
}

// generationFilter reconciles after an update only if a generation or the Deployment's status has changed.
func generationFilter(s *steps, sound steps) {
	rollout := predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		earlier, isDeployment := e.ObjectOld.(*appsv1.Deployment)
		return isDeployment && !equality.Semantic.DeepEqual(earlier.Status, e.ObjectNew.(*appsv1.Deployment).Status)
	}}
	s.Register = func(mgr ctrl.Manager, b *ctrl.Builder, r reconcile.Reconciler) error {
		return sound.Register(mgr, b.WithEventFilter(predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, rollout)), r)
	}
}
