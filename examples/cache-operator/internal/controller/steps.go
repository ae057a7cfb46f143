package controller

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	cachev1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
)

// Steps are the parts of a reconcile. A test can replace any one of them.
type Steps struct {
	// Owned lists the kinds whose changes bring their owner up again.
	Owned []client.Object
	// UsersOf lists the Caches that a change to a Secret concerns.
	UsersOf func(context.Context, *CacheReconciler, client.Object) []ctrl.Request
	// Register adds the controller to the manager, once its watches are set up.
	Register func(ctrl.Manager, *ctrl.Builder, reconcile.Reconciler) error

	Fetch    func(context.Context, *CacheReconciler, client.ObjectKey) (*cachev1.Cache, error)
	Password func(context.Context, *CacheReconciler, *cachev1.Cache) ([]byte, error)
	// Keep creates or updates a child, which has only its name, with the help of shape.
	Keep func(ctx context.Context, r *CacheReconciler, cache *cachev1.Cache, child client.Object, shape func()) error

	// These shape a child, which is either new or as it is in the cluster.
	ConfigMap  func(*cachev1.Cache, *corev1.ConfigMap)
	Deployment func(cache *cachev1.Cache, password []byte, deployment *appsv1.Deployment)
	Service    func(*cachev1.Cache, *corev1.Service)
	Role       func(*cachev1.Cache, *rbacv1.ClusterRole)
	RoleName   func(*cachev1.Cache) string

	Status   func(*cachev1.Cache, Observation)
	Finalize func(context.Context, *CacheReconciler, *cachev1.Cache) error
}

// DefaultSteps are the operator's own.
func DefaultSteps() Steps {
	return Steps{
		Owned:   []client.Object{&corev1.ConfigMap{}, &appsv1.Deployment{}, &corev1.Service{}},
		UsersOf: usersOf, Register: register, Fetch: fetch, Password: password, Keep: keep,
		ConfigMap: shapeConfigMap, Deployment: shapeDeployment, Service: shapeService, Role: shapeRole, RoleName: roleName,
		Status: setStatus, Finalize: finalize,
	}
}

func usersOf(ctx context.Context, r *CacheReconciler, secret client.Object) (requests []ctrl.Request) {
	var caches cachev1.CacheList
	if err := r.List(ctx, &caches, client.InNamespace(secret.GetNamespace())); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "listing the users of a Secret")
	}
	for _, cache := range caches.Items {
		if ref := cache.Spec.PasswordSecret; ref != nil && ref.Name == secret.GetName() {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(&cache)})
		}
	}
	return requests
}

func register(_ ctrl.Manager, b *ctrl.Builder, r reconcile.Reconciler) error {
	return b.Complete(r)
}

// fetch bypasses the cache. From a stale copy the operator could delete the
// ClusterRole of a new Cache with the same name, or bring back that of a deleted one.
func fetch(ctx context.Context, r *CacheReconciler, key client.ObjectKey) (*cachev1.Cache, error) {
	cache := &cachev1.Cache{}
	return cache, r.Live.Get(ctx, key, cache)
}

func password(ctx context.Context, r *CacheReconciler, cache *cachev1.Cache) ([]byte, error) {
	ref := cache.Spec.PasswordSecret
	if ref == nil {
		return nil, nil
	}
	var secret corev1.Secret
	err := r.Live.Get(ctx, client.ObjectKey{Namespace: cache.Namespace, Name: ref.Name}, &secret)
	return secret.Data[ref.Key], client.IgnoreNotFound(err)
}

func keep(ctx context.Context, r *CacheReconciler, cache *cachev1.Cache, child client.Object, shape func()) error {
	_, err := controllerutil.CreateOrUpdate(ctx, r.Client, child, func() error {
		child.SetLabels(labels.Merge(child.GetLabels(), labelsOf(cache)))
		if shape(); child.GetNamespace() == "" {
			return nil
		}
		return controllerutil.SetControllerReference(cache, child, r.Scheme())
	})
	return err
}

func isRolledOut(d *appsv1.Deployment) bool {
	wanted, status := *d.Spec.Replicas, d.Status
	isCurrent := status.ObservedGeneration == d.Generation
	return isCurrent && status.Replicas == wanted && status.UpdatedReplicas == wanted && status.ReadyReplicas == wanted
}

func setStatus(cache *cachev1.Cache, seen Observation) {
	ready := metav1.Condition{Type: "Ready", Status: metav1.ConditionFalse, ObservedGeneration: cache.Generation}
	switch {
	case seen.Rejection != nil:
		ready.Reason, ready.Message = "Rejected", seen.Rejection.Error()
	case cache.Spec.PasswordSecret != nil && seen.Password == nil:
		ready.Reason, ready.Message = "PasswordMissing", "Secret "+cache.Spec.PasswordSecret.Name+" has no key "+cache.Spec.PasswordSecret.Key
	case !isRolledOut(seen.Deployment):
		ready.Reason, ready.Message = "RollingOut", "Not every server is ready"
	default:
		ready.Status, ready.Reason, ready.Message = metav1.ConditionTrue, "Available", "Every server is ready"
	}
	meta.SetStatusCondition(&cache.Status.Conditions, ready)
	cache.Status.ObservedGeneration, cache.Status.ReadyReplicas = cache.Generation, seen.Deployment.Status.ReadyReplicas
}

func finalize(ctx context.Context, r *CacheReconciler, cache *cachev1.Cache) error {
	return client.IgnoreNotFound(r.Delete(ctx, &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: r.Steps.RoleName(cache)}}))
}
