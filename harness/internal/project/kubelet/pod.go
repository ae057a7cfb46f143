package kubelet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/internal/follow"
)

// errNoPodWanted means that the workload has been deleted or scaled to zero.
var errNoPodWanted = errors.New("is gone or has no replicas")

// FollowPod calls changed whenever the process should start over as another Pod, as after a change to the
// workload, or should end because no Pod is wanted. It does so until stop is called.
func (k *Kubelet) FollowPod(changed func(ctx context.Context, wanted bool)) (stop func()) {
	ctx, cancel := context.WithCancel(k.ctx)
	done, wanted := make(chan struct{}), true
	k.running.Go(func() {
		defer close(done)
		follow.Changes(ctx, []dynamic.ResourceInterface{k.core("pods"), k.workloads()}, func([]cache.Store) error {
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

// workloads is the collection that has the operator's workload.
func (k *Kubelet) workloads() dynamic.ResourceInterface {
	return k.apps(strings.ToLower(k.WorkloadKind) + "s")
}

// findPod returns a Pod of the workload's present template. Of several, it keeps to the one that it has.
func (k *Kubelet) findPod(ctx context.Context) (*corev1.Pod, error) {
	w, err := apiclient.Get[Workload](ctx, k.workloads(), k.WorkloadName)
	if apierrors.IsNotFound(err) || err == nil && ptr.Deref(w.Spec.Replicas, 1) == 0 {
		return nil, permanentf("the operator's %s %s/%s %w", k.WorkloadKind, k.Namespace, k.WorkloadName, errNoPodWanted)
	} else if err != nil {
		return nil, err
	}
	if k.container(&corev1.Pod{Spec: w.Spec.Template.Spec}) == nil {
		return nil, permanentf("the operator's %s has no container %s", w, k.Name)
	}
	if k.MakePod {
		return k.makePod(ctx, w)
	}
	currentPods := k.podsOfRevision
	if w.Kind == "Deployment" {
		currentPods = k.podsOfReplicaSet
	}
	pods, err := currentPods(ctx, w)
	if err != nil {
		return nil, err
	}
	pods = slices.DeleteFunc(pods, func(pod *corev1.Pod) bool { return pod.DeletionTimestamp != nil || k.container(pod) == nil })
	if len(pods) == 0 {
		return nil, noPod(w)
	}
	own := k.Pod()
	return pods[max(0, slices.IndexFunc(pods, func(pod *corev1.Pod) bool { return own != nil && pod.UID == own.UID }))], nil
}

// podsOfReplicaSet lists the Pods of a Deployment's present template.
func (k *Kubelet) podsOfReplicaSet(ctx context.Context, w *Workload) ([]*corev1.Pod, error) {
	sets, err := apiclient.List[appsv1.ReplicaSet](ctx, k.apps("replicasets"), metav1.FormatLabelSelector(w.Spec.Selector))
	i := slices.IndexFunc(sets, func(set *appsv1.ReplicaSet) bool {
		delete(set.Spec.Template.Labels, appsv1.DefaultDeploymentUniqueLabelKey)
		return metav1.IsControlledBy(set, w) && equality.Semantic.DeepEqual(set.Spec.Template, w.Spec.Template)
	})
	if i < 0 {
		return nil, err
	}
	return k.podsControlledBy(ctx, sets[i], w.Spec.Selector)
}

// podsOfRevision lists the Pods of a StatefulSet's or a DaemonSet's present template, which is its newest revision.
func (k *Kubelet) podsOfRevision(ctx context.Context, w *Workload) ([]*corev1.Pod, error) {
	revisions, err := apiclient.List[appsv1.ControllerRevision](ctx, k.apps("controllerrevisions"), metav1.FormatLabelSelector(w.Spec.Selector))
	revisions = slices.DeleteFunc(revisions, func(r *appsv1.ControllerRevision) bool { return !metav1.IsControlledBy(r, w) })
	if len(revisions) == 0 || w.Status.ObservedGeneration < w.Generation {
		return nil, err
	}
	newest := slices.MaxFunc(revisions, func(a, b *appsv1.ControllerRevision) int { return cmp.Compare(a.Revision, b.Revision) })
	// A DaemonSet's Pods carry the revision's hash, and a StatefulSet's its name.
	wanted := cmp.Or(newest.Labels[appsv1.ControllerRevisionHashLabelKey], newest.Name)
	pods, err := k.podsControlledBy(ctx, w, w.Spec.Selector)
	return slices.DeleteFunc(pods, func(pod *corev1.Pod) bool { return pod.Labels[appsv1.ControllerRevisionHashLabelKey] != wanted }), err
}

func (k *Kubelet) podsControlledBy(ctx context.Context, owner metav1.Object, selector *metav1.LabelSelector) ([]*corev1.Pod, error) {
	pods, err := apiclient.List[corev1.Pod](ctx, k.core("pods"), metav1.FormatLabelSelector(selector))
	return slices.DeleteFunc(pods, func(pod *corev1.Pod) bool { return !metav1.IsControlledBy(pod, owner) }), err
}

func noPod(w *Workload) error {
	if c := meta.FindStatusCondition(w.Status.Conditions, string(appsv1.DeploymentReplicaFailure)); c != nil {
		return fmt.Errorf("%s\nThe Pod of the operator's %s cannot be created. Add what it lacks with --install PATH", c.Message, w)
	}
	return fmt.Errorf("the operator's %s has no Pod", w)
}

// makePod provides one Pod for each generation of the workload.
func (k *Kubelet) makePod(ctx context.Context, w *Workload) (*corev1.Pod, error) {
	pod := &corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: w.Spec.Template.ObjectMeta, Spec: w.Spec.Template.Spec}
	pod.Name, pod.Namespace = fmt.Sprintf("%s-%d", w.Name, w.Generation), w.Namespace
	pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(w, w.GroupVersionKind())}
	for _, claim := range w.Spec.VolumeClaimTemplates {
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: claim.Name}) // The apiserver makes it an emptyDir.
	}
	object, err := apiclient.From(pod)
	if err != nil {
		return nil, err
	}
	if _, err := k.core("pods").Create(ctx, object, metav1.CreateOptions{}); err != nil && !apierrors.IsAlreadyExists(err) {
		return nil, err
	}
	return apiclient.Get[corev1.Pod](ctx, k.core("pods"), pod.Name)
}
