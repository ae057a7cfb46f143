package workloads

import (
	"errors"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/pods"
)

func (f *fake) scaleReplicaSet(p *control.Pass, set *appsv1.ReplicaSet) error {
	if set.DeletionTimestamp != nil {
		return nil
	}
	if err := control.Adopt(p, f.replicaSets, set, replicaSetKind, set.Spec.Selector, f.pods); err != nil {
		return err
	}
	live, want := f.livePods(set), int(*set.Spec.Replicas)
	f.refusals.Set(set, nil)
	for range want - len(live) {
		if err := pods.Create(p, f.replicaSets, set, f.pods, pods.New(set, replicaSetKind, &set.Spec.Template)); err != nil {
			if !errors.Is(err, control.ErrOutdated) && !errors.Is(err, control.ErrAgain) {
				f.refusals.Set(set, err)
			}
			return err
		}
	}
	pods.SortByWorth(live)
	return f.pods.Delete(p, live[min(want, len(live)):]...)
}

func (f *fake) reportReplicaSet(p *control.Pass, set *appsv1.ReplicaSet) error {
	live := f.livePods(set)
	fully := labels.SelectorFromValidatedSet(set.Spec.Template.Labels)
	next := new(*set)
	next.Status = *set.Status.DeepCopy()
	status := &next.Status
	status.ObservedGeneration = set.Generation
	status.Replicas = int32(len(live))
	status.FullyLabeledReplicas = control.Count(live, func(pod *corev1.Pod) bool { return fully.Matches(labels.Set(pod.Labels)) })
	status.ReadyReplicas = control.Count(live, pods.Ready)
	status.AvailableReplicas = status.ReadyReplicas
	if f.since(35) {
		status.TerminatingReplicas = new(control.Count(f.pods.ControlledBy(set), pods.Terminating))
	}

	// The first message is kept: each refusal names another generated Pod.
	isFailure := func(c appsv1.ReplicaSetCondition) bool { return c.Type == appsv1.ReplicaSetReplicaFailure }
	if refusal := f.refusals.Get(set); refusal == nil {
		status.Conditions = slices.DeleteFunc(status.Conditions, isFailure)
	} else if !slices.ContainsFunc(status.Conditions, isFailure) {
		status.Conditions = append(status.Conditions, appsv1.ReplicaSetCondition{
			Type: appsv1.ReplicaSetReplicaFailure, Status: corev1.ConditionTrue,
			Reason: "FailedCreate", Message: refusal.Error(), LastTransitionTime: p.Now(),
		})
	}
	// Of a ReplicaSet that nobody else reads, its Deployment needs only the conditions.
	if f.demand.Hides(control.ReplicaSets, p.Namespace) && len(status.Conditions) == len(set.Status.Conditions) {
		return nil
	}
	return f.replicaSets.UpdateStatus(p, set, next)
}
