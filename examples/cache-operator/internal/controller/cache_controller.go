// Package controller reconciles Caches.
package controller

import (
	"context"
	"errors"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	cachev1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
)

// finalizer holds a Cache until its ClusterRole is deleted. A namespaced object cannot own one.
const finalizer = "example.com/viewer-role"

// CacheReconciler keeps a ConfigMap, a Deployment, a Service and a ClusterRole for each Cache.
type CacheReconciler struct {
	client.Client
	// Live reads from the apiserver, where Client reads from a cache.
	Live  client.Reader
	Steps Steps
}

// +kubebuilder:rbac:groups=example.com,resources=caches,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=example.com,resources=caches/status;caches/finalizers,verbs=update
// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=get;list;watch;create;update
// +kubebuilder:rbac:groups="",resources=configmaps;services,verbs=get;list;watch;create;update
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;list;watch
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=clusterroles,verbs=get;list;watch;create;update;delete

// SetupWithManager starts the controller with the manager.
func (r *CacheReconciler) SetupWithManager(mgr ctrl.Manager) error {
	b := ctrl.NewControllerManagedBy(mgr).For(&cachev1.Cache{})
	for _, kind := range r.Steps.Owned {
		b = b.Owns(kind)
	}
	b = b.Watches(&corev1.Secret{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, secret client.Object) []ctrl.Request {
		return r.Steps.UsersOf(ctx, r, secret)
	}))
	b = b.Watches(&rbacv1.ClusterRole{}, handler.EnqueueRequestsFromMapFunc(cacheOfRole))
	return r.Steps.Register(mgr, b, r)
}

// Reconcile brings one Cache's children and status up to date.
func (r *CacheReconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	cache, err := r.Steps.Fetch(ctx, r, request.NamespacedName)
	if err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if cache.DeletionTimestamp != nil {
		if !controllerutil.ContainsFinalizer(cache, finalizer) {
			return ctrl.Result{}, nil
		}
		if err := r.Steps.Finalize(ctx, r, cache); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, client.IgnoreNotFound(r.editFinalizer(ctx, cache, controllerutil.RemoveFinalizer))
	}
	// The finalizer comes first, so that no crash leaves a ClusterRole without it.
	if err := r.editFinalizer(ctx, cache, controllerutil.AddFinalizer); err != nil {
		return ctrl.Result{}, err
	}
	seen, err := r.keepChildren(ctx, cache)
	if err != nil {
		return ctrl.Result{}, err
	}
	before := cache.Status.DeepCopy()
	if r.Steps.Status(cache, seen); !equality.Semantic.DeepEqual(before, &cache.Status) {
		err = r.Status().Update(ctx, cache)
	}
	return ctrl.Result{}, errors.Join(err, seen.Rejection)
}

// editFinalizer patches, since an update would also rewrite the spec in Go's spelling.
func (r *CacheReconciler) editFinalizer(ctx context.Context, cache *cachev1.Cache, edit func(client.Object, string) bool) error {
	patch := client.MergeFromWithOptions(cache.DeepCopy(), client.MergeFromWithOptimisticLock{})
	if !edit(cache, finalizer) {
		return nil
	}
	return r.Patch(ctx, cache, patch)
}

// Observation is what a reconcile has found.
type Observation struct {
	// Password is nil if the Cache names none, or its Secret lacks it.
	Password   []byte
	Deployment *appsv1.Deployment
	// Rejection is set if Kubernetes found a child invalid.
	Rejection error
}

func (r *CacheReconciler) keepChildren(ctx context.Context, cache *cachev1.Cache) (seen Observation, err error) {
	if seen.Password, err = r.Steps.Password(ctx, r, cache); err != nil {
		return seen, err
	}
	name := metav1.ObjectMeta{Namespace: cache.Namespace, Name: cache.Name}
	config, service := &corev1.ConfigMap{ObjectMeta: name}, &corev1.Service{ObjectMeta: name}
	role := &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: r.Steps.RoleName(cache)}}
	seen.Deployment = &appsv1.Deployment{ObjectMeta: name}
	for _, child := range []struct {
		object client.Object
		shape  func()
	}{
		{config, func() { r.Steps.ConfigMap(cache, config) }},
		{seen.Deployment, func() { r.Steps.Deployment(cache, seen.Password, seen.Deployment) }},
		{service, func() { r.Steps.Service(cache, service) }},
		{role, func() { r.Steps.Role(cache, role) }},
	} {
		if err := r.Steps.Keep(ctx, r, cache, child.object, child.shape); apierrors.IsInvalid(err) {
			seen.Rejection = errors.Join(seen.Rejection, err)
		} else if err != nil {
			return seen, err
		}
	}
	return seen, nil
}

// cacheOfRole is the reverse of roleName.
func cacheOfRole(_ context.Context, role client.Object) []ctrl.Request {
	if parts := strings.Split(role.GetName(), ":"); len(parts) == 3 && parts[0] == rolePrefix && parts[1] != "" && parts[2] != "" {
		return []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: parts[1], Name: parts[2]}}}
	}
	return nil
}
