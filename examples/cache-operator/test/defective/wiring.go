package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	cachev1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
)

// This file has children that refer to each other, rightly or not.

// namedPort sends the Service's traffic to a port of a name, which the container calls "cache".
func namedPort(name string) change {
	return func(s *steps, sound steps) {
		editDeployment(s, func(_ *cachev1.Cache, _, deployment *appsv1.Deployment) {
			serverOf(deployment).Ports = []corev1.ContainerPort{{Name: "cache", ContainerPort: 6379}}
		})
		s.Service = func(cache *cachev1.Cache, service *corev1.Service) {
			sound.Service(cache, service)
			service.Spec.Ports[0].TargetPort = intstr.FromString(name)
		}
	}
}

// servingSecret mounts a Secret that it does not make. If isOrdered, it asks OpenShift for it.
func servingSecret(isOrdered bool) change {
	return func(s *steps, sound steps) {
		editDeployment(s, func(cache *cachev1.Cache, _, deployment *appsv1.Deployment) {
			pod, source := &deployment.Spec.Template.Spec, &corev1.SecretVolumeSource{SecretName: cache.Name + "-tls"}
			pod.Volumes = append(pod.Volumes, corev1.Volume{Name: "tls", VolumeSource: corev1.VolumeSource{Secret: source}})
		})
		s.Service = func(cache *cachev1.Cache, service *corev1.Service) {
			if sound.Service(cache, service); isOrdered {
				metav1.SetMetaDataAnnotation(&service.ObjectMeta, "service.beta.openshift.io/serving-cert-secret-name", cache.Name+"-tls")
			}
		}
	}
}

// tagsFile writes one of the Service's annotations into a YAML file with a verb of fmt.
func tagsFile(verb string) change {
	return func(s *steps, sound steps) {
		s.ConfigMap = func(cache *cachev1.Cache, config *corev1.ConfigMap) {
			sound.ConfigMap(cache, config)
			config.Data["tags.yaml"] = fmt.Sprintf("first: "+verb+"\nsource: operator\n", cache.Spec.Service.Annotations["alpha"])
		}
	}
}

// verbatimSettings writes a map of the user's into a file line by line, for a server that does not read it as YAML.
func verbatimSettings(s *steps, sound steps) {
	s.ConfigMap = func(cache *cachev1.Cache, config *corev1.ConfigMap) {
		sound.ConfigMap(cache, config)
		settings := cache.Spec.Service.Annotations
		config.Data["settings.yaml"] = ""
		for _, key := range slices.Sorted(maps.Keys(settings)) {
			config.Data["settings.yaml"] += key + ": " + settings[key] + "\n"
		}
	}
}

// primarySelector follows the Pods, as an operator does that labels the one which has become the primary. None does here.
func primarySelector(s *steps, sound steps) {
	s.Register = func(mgr ctrl.Manager, b *ctrl.Builder, r reconcile.Reconciler) error {
		none := handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []ctrl.Request { return nil })
		return sound.Register(mgr, b.Watches(&corev1.Pod{}, none), r)
	}
	afterChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
		primary := &corev1.Service{ObjectMeta: childName(cache, "primary")}
		return r.Steps.Keep(ctx, r, cache, primary, func() {
			sound.Service(cache, primary)
			primary.Spec.Selector["role"] = "primary"
		})
	})
}

// labelsInSelector has the Service select the Cache's own labels too, which only new Pods get.
func labelsInSelector(s *steps, sound steps) {
	editDeployment(s, func(cache *cachev1.Cache, earlier, deployment *appsv1.Deployment) {
		template := &deployment.Spec.Template
		if template.Labels = labels.Merge(cache.Labels, template.Labels); earlier != nil {
			template.Labels = earlier.Spec.Template.Labels
		}
	})
	s.Service = func(cache *cachev1.Cache, service *corev1.Service) {
		sound.Service(cache, service)
		service.Spec.Selector = labels.Merge(cache.Labels, service.Spec.Selector)
	}
}

// keptClaim mounts the claim that spec.existingClaim or spec.disk names, and goes on mounting it when the field is removed.
func keptClaim(s *steps, _ steps) {
	spec := withExtraSpec(s)
	editDeployment(s, func(_ *cachev1.Cache, earlier, deployment *appsv1.Deployment) {
		claim := cmp.Or(spec.ExistingClaim, spec.Disk)
		if mountClaim(deployment, claim); claim == "" && earlier != nil {
			deployment.Spec.Template.Spec.Volumes = earlier.Spec.Template.Spec.Volumes
		}
	})
}

// mountClaim does nothing for the empty name.
func mountClaim(deployment *appsv1.Deployment, name string) {
	if pod := &deployment.Spec.Template.Spec; name != "" {
		source := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name}
		pod.Volumes = append(pod.Volumes, corev1.Volume{Name: "data", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: source}})
	}
}

// namedAccount runs the servers as a ServiceAccount that it does not make.
func namedAccount(s *steps, _ steps) {
	editDeployment(s, func(_ *cachev1.Cache, _, deployment *appsv1.Deployment) {
		deployment.Spec.Template.Spec.ServiceAccountName = "cache-servers"
	})
}
