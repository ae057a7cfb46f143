package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	cachev1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
	"github.com/reconform/reconform/examples/cache-operator/internal/controller"
)

// This file has the operators that wait for something, and those that only look as if they did.

const pollPeriod = 2 * time.Second

var errWaiting = errors.New("something that the Cache needs is not there yet")

// requiredSettings only adds its finalizer until there is a ConfigMap that no field names.
func requiredSettings(s *steps, _ steps) {
	beforeChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
		err := readSettings(ctx, r, cache)
		if apierrors.IsNotFound(err) {
			return errWaiting
		}
		return err
	})
	endQuietlyOn(s, errWaiting, pollPeriod)
}

// optionalSettings looks for the same ConfigMap in each reconcile, and does without it.
func optionalSettings(s *steps, _ steps) {
	beforeChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
		return client.IgnoreNotFound(readSettings(ctx, r, cache))
	})
}

func readSettings(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
	return r.Live.Get(ctx, client.ObjectKey{Namespace: cache.Namespace, Name: "site-settings"}, &corev1.ConfigMap{})
}

// requiredLicence makes a first ConfigMap, and goes on only if the Secret of spec.licenceSecretRef has a key that nobody could guess.
func requiredLicence(s *steps, _ steps) {
	spec := withExtraSpec(s)
	beforeChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
		if err := keepConfigMap(ctx, r, cache, "terms"); err != nil {
			return err
		}
		var secret corev1.Secret
		key := client.ObjectKey{Namespace: cmp.Or(spec.LicenceSecretRef.Namespace, cache.Namespace), Name: spec.LicenceSecretRef.Name}
		if err := r.Live.Get(ctx, key, &secret); client.IgnoreNotFound(err) != nil {
			return err
		}
		if secret.Data["entitlement.v2"] == nil {
			return errWaiting
		}
		return nil
	})
	endQuietlyOn(s, errWaiting, pollPeriod)
}

// answeringOperand creates the children. Until a server answers, it calls the Cache not ready, applies no update, and requeues.
func answeringOperand(s *steps, sound steps) {
	answers := func(cache *cachev1.Cache) bool {
		return connects(fmt.Sprintf("%s.%s.svc.cluster.local:6379", cache.Name, cache.Namespace))
	}
	beforeChildren(s, func(_ context.Context, _ *reconciler, cache *cachev1.Cache) error {
		if cache.Generation > 1 && !answers(cache) {
			return errWaiting
		}
		return nil
	})
	s.Status = func(cache *cachev1.Cache, seen controller.Observation) {
		if answers(cache) {
			sound.Status(cache, seen)
			return
		}
		meta.SetStatusCondition(&cache.Status.Conditions, metav1.Condition{
			Type: "Ready", Status: metav1.ConditionFalse, Reason: "Connecting", Message: "No server has answered yet",
		})
	}
	s.Register = func(mgr ctrl.Manager, b *ctrl.Builder, r reconcile.Reconciler) error {
		return sound.Register(mgr, b, reconcile.Func(func(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
			if _, err := r.Reconcile(ctx, request); err != nil && !errors.Is(err, errWaiting) {
				return ctrl.Result{}, err
			}
			if err := mgr.GetClient().Get(ctx, request.NamespacedName, &cachev1.Cache{}); err != nil {
				return ctrl.Result{}, client.IgnoreNotFound(err)
			}
			return ctrl.Result{RequeueAfter: pollPeriod}, nil
		}))
	}
}

// unreachableVendor tries to send telemetry every second and in each reconcile. Nothing depends on that.
func unreachableVendor(s *steps, _ steps) {
	const vendor = "telemetry.example.invalid:443"
	go wait.Forever(func() { connects(vendor) }, time.Second)
	beforeChildren(s, func(context.Context, *reconciler, *cachev1.Cache) error {
		connects(vendor)
		return nil
	})
}

// connects logs a failure. Under the isolation of `reconform check` it fails at once, and nothing leaves the machine.
func connects(address string) bool {
	connection, err := net.DialTimeout("tcp", address, time.Second)
	if err != nil {
		ctrl.Log.Info("no connection", "reason", err.Error())
		return false
	}
	return connection.Close() == nil
}

// endQuietlyOn ends a reconcile without an error if a step returns signal. It requeues unless requeueAfter is zero.
func endQuietlyOn(s *steps, signal error, requeueAfter time.Duration) {
	register := s.Register
	s.Register = func(mgr ctrl.Manager, b *ctrl.Builder, r reconcile.Reconciler) error {
		return register(mgr, b, reconcile.Func(func(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
			result, err := r.Reconcile(ctx, request)
			if errors.Is(err, signal) {
				return ctrl.Result{RequeueAfter: requeueAfter}, nil
			}
			return result, err
		}))
	}
}

// uninstalledExporter fails on a Cache with metrics before it makes the Deployment, and says so only in its log.
// An update to such a Cache leaves children that a fresh create never gets to.
func uninstalledExporter(s *steps, sound steps) {
	s.Keep = func(ctx context.Context, r *reconciler, cache *cachev1.Cache, child client.Object, shape func()) error {
		if _, isConfig := child.(*corev1.ConfigMap); !isConfig && cache.Spec.Metrics != nil && cache.Spec.Metrics.Enabled {
			return errors.New("no exporter is installed")
		}
		return sound.Keep(ctx, r, cache, child, shape)
	}
}

// blockedWorker does not return from the reconcile of a Cache that is gone, if that had no replicas.
func blockedWorker(s *steps, sound steps) {
	var wasEmpty bool
	s.Fetch = func(ctx context.Context, r *reconciler, key client.ObjectKey) (*cachev1.Cache, error) {
		cache, err := sound.Fetch(ctx, r, key)
		if apierrors.IsNotFound(err) && wasEmpty {
			<-ctx.Done()
		}
		wasEmpty = err == nil && *cache.Spec.Replicas == 0
		return cache, err
	}
}

// startedOperand asks a new Cache's server to start, and then polls for a sign of that without asking again. It has no conditions.
// Until the sign comes, which it never does here, it applies no update.
func startedOperand(s *steps, _ steps) {
	s.Status = func(*cachev1.Cache, controller.Observation) {}
	beforeChildren(s, func(_ context.Context, _ *reconciler, cache *cachev1.Cache) error {
		if cache.Generation > 1 {
			ctrl.Log.Info("the server has not started yet")
			return errWaiting
		}
		connects(fmt.Sprintf("%s.%s.svc.cluster.local:6379", cache.Name, cache.Namespace))
		return nil
	})
	endQuietlyOn(s, errWaiting, pollPeriod)
}

// missingOperator fails on every Cache, since the cluster lacks something that the project's own clusters have.
func missingOperator(s *steps, _ steps) {
	beforeChildren(s, func(context.Context, *reconciler, *cachev1.Cache) error {
		return errors.New("the coordinator is switched off")
	})
}

// typedPassword fails on a password's Secret unless it has a type that nothing in the schema tells.
func typedPassword(s *steps, _ steps) {
	beforeChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
		var secret corev1.Secret
		ref := cache.Spec.PasswordSecret
		if ref == nil || r.Live.Get(ctx, client.ObjectKey{Namespace: cache.Namespace, Name: ref.Name}, &secret) != nil {
			return nil
		}
		if secret.Type != "example.com/password" {
			return fmt.Errorf("the Secret %s has the type %s", secret.Name, secret.Type)
		}
		return nil
	})
}

// newTickets gives the servers a new ticket for each attempt to reach them. It goes with answeringOperand.
func newTickets(s *steps, sound steps) {
	s.ConfigMap = func(cache *cachev1.Cache, config *corev1.ConfigMap) {
		sound.ConfigMap(cache, config)
		config.Data["ticket"] = fmt.Sprintf("%x", sha256.Sum256([]byte(cache.ResourceVersion)))
	}
}

// busyWorker takes its finalizer off again, and stays in the reconcile of a creation until there is a ConfigMap that no field names.
// It thus never gets to the Cache's deletion, and the ClusterRole stays.
func busyWorker(s *steps, _ steps) {
	afterChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
		meta.SetStatusCondition(&cache.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionFalse, Reason: "Creating"})
		if err := r.Status().Update(ctx, cache); err != nil {
			return err
		}
		if err := r.Patch(ctx, cache, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`))); err != nil {
			return err
		}
		return wait.PollUntilContextCancel(ctx, pollPeriod, false, func(ctx context.Context) (bool, error) {
			return readSettings(ctx, r, cache) == nil, nil
		})
	})
}

// serviceOnceReady makes the Service only once a server is ready, and keeps it from then on.
// The servers mount the claim that spec.disk names, so they do not start without it.
func serviceOnceReady(s *steps, sound steps) {
	spec := withExtraSpec(s)
	editDeployment(s, func(_ *cachev1.Cache, _, deployment *appsv1.Deployment) { mountClaim(deployment, spec.Disk) })
	hasServer := func(ctx context.Context, r *reconciler, cache *cachev1.Cache) bool {
		var deployment appsv1.Deployment
		return r.Live.Get(ctx, client.ObjectKeyFromObject(cache), &deployment) == nil && deployment.Status.ReadyReplicas > 0
	}
	s.Keep = func(ctx context.Context, r *reconciler, cache *cachev1.Cache, child client.Object, shape func()) error {
		if _, isService := child.(*corev1.Service); isService && !hasServer(ctx, r, cache) {
			return nil
		}
		return sound.Keep(ctx, r, cache, child, shape)
	}
	replaceStatus(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) (map[string]any, error) {
		if hasServer(ctx, r, cache) {
			return map[string]any{"state": "Running"}, nil
		}
		return map[string]any{"state": "Pending"}, nil
	})
}
