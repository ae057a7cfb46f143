// Package policy fakes the controllers that keep workloads within bounds: those
// of PodDisruptionBudgets, ResourceQuotas and HorizontalPodAutoscalers.
package policy

import (
	"cmp"
	"maps"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/component-helpers/apps/poddisruptionbudget"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/pods"
)

// evictionTime is how long Kubernetes waits for an evicted Pod to be deleted.
const evictionTime = 2 * time.Minute

type budgets struct {
	api          *control.API
	budgets      *control.Table[*policyv1.PodDisruptionBudget]
	pods         *control.Table[*corev1.Pod]
	deployments  *control.Table[*appsv1.Deployment]
	replicaSets  *control.Table[*appsv1.ReplicaSet]
	statefulSets *control.Table[*appsv1.StatefulSet]
}

// AddBudgets puts the controller of PodDisruptionBudgets into a loop.
func AddBudgets(s *control.Store, loop *control.Loop) {
	b := &budgets{
		api: s.API, budgets: control.TableOf(s, &policyv1.PodDisruptionBudget{}, control.Resource{Name: "poddisruptionbudgets"}),
		pods: s.Pods(), deployments: s.Deployments(), replicaSets: s.ReplicaSets(), statefulSets: s.StatefulSets(),
	}
	control.Follow(loop, b.pods)
	control.Report(loop, b.budgets, b.report)
}

func (b *budgets) report(p *control.Pass, budget *policyv1.PodDisruptionBudget) error {
	selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector)
	if err != nil {
		return err
	}
	covered := slices.DeleteFunc(b.pods.In(p.Namespace), func(pod *corev1.Pod) bool { return !selector.Matches(labels.Set(pod.Labels)) })
	next := budget.DeepCopy()
	status := &next.Status
	expected, desired, err := b.targets(p, budget, covered)
	if err != nil {
		status.DisruptionsAllowed = 0
		meta.SetStatusCondition(&status.Conditions, metav1.Condition{
			Type: policyv1.DisruptionAllowedCondition, Status: metav1.ConditionFalse, Reason: policyv1.SyncFailedReason,
			Message: err.Error(), ObservedGeneration: status.ObservedGeneration, LastTransitionTime: p.Now(),
		})
		return b.budgets.UpdateStatus(p, budget, next)
	}

	// The apiserver lists a Pod here before it evicts it. Until it goes, it must not count as healthy.
	maps.DeleteFunc(status.DisruptedPods, func(name string, at metav1.Time) bool {
		pod := b.pods.Get(p.Namespace, name)
		if pod == nil || pod.DeletionTimestamp != nil {
			return true
		}
		// A StatefulSet replaces an evicted Pod within one pass, so no report sees the name vacant.
		// Times are cut to seconds, so a Pod of the same second may be either, and gets a moment to go.
		patience := evictionTime
		if !pod.CreationTimestamp.Before(&at) {
			patience = 2 * time.Second
		}
		return at.Before(&pod.CreationTimestamp) || p.Reached(at.Add(patience))
	})
	status.ObservedGeneration, status.ExpectedPods, status.DesiredHealthy = budget.Generation, expected, desired
	status.CurrentHealthy = control.Count(covered, func(pod *corev1.Pod) bool {
		_, evicted := status.DisruptedPods[pod.Name]
		return pods.Ready(pod) && !evicted
	})
	if status.DisruptionsAllowed = max(status.CurrentHealthy-desired, 0); expected == 0 {
		status.DisruptionsAllowed = 0
	}
	poddisruptionbudget.UpdateDisruptionAllowedCondition(next)
	// That function stamps a change with the real time.
	allowed := meta.FindStatusCondition(status.Conditions, policyv1.DisruptionAllowedCondition)
	if !meta.IsStatusConditionPresentAndEqual(budget.Status.Conditions, allowed.Type, allowed.Status) {
		allowed.LastTransitionTime = p.Now()
	}
	return b.budgets.UpdateStatus(p, budget, next)
}

// targets returns how many Pods there should be, and how many of them must be healthy.
func (b *budgets) targets(p *control.Pass, budget *policyv1.PodDisruptionBudget, covered []*corev1.Pod) (expected, desired int32, err error) {
	least, most := budget.Spec.MinAvailable, budget.Spec.MaxUnavailable
	switch {
	case least == nil && most == nil:
		return 0, 0, nil
	case least != nil && least.Type == intstr.Int:
		return int32(len(covered)), least.IntVal, nil
	}
	sizes := map[types.UID]int32{}
	for _, pod := range covered {
		if ref := metav1.GetControllerOfNoCopy(pod); ref != nil && sizes[ref.UID] == 0 {
			workload, size, err := b.sizeOfController(p, pod, ref)
			if err != nil {
				return 0, 0, err
			}
			sizes[workload] = size
		}
	}
	for _, size := range sizes {
		expected += size
	}
	n, err := intstr.GetScaledValueFromIntOrPercent(cmp.Or(least, most), int(expected), true)
	if most != nil {
		n = max(int(expected)-n, 0)
	}
	return expected, int32(n), err
}

func (b *budgets) sizeOfController(p *control.Pass, pod *corev1.Pod, ref *metav1.OwnerReference) (types.UID, int32, error) {
	if set := b.replicaSets.ControllerOf(pod); set != nil {
		if d := b.deployments.ControllerOf(set); d != nil {
			return d.UID, *d.Spec.Replicas, nil
		}
		return set.UID, *set.Spec.Replicas, nil
	}
	if set := b.statefulSets.ControllerOf(pod); set != nil {
		return set.UID, *set.Spec.Replicas, nil
	}
	scale, _, err := scaleOf(p.Ctx, b.api, p.Namespace, ref.APIVersion, ref.Kind, ref.Name)
	return ref.UID, scale.Spec.Replicas, err
}
