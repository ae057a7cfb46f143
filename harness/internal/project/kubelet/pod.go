package kubelet

import (
	"context"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/internal/follow"
)

// errNoPodWanted means that the Deployment has been deleted or scaled to zero.
var errNoPodWanted = errors.New("is gone or has no replicas")

// FollowPod calls changed whenever the process should start over as another Pod, as after a change to the
// Deployment, or should end because no Pod is wanted. It does so until stop is called.
func (k *Kubelet) FollowPod(changed func(ctx context.Context, wanted bool)) (stop func()) {
	ctx, cancel := context.WithCancel(k.ctx)
	done, wanted := make(chan struct{}), true
	k.running.Go(func() {
		defer close(done)
		follow.Changes(ctx, []dynamic.ResourceInterface{k.core("pods"), k.apps("deployments")}, func([]cache.Store) error {
			pod, err := k.findPod(ctx)
			if errors.Is(err, errNoPodWanted) {
				if wanted {
					wanted = false
					changed(ctx, false)
				}
				return nil
			} else if err != nil {
				return err
			}
			k.mu.Lock()
			replaced := k.pod.UID != pod.UID
			k.pod = pod
			k.mu.Unlock()
			if replaced || !wanted {
				wanted = true
				changed(ctx, true)
			}
			return k.writeVolumes(ctx) // Those of the downward API follow the Pod.
		})
	})
	return func() {
		cancel()
		<-done
	}
}

func (k *Kubelet) apps(resource string) dynamic.ResourceInterface {
	return k.Client.Resource(appsv1.SchemeGroupVersion.WithResource(resource)).Namespace(k.Namespace)
}

// findPod returns a Pod of the Deployment's present template. Of several, it keeps to the one that it has.
func (k *Kubelet) findPod(ctx context.Context) (*corev1.Pod, error) {
	deployment, err := apiclient.Get[appsv1.Deployment](ctx, k.apps("deployments"), k.Deployment)
	if apierrors.IsNotFound(err) || err == nil && ptr.Deref(deployment.Spec.Replicas, 1) == 0 {
		return nil, permanentf("the operator's Deployment %s/%s %w", k.Namespace, k.Deployment, errNoPodWanted)
	} else if err != nil {
		return nil, err
	}
	if k.container(&corev1.Pod{Spec: deployment.Spec.Template.Spec}) == nil {
		return nil, permanentf("the operator's Deployment %s/%s has no container %s", k.Namespace, k.Deployment, k.Name)
	}
	if k.MakePod {
		return k.makePod(ctx, deployment)
	}
	selector := metav1.FormatLabelSelector(deployment.Spec.Selector)
	sets, setsErr := apiclient.List[appsv1.ReplicaSet](ctx, k.apps("replicasets"), selector)
	pods, podsErr := apiclient.List[corev1.Pod](ctx, k.core("pods"), selector)
	if err := errors.Join(setsErr, podsErr); err != nil {
		return nil, err
	}
	sets = slices.DeleteFunc(sets, func(set *appsv1.ReplicaSet) bool {
		delete(set.Spec.Template.Labels, appsv1.DefaultDeploymentUniqueLabelKey)
		return !metav1.IsControlledBy(set, deployment) || !equality.Semantic.DeepEqual(set.Spec.Template, deployment.Spec.Template)
	})
	pods = slices.DeleteFunc(pods, func(pod *corev1.Pod) bool {
		return pod.DeletionTimestamp != nil || len(sets) == 0 || !metav1.IsControlledBy(pod, sets[0]) || k.container(pod) == nil
	})
	if len(pods) == 0 {
		return nil, noPod(deployment)
	}
	own := k.Pod()
	return pods[max(0, slices.IndexFunc(pods, func(pod *corev1.Pod) bool { return own != nil && pod.UID == own.UID }))], nil
}

func noPod(deployment *appsv1.Deployment) error {
	for _, c := range deployment.Status.Conditions {
		if c.Type == appsv1.DeploymentReplicaFailure {
			return fmt.Errorf("%s\nThe Pod of the operator's Deployment %s/%s cannot be created. Add what it lacks with --install PATH",
				c.Message, deployment.Namespace, deployment.Name)
		}
	}
	return fmt.Errorf("the operator's Deployment %s/%s has no Pod", deployment.Namespace, deployment.Name)
}

// makePod provides one Pod for each generation of the Deployment.
func (k *Kubelet) makePod(ctx context.Context, deployment *appsv1.Deployment) (*corev1.Pod, error) {
	pod := &corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: deployment.Spec.Template.ObjectMeta, Spec: deployment.Spec.Template.Spec}
	pod.Name, pod.Namespace = fmt.Sprintf("%s-%d", deployment.Name, deployment.Generation), deployment.Namespace
	pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(deployment, appsv1.SchemeGroupVersion.WithKind("Deployment"))}
	object, err := apiclient.From(pod)
	if err != nil {
		return nil, err
	}
	if _, err := k.core("pods").Create(ctx, object, metav1.CreateOptions{}); err != nil && !apierrors.IsAlreadyExists(err) {
		return nil, err
	}
	return apiclient.Get[corev1.Pod](ctx, k.core("pods"), pod.Name)
}
