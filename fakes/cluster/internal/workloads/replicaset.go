package workloads

import (
	"cmp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

func (p *pass) scaleReplicaSet(set *appsv1.ReplicaSet) error {
	if set.DeletionTimestamp != nil {
		return nil
	}
	kind := appsv1.SchemeGroupVersion.WithKind("ReplicaSet")
	pods, err := claim(p, p.replicaSets, set, kind, set.Spec.Selector, p.pods)
	if err != nil {
		return err
	}
	pods = slices.DeleteFunc(pods, finished)
	want := int(*set.Spec.Replicas)
	for range want - len(pods) {
		if err := p.createPod(newPod(set, kind, &set.Spec.Template)); err != nil {
			return err
		}
	}
	// Unready Pods go first, and then the youngest.
	slices.SortStableFunc(pods, func(a, b *corev1.Pod) int {
		return cmp.Or(cmp.Compare(conditionStatus(ready(b)), conditionStatus(ready(a))), a.CreationTimestamp.Compare(b.CreationTimestamp.Time))
	})
	return p.pods.delete(p, pods[min(want, len(pods)):]...)
}

// livePods returns a workload's Pods that are neither finished nor being deleted.
func (p *pass) livePods(owner metav1.Object) []*corev1.Pod {
	return slices.DeleteFunc(childrenOf(p.pods, owner), finished)
}

func (p *pass) reportReplicaSet(set *appsv1.ReplicaSet) error {
	pods := p.livePods(set)
	fully := labels.SelectorFromValidatedSet(set.Spec.Template.Labels)
	next := set.DeepCopy()
	status := &next.Status
	status.ObservedGeneration = set.Generation
	status.Replicas = int32(len(pods))
	status.FullyLabeledReplicas = count(pods, func(pod *corev1.Pod) bool { return fully.Matches(labels.Set(pod.Labels)) })
	status.ReadyReplicas = count(pods, ready)
	status.AvailableReplicas = status.ReadyReplicas

	// The first message is kept: each refusal names another generated Pod.
	isFailure := func(c appsv1.ReplicaSetCondition) bool { return c.Type == appsv1.ReplicaSetReplicaFailure }
	if refusal := p.refused[set.UID]; refusal == nil {
		status.Conditions = slices.DeleteFunc(status.Conditions, isFailure)
	} else if !slices.ContainsFunc(status.Conditions, isFailure) {
		status.Conditions = append(status.Conditions, appsv1.ReplicaSetCondition{
			Type: appsv1.ReplicaSetReplicaFailure, Status: corev1.ConditionTrue,
			Reason: "FailedCreate", Message: refusal.Error(), LastTransitionTime: metav1.Now(),
		})
	}
	return p.replicaSets.updateStatus(p, set, next)
}
