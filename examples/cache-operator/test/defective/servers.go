package main

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	cachev1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
)

// This file has the defects and quirks that show only with several servers.

// filesPerServer makes a Cache with many servers costly, so that a check would rather try it with one.
const filesPerServer = 5

// serverFiles keeps ConfigMaps with the eviction policy for each server. It may bring only those of the first up to date.
func serverFiles(updatesAll bool) change {
	return func(s *steps, _ steps) {
		afterChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
			for i := range int(*cache.Spec.Replicas) * filesPerServer {
				config := &corev1.ConfigMap{ObjectMeta: childName(cache, fmt.Sprint("file-", i))}
				if err := r.Steps.Keep(ctx, r, cache, config, func() {
					if updatesAll || i < filesPerServer || isNew(config) {
						config.Data = map[string]string{"policy": fmt.Sprint(cache.Spec.EvictionPolicy)}
					}
				}); err != nil {
					return err
				}
			}
			return nil
		})
	}
}

// argsOfClusters passes the extra arguments on only if there are several servers.
func argsOfClusters(s *steps, sound steps) {
	s.Deployment = func(cache *cachev1.Cache, password []byte, deployment *appsv1.Deployment) {
		if *cache.Spec.Replicas < 2 {
			cache = cache.DeepCopy()
			cache.Spec.ExtraArgs = nil
		}
		sound.Deployment(cache, password, deployment)
	}
}
