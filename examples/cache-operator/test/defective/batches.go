package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"

	cachev1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
	"github.com/reconform/reconform/examples/cache-operator/internal/controller"
)

// This file has the operators that run Jobs, or Pods that end.

func keepJob(ctx context.Context, r *reconciler, cache *cachev1.Cache) (*batchv1.Job, error) {
	job := &batchv1.Job{ObjectMeta: childName(cache, "load")}
	return job, r.Steps.Keep(ctx, r, cache, job, func() {
		if isNew(job) {
			job.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
			job.Spec.Template.Spec.Containers = []corev1.Container{{Name: "load", Image: cache.Spec.Image}}
		}
	})
}

// runOnce makes a Cache stand for a batch of work. When its Job has succeeded, it says so in a field of the status, and is left alone.
func runOnce(field, finished string) change {
	return func(s *steps, _ steps) {
		s.Owned = append(s.Owned, &batchv1.Job{})
		beforeChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
			whole, err := readWhole(ctx, r, cache)
			if err != nil {
				return err
			}
			if state, _, _ := unstructured.NestedString(whole.Object, "status", field); state == finished {
				return errFinished
			}
			return nil
		})
		replaceStatus(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) (map[string]any, error) {
			job, err := keepJob(ctx, r, cache)
			if job.Status.Succeeded > 0 {
				return map[string]any{field: finished}, err
			}
			return map[string]any{field: "Running"}, err
		})
		endQuietlyOn(s, errFinished, 0)
	}
}

var errFinished = errors.New("the Cache has run to its end")

// peersOfJob tells a Job that it has just created about its peers, through a ConfigMap that is there before it.
// Unless isMadeFirst, the ConfigMap too is made only then.
func peersOfJob(isMadeFirst bool) change {
	return func(s *steps, _ steps) {
		keep := s.Keep
		s.Keep = func(ctx context.Context, r *reconciler, cache *cachev1.Cache, child client.Object, shape func()) error {
			job, isJob := child.(*batchv1.Job)
			if !isJob || r.Live.Get(ctx, client.ObjectKeyFromObject(job), &batchv1.Job{}) == nil {
				return keep(ctx, r, cache, child, shape)
			}
			peers := &corev1.ConfigMap{ObjectMeta: childName(cache, "peers")}
			if isMadeFirst {
				if err := keep(ctx, r, cache, peers, func() {}); err != nil {
					return err
				}
			}
			if err := keep(ctx, r, cache, job, shape); err != nil {
				return err
			}
			return keep(ctx, r, cache, peers, func() { peers.Data = map[string]string{"hosts": cache.Name} })
		}
	}
}

// startedOnce makes a Job and the other children in one pass, and never looks at them again. Unless hasServers, there is no Deployment.
func startedOnce(hasServers bool) change {
	return func(s *steps, sound steps) {
		s.Status = func(*cachev1.Cache, controller.Observation) {}
		s.Keep = func(ctx context.Context, r *reconciler, cache *cachev1.Cache, child client.Object, shape func()) error {
			if _, isDeployment := child.(*appsv1.Deployment); isDeployment && !hasServers {
				return nil
			}
			return sound.Keep(ctx, r, cache, child, shape)
		}
		beforeChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
			if r.Live.Get(ctx, client.ObjectKey{Namespace: cache.Namespace, Name: childName(cache, "load").Name}, &batchv1.Job{}) == nil {
				return errFinished
			}
			return nil
		})
		afterChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
			_, err := keepJob(ctx, r, cache)
			return err
		})
		endQuietlyOn(s, errFinished, 0)
	}
}

// scaledRun has a Job in place of the servers. Its parallelism follows the replicas, and the list of its hosts stays as it first was.
// If hasFixedSize, so does the size that the Job's Pods are told, and the list is right for them.
func scaledRun(hasFixedSize bool) change {
	return func(s *steps, sound steps) {
		s.Status = func(*cachev1.Cache, controller.Observation) {}
		s.ConfigMap = func(cache *cachev1.Cache, config *corev1.ConfigMap) {
			hosts := cmp.Or(config.Data["hosts"], fmt.Sprintf("%s-[1-%d]", cache.Name, *cache.Spec.Replicas))
			sound.ConfigMap(cache, config)
			config.Data["hosts"] = hosts
		}
		s.Keep = func(ctx context.Context, r *reconciler, cache *cachev1.Cache, child client.Object, shape func()) error {
			if _, isDeployment := child.(*appsv1.Deployment); !isDeployment {
				return sound.Keep(ctx, r, cache, child, shape)
			}
			job := &batchv1.Job{ObjectMeta: childName(cache, "load")}
			return sound.Keep(ctx, r, cache, job, func() {
				job.Spec.Parallelism = cache.Spec.Replicas
				if !isNew(job) {
					return
				}
				load := corev1.Container{Name: "load", Image: cache.Spec.Image}
				if hasFixedSize {
					load.Args = []string{fmt.Sprint("--size=", *cache.Spec.Replicas)}
				}
				job.Spec.Template.Spec = corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{load}}
			})
		}
	}
}

// checkingPod has a Pod try the configuration out. If awaits is set, the reconcile watches that Pod until it has
// succeeded, and no further one is made. Otherwise each reconcile makes one.
func checkingPod(awaits bool) change {
	return func(s *steps, _ steps) {
		afterChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
			if awaits && len(cache.Status.Conditions) > 0 {
				return nil
			}
			pod := &corev1.Pod{ObjectMeta: childName(cache, "check-"+rand.String(5))}
			err := r.Steps.Keep(ctx, r, cache, pod, func() {
				pod.Spec.RestartPolicy = corev1.RestartPolicyNever
				pod.Spec.Containers = []corev1.Container{{Name: "check", Image: cache.Spec.Image}}
			})
			if err != nil || !awaits {
				return err
			}
			return awaitSuccess(ctx, pod)
		})
	}
}

func awaitSuccess(ctx context.Context, pod *corev1.Pod) error {
	c, err := client.NewWithWatch(config.GetConfigOrDie(), client.Options{})
	if err != nil {
		return err
	}
	events, err := c.Watch(ctx, &corev1.PodList{}, client.InNamespace(pod.Namespace), client.MatchingFields{"metadata.name": pod.Name})
	if err != nil {
		return err
	}
	defer events.Stop()
	for event := range events.ResultChan() {
		now, isPod := event.Object.(*corev1.Pod)
		if !isPod || event.Type == watch.Deleted {
			break
		}
		if now.Status.Phase == corev1.PodSucceeded {
			return nil
		}
	}
	return errors.New("the Pod that checks the configuration has not succeeded")
}
