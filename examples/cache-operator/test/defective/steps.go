package main

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cachev1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
)

// This file has what the defects and quirks share to hook into a reconcile.

// A task is a further part of a reconcile.
type task func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error

// beforeChildren runs a task once the Cache has its finalizer, after the tasks that were added earlier. An error ends the reconcile.
func beforeChildren(s *steps, do task) {
	password := s.Password
	s.Password = func(ctx context.Context, r *reconciler, cache *cachev1.Cache) ([]byte, error) {
		found, err := password(ctx, r, cache)
		if err != nil {
			return nil, err
		}
		return found, do(ctx, r, cache)
	}
}

// afterChildren runs a task after the ClusterRole, which is the last of the usual children.
func afterChildren(s *steps, do task) {
	keep := s.Keep
	s.Keep = func(ctx context.Context, r *reconciler, cache *cachev1.Cache, child client.Object, shape func()) error {
		err := keep(ctx, r, cache, child, shape)
		if _, isLast := child.(*rbacv1.ClusterRole); err != nil || !isLast {
			return err
		}
		return do(ctx, r, cache)
	}
}

// editDeployment lets edit change the Deployment after it has been shaped. earlier is nil if the Deployment is new.
func editDeployment(s *steps, edit func(cache *cachev1.Cache, earlier, deployment *appsv1.Deployment)) {
	shape := s.Deployment
	s.Deployment = func(cache *cachev1.Cache, password []byte, deployment *appsv1.Deployment) {
		var earlier *appsv1.Deployment
		if !isNew(deployment) {
			earlier = deployment.DeepCopy()
		}
		shape(cache, password, deployment)
		edit(cache, earlier, deployment)
	}
}

// extraSpec has the fields that some tests add to the schema. The example's Go types lack them.
type extraSpec struct {
	Settings         map[string]any            `json:"settings"`
	NodePort         int32                     `json:"nodePort"`
	ImagePullPolicy  corev1.PullPolicy         `json:"imagePullPolicy"`
	LogLevel         string                    `json:"logLevel"`
	LicenceSecretRef corev1.SecretReference    `json:"licenceSecretRef"`
	Version          string                    `json:"version"`
	ExistingClaim    string                    `json:"existingClaim"`
	Disk             string                    `json:"disk"`
	ProfileName      string                    `json:"profileName"`
	SecurityContext  corev1.PodSecurityContext `json:"securityContext"`
}

// withExtraSpec reads the extra fields anew in each reconcile. The controller has one worker, so one copy is enough.
func withExtraSpec(s *steps) *extraSpec {
	spec := &extraSpec{}
	beforeChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
		whole, err := readWhole(ctx, r, cache)
		if err != nil {
			return err
		}
		*spec = extraSpec{}
		content, _ := whole.Object["spec"].(map[string]any)
		return runtime.DefaultUnstructuredConverter.FromUnstructured(content, spec)
	})
	return spec
}

// readWhole reads a Cache with the fields that its Go type lacks.
func readWhole(ctx context.Context, r *reconciler, cache *cachev1.Cache) (*unstructured.Unstructured, error) {
	whole := &unstructured.Unstructured{}
	whole.SetGroupVersionKind(cachev1.GroupVersion.WithKind("Cache"))
	return whole, r.Live.Get(ctx, client.ObjectKeyFromObject(cache), whole)
}

// keepConfigMap keeps a further ConfigMap, which the Cache owns.
func keepConfigMap(ctx context.Context, r *reconciler, cache *cachev1.Cache, suffix string) error {
	config := &corev1.ConfigMap{ObjectMeta: childName(cache, suffix)}
	return r.Steps.Keep(ctx, r, cache, config, func() { config.Data = map[string]string{"purpose": suffix} })
}

func childName(cache *cachev1.Cache, suffix string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: cache.Namespace, Name: cache.Name + "-" + suffix}
}

func isNew(child client.Object) bool { return child.GetResourceVersion() == "" }

func hasMetrics(cache *cachev1.Cache) bool {
	return cache.Spec.Metrics != nil && cache.Spec.Metrics.Enabled
}

func serverOf(deployment *appsv1.Deployment) *corev1.Container {
	return &deployment.Spec.Template.Spec.Containers[0]
}
