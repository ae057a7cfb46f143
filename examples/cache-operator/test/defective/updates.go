package main

import (
	"cmp"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	cachev1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
)

// This file has the ways to get an update wrong, and the habits that look like them.

// fixedReplicas sets the replicas only when it creates the Deployment.
func fixedReplicas(s *steps, _ steps) {
	editDeployment(s, func(_ *cachev1.Cache, earlier, deployment *appsv1.Deployment) {
		if earlier != nil {
			deployment.Spec.Replicas = earlier.Spec.Replicas
		}
	})
}

// fixedChecksum changes the ConfigMap but not the checksum on the Pod template, so no server reads the change.
func fixedChecksum(s *steps, _ steps) {
	editDeployment(s, func(_ *cachev1.Cache, earlier, deployment *appsv1.Deployment) {
		if earlier != nil {
			deployment.Spec.Template.Annotations = earlier.Spec.Template.Annotations
		}
	})
}

// repeatedArgument gives the servers of a Cache that has been updated their first argument twice, which they do not take.
func repeatedArgument(s *steps, _ steps) {
	editDeployment(s, func(cache *cachev1.Cache, _, deployment *appsv1.Deployment) {
		if server := &deployment.Spec.Template.Spec.Containers[0]; cache.Generation > 1 {
			server.Args = append(server.Args, server.Args[0])
		}
	})
}

// fixedSettings adds and removes the keys of spec.settings, and never changes the value of one.
func fixedSettings(s *steps, sound steps) {
	spec := withExtraSpec(s)
	s.ConfigMap = func(cache *cachev1.Cache, config *corev1.ConfigMap) {
		earlier := config.Data
		sound.ConfigMap(cache, config)
		for key, value := range spec.Settings {
			config.Data[key] = cmp.Or(earlier[key], fmt.Sprint(value))
		}
	}
}

// fixedNodePort uses spec.nodePort only when it creates the Service.
func fixedNodePort(s *steps, sound steps) {
	spec := withExtraSpec(s)
	s.Service = func(cache *cachev1.Cache, service *corev1.Service) {
		sound.Service(cache, service)
		if isNew(service) && service.Spec.Type == corev1.ServiceTypeNodePort {
			service.Spec.Ports[0].NodePort = spec.NodePort
		}
	}
}

// fixedPullPolicy uses spec.imagePullPolicy only when it creates the Deployment.
func fixedPullPolicy(s *steps, _ steps) {
	spec := withExtraSpec(s)
	editDeployment(s, func(_ *cachev1.Cache, _, deployment *appsv1.Deployment) {
		serverOf(deployment).ImagePullPolicy = spec.ImagePullPolicy
	})
	keptPullPolicy(s, *s)
}

// keptPullPolicy leaves the pull policy as it finds it. Kubernetes chose that by the tag of the first image.
func keptPullPolicy(s *steps, _ steps) {
	editDeployment(s, func(_ *cachev1.Cache, earlier, deployment *appsv1.Deployment) {
		if earlier != nil {
			serverOf(deployment).ImagePullPolicy = serverOf(earlier).ImagePullPolicy
		}
	})
}

// changingSelector puts the eviction policy into the Deployment's selector. Once that changes, Kubernetes rejects every write.
func changingSelector(s *steps, _ steps) {
	editDeployment(s, func(cache *cachev1.Cache, _, deployment *appsv1.Deployment) {
		deployment.Spec.Selector.MatchLabels["example.com/policy"] = cache.Spec.EvictionPolicy
		deployment.Spec.Template.Labels = deployment.Spec.Selector.MatchLabels
	})
}

// immutableConfig makes the ConfigMap immutable, and then does not try to change it.
func immutableConfig(s *steps, sound steps) {
	s.ConfigMap = func(cache *cachev1.Cache, config *corev1.ConfigMap) {
		if isNew(config) {
			sound.ConfigMap(cache, config)
			config.Immutable = new(true)
		}
	}
}

// logLevel passes spec.logLevel on, with a default that the schema does not show.
func logLevel(s *steps, sound steps) {
	spec := withExtraSpec(s)
	s.ConfigMap = func(cache *cachev1.Cache, config *corev1.ConfigMap) {
		sound.ConfigMap(cache, config)
		config.Data["loglevel"] = cmp.Or(spec.LogLevel, "notice")
	}
}

// serverVersion tags the image with spec.version. It keeps the running version whenever keeps says so.
func serverVersion(keeps func(running, asked string) bool) change {
	return func(s *steps, _ steps) {
		spec := withExtraSpec(s)
		editDeployment(s, func(_ *cachev1.Cache, earlier, deployment *appsv1.Deployment) {
			image := "valkey/valkey:" + spec.Version
			if earlier != nil && keeps(serverOf(earlier).Image, image) {
				image = serverOf(earlier).Image
			}
			serverOf(deployment).Image = image
		})
	}
}
