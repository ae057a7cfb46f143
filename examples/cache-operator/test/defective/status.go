package main

import (
	"context"
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	cachev1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
	"github.com/reconform/reconform/examples/cache-operator/internal/controller"
)

// This file has what the operator says of a Cache: in its status, in Events and in the log.

// laggingStatus keeps its condition current, and leaves status.observedGeneration at the first generation.
func laggingStatus(s *steps, sound steps) {
	s.Status = func(cache *cachev1.Cache, seen controller.Observation) {
		sound.Status(cache, seen)
		cache.Status.ObservedGeneration = 1
	}
}

// updateCondition adds a condition that is healthy when False, and that only an updated Cache has.
func updateCondition(s *steps, sound steps) {
	s.Status = func(cache *cachev1.Cache, seen controller.Observation) {
		sound.Status(cache, seen)
		if cache.Generation > 1 {
			meta.SetStatusCondition(&cache.Status.Conditions, metav1.Condition{
				Type: "UpdateInProgress", Status: metav1.ConditionFalse, ObservedGeneration: cache.Generation,
				Reason: "RolloutDone", Message: "No rollout is under way",
			})
		}
	}
}

// loggedError logs an error at the end of each reconcile, about something that its children do not depend on.
func loggedError(s *steps, sound steps) {
	s.Status = func(cache *cachev1.Cache, seen controller.Observation) {
		sound.Status(cache, seen)
		ctrl.Log.Error(errors.New("no dashboard is configured"), "publishing the dashboard")
	}
}

// A trouble is a reason to complain about a Cache, given its Deployment.
type trouble func(*cachev1.Cache, *appsv1.Deployment) bool

// isScalingRefused holds only for the updates that fixedReplicas does not carry out.
func isScalingRefused(cache *cachev1.Cache, deployment *appsv1.Deployment) bool {
	return *deployment.Spec.Replicas != *cache.Spec.Replicas
}

// wasUpdated holds after every update, so a complaint for this reason refuses none.
func wasUpdated(cache *cachev1.Cache, _ *appsv1.Deployment) bool { return cache.Generation > 1 }

// warnIf complains in a Warning of events.k8s.io.
func warnIf(holds trouble, reason, note string) change {
	return func(s *steps, sound steps) {
		var recorder events.EventRecorder
		s.Register = func(mgr ctrl.Manager, b *ctrl.Builder, r reconcile.Reconciler) error {
			recorder = mgr.GetEventRecorder("cache-operator")
			return sound.Register(mgr, b, r)
		}
		s.Status = func(cache *cachev1.Cache, seen controller.Observation) {
			sound.Status(cache, seen)
			if holds(cache, seen.Deployment) {
				recorder.Eventf(cache, nil, corev1.EventTypeWarning, reason, "Update", "%s", note)
			}
		}
	}
}

// failIf complains in status.phase and status.message, and has no conditions.
func failIf(holds trouble, message string) change {
	return func(s *steps, _ steps) {
		replaceStatus(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) (map[string]any, error) {
			var deployment appsv1.Deployment
			if err := r.Live.Get(ctx, client.ObjectKeyFromObject(cache), &deployment); err != nil {
				return nil, err
			}
			if holds(cache, &deployment) {
				return map[string]any{"phase": "Failed", "message": message}, nil
			}
			return map[string]any{"phase": "Running"}, nil
		})
	}
}

// completedRollout says "completed" of a Cache that goes on running, and that has no Job.
func completedRollout(s *steps, _ steps) {
	replaceStatus(s, func(context.Context, *reconciler, *cachev1.Cache) (map[string]any, error) {
		return map[string]any{"phase": "completed"}, nil
	})
}

// replaceStatus writes a status whose fields the Go type lacks, in place of the usual one.
func replaceStatus(s *steps, statusOf func(context.Context, *reconciler, *cachev1.Cache) (map[string]any, error)) {
	s.Status = func(*cachev1.Cache, controller.Observation) {}
	afterChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
		status, err := statusOf(ctx, r, cache)
		if err != nil {
			return err
		}
		whole, err := readWhole(ctx, r, cache)
		if err != nil || equality.Semantic.DeepEqual(whole.Object["status"], status) {
			return err
		}
		whole.Object["status"] = status
		return r.Status().Update(ctx, whole)
	})
}

// unsupportedPolicy keeps failing on one of the policies. If isReported, it says so in a condition.
func unsupportedPolicy(isReported bool) change {
	return func(s *steps, _ steps) {
		beforeChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
			if cache.Spec.EvictionPolicy != "allkeys-lfu" {
				return nil
			}
			unsupported := errors.New("the servers count no accesses")
			condition := metav1.Condition{Type: "Ready", Status: metav1.ConditionFalse, Reason: "Unsupported", Message: unsupported.Error()}
			if isReported && meta.SetStatusCondition(&cache.Status.Conditions, condition) {
				return errors.Join(unsupported, r.Status().Update(ctx, cache))
			}
			return unsupported
		})
	}
}

// silentRejection gives the exporter's port a name that is too long, and does not report that Kubernetes rejects the Deployment.
func silentRejection(s *steps, _ steps) {
	editDeployment(s, func(cache *cachev1.Cache, _, deployment *appsv1.Deployment) {
		if hasMetrics(cache) {
			serverOf(deployment).Ports = []corev1.ContainerPort{{Name: "prometheus-exporter", ContainerPort: 9121}}
		}
	})
	s.Status = func(*cachev1.Cache, controller.Observation) {}
}

// namelessService tries to create a second Service, which has no name, and says nothing. Unless isNeeded, it goes on without it.
func namelessService(isNeeded bool) change {
	return func(s *steps, _ steps) {
		afterChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
			if !hasMetrics(cache) {
				return nil
			}
			service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: cache.Namespace}}
			service.Spec.Ports = []corev1.ServicePort{{Port: 9121}}
			if err := r.Create(ctx, service); isNeeded {
				return err
			}
			return nil
		})
		s.Status = func(*cachev1.Cache, controller.Observation) {}
	}
}

// stickyReady stops looking at the Pods once a generation has been ready.
func stickyReady(s *steps, sound steps) {
	s.Status = func(cache *cachev1.Cache, seen controller.Observation) {
		if !meta.IsStatusConditionTrue(cache.Status.Conditions, "Ready") || cache.Status.ObservedGeneration < cache.Generation {
			sound.Status(cache, seen)
		}
	}
}

// unreadyAfterUpdate never calls a Cache ready again once it has been changed.
func unreadyAfterUpdate(s *steps, sound steps) {
	s.Status = func(cache *cachev1.Cache, seen controller.Observation) {
		if cache.Generation > 1 {
			seen.Deployment = seen.Deployment.DeepCopy()
			seen.Deployment.Status.ObservedGeneration = 1
		}
		sound.Status(cache, seen)
	}
}
