package main

import (
	"context"
	"fmt"
	"math/rand/v2"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
	"github.com/reconform/reconform/examples/cache-operator/internal/controller"
)

// checkDefects are named after the check that must find each. The defect for "conversion" is in the manifests, and not here.
var checkDefects = map[string]change{
	// It takes an optional field for granted.
	"panic": func(s *steps, sound steps) {
		s.ConfigMap = func(cache *cachev1.Cache, config *corev1.ConfigMap) {
			sound.ConfigMap(cache, config)
			config.Data["maxmemory"] = cache.Spec.Resources.Limits.Memory().String()
		}
	},
	// With extra arguments, each pass makes a change that brings on the next.
	"settles": func(s *steps, sound steps) {
		s.ConfigMap = func(cache *cachev1.Cache, config *corev1.ConfigMap) {
			if sound.ConfigMap(cache, config); len(cache.Spec.ExtraArgs) > 0 {
				config.Data["based-on"] = config.ResourceVersion
			}
		}
	},
	// It adds annotations, and never removes one.
	"update": func(s *steps, sound steps) {
		s.Service = func(cache *cachev1.Cache, service *corev1.Service) {
			earlier := service.Annotations
			sound.Service(cache, service)
			service.Annotations = labels.Merge(earlier, cache.Spec.Service.Annotations)
		}
	},
	// It keeps a token in memory only.
	"restart": func(s *steps, sound steps) {
		token := fmt.Sprint(rand.Int64())
		s.ConfigMap = func(cache *cachev1.Cache, config *corev1.ConfigMap) {
			sound.ConfigMap(cache, config)
			config.Data["token"] = token
		}
	},
	// It does not watch its Services.
	"drift": func(s *steps, _ steps) { s.Owned = []client.Object{&corev1.ConfigMap{}, &appsv1.Deployment{}} },
	// Its finalizer forgets the ClusterRole.
	"cleanup": func(s *steps, _ steps) {
		s.Finalize = func(context.Context, *reconciler, *cachev1.Cache) error { return nil }
	},
	// Caches of one name share their ClusterRole.
	"neighbours": func(s *steps, _ steps) {
		s.RoleName = func(cache *cachev1.Cache) string { return "viewer-of-" + cache.Name }
	},
	// It does not notice a Secret that comes later.
	"order": func(s *steps, _ steps) {
		s.UsersOf = func(context.Context, *reconciler, client.Object) []ctrl.Request { return nil }
	},
	// It records Events, for which its role has no rule.
	"permissions": func(s *steps, sound steps) {
		s.Password = func(ctx context.Context, r *reconciler, cache *cachev1.Cache) ([]byte, error) {
			_ = r.Create(ctx, &corev1.Event{ObjectMeta: metav1.ObjectMeta{Namespace: cache.Namespace, GenerateName: cache.Name}})
			return sound.Password(ctx, r, cache)
		}
	},
	// It notes only the first generation.
	"status": func(s *steps, sound steps) {
		s.Status = func(cache *cachev1.Cache, seen controller.Observation) {
			sound.Status(cache, seen)
			cache.Status.ObservedGeneration, cache.Status.Conditions[0].ObservedGeneration = 1, 1
		}
	},
	// It passes no extra arguments on.
	"effect": func(s *steps, sound steps) {
		s.Deployment = func(cache *cachev1.Cache, password []byte, deployment *appsv1.Deployment) {
			cache = cache.DeepCopy()
			cache.Spec.ExtraArgs = nil
			sound.Deployment(cache, password, deployment)
		}
	},
	// It makes the Service only in the pass that makes the ConfigMap.
	"faults": func(s *steps, sound steps) {
		var first bool
		s.Keep = func(ctx context.Context, r *reconciler, cache *cachev1.Cache, child client.Object, shape func()) error {
			missing := r.Live.Get(ctx, client.ObjectKeyFromObject(child), child.DeepCopyObject().(client.Object)) != nil
			switch child.(type) {
			case *corev1.ConfigMap:
				first = missing
			case *corev1.Service:
				if missing && !first {
					return nil
				}
			}
			return sound.Keep(ctx, r, cache, child, shape)
		}
	},
	// It lets go of a Cache although its ClusterRole could not be deleted.
	"faults-deletion": func(s *steps, sound steps) {
		s.Finalize = func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
			_ = sound.Finalize(ctx, r, cache)
			return nil
		}
	},
	// As the older release, it has a label that the newer one does not take off.
	"upgrade": func(s *steps, sound steps) {
		s.Service = func(cache *cachev1.Cache, service *corev1.Service) {
			sound.Service(cache, service)
			service.Labels["example.com/tier"] = "legacy"
		}
	},
	// Its Service selects a label that the Pods lack.
	"wiring": func(s *steps, sound steps) {
		s.Service = func(cache *cachev1.Cache, service *corev1.Service) {
			sound.Service(cache, service)
			service.Spec.Selector["app.kubernetes.io/component"] = "server"
		}
	},
	// It cannot handle one of the policies, and tells only its log.
	"stall": unsupportedPolicy(false),
	// It calls a Cache ready as soon as it has made the children.
	"readiness": func(s *steps, sound steps) {
		s.Status = func(cache *cachev1.Cache, seen controller.Observation) {
			seen.Deployment = seen.Deployment.DeepCopy()
			wanted := *seen.Deployment.Spec.Replicas
			seen.Deployment.Status = appsv1.DeploymentStatus{
				ObservedGeneration: seen.Deployment.Generation, Replicas: wanted, UpdatedReplicas: wanted, ReadyReplicas: wanted,
			}
			sound.Status(cache, seen)
		}
	},
	// It drops whatever owners a Service has.
	"ownership": func(s *steps, sound steps) {
		s.Service = func(cache *cachev1.Cache, service *corev1.Service) {
			sound.Service(cache, service)
			service.OwnerReferences = nil
		}
	},
	// It logs the password.
	"secrets": func(s *steps, sound steps) {
		s.Password = func(ctx context.Context, r *reconciler, cache *cachev1.Cache) ([]byte, error) {
			password, err := sound.Password(ctx, r, cache)
			ctrl.LoggerFrom(ctx).Info("read the Secret", "value", string(password))
			return password, err
		}
	},
	// Its workers share a counter without a lock.
	"race": countedReconciles(false),
	// It leaves the limits out when there is an exporter, against a rule that the test states.
	"invariant": func(s *steps, _ steps) {
		editDeployment(s, func(cache *cachev1.Cache, _, deployment *appsv1.Deployment) {
			if hasMetrics(cache) {
				serverOf(deployment).Resources = corev1.ResourceRequirements{}
			}
		})
	},
}
