// Package pods holds what the fakes share about Pods: how to make one, how to
// read its state, and which Nodes it fits.
package pods

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

// Limit bounds what a mistyped replica count can cost.
const Limit = 500

// FateAnnotation lets a test decide what becomes of Pods.
const FateAnnotation = "reconform.test/pods"

// CrashLoop is the reason of a container that waits for its restart.
const CrashLoop = "CrashLoopBackOff"

// New returns a Pod for a workload to create.
func New(owner metav1.Object, kind schema.GroupVersionKind, template *corev1.PodTemplateSpec) *corev1.Pod {
	template = template.DeepCopy()
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			GenerateName:    owner.GetName() + "-",
			Labels:          template.Labels,
			Annotations:     template.Annotations,
			Finalizers:      template.Finalizers,
			OwnerReferences: control.OwnedBy(owner, kind),
		},
		Spec: template.Spec,
	}
}

// Create makes a Pod, unless its owner is being deleted or the namespace is at its Limit.
func Create[O control.Object](p *control.Pass, owners *control.Table[O], owner O, table *control.Table[*corev1.Pod], pod *corev1.Pod) error {
	if err := control.MayReplace(p, owners, owner, table); err != nil {
		return err
	}
	if len(table.In(p.Namespace)) >= Limit {
		return fmt.Errorf("the cluster fakes create at most %d Pods in a namespace", Limit)
	}
	return table.Create(p, pod)
}

// Has reports whether a condition of a Pod is true.
func Has(pod *corev1.Pod, condition corev1.PodConditionType) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == condition && c.Status == corev1.ConditionTrue
	})
}

// Ready reports whether a Pod is ready, and is not being deleted.
func Ready(pod *corev1.Pod) bool { return Has(pod, corev1.PodReady) && pod.DeletionTimestamp == nil }

// Finished reports whether a Pod has succeeded or failed.
func Finished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// Terminating reports whether a Pod has been deleted and has yet to stop.
func Terminating(pod *corev1.Pod) bool { return pod.DeletionTimestamp != nil && !Finished(pod) }

// Placed reports whether a Pod is past scheduling. Without Nodes it is so with no nodeName.
func Placed(pod *corev1.Pod) bool { return pod.Spec.NodeName != "" || Has(pod, corev1.PodScheduled) }

// Crashing reports whether a container of a Pod waits for its restart.
func Crashing(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool {
		return s.State.Waiting != nil && s.State.Waiting.Reason == CrashLoop
	})
}

// SortByWorth puts first the Pods that a workload keeps when it has too many.
func SortByWorth(all []*corev1.Pod) {
	progress := func(pod *corev1.Pod) int32 {
		return control.Count([]bool{Placed(pod), pod.Status.Phase == corev1.PodRunning, Ready(pod)}, func(reached bool) bool { return reached })
	}
	cost := func(pod *corev1.Pod) int {
		n, _ := strconv.Atoi(pod.Annotations[corev1.PodDeletionCost]) // the apiserver has validated it
		return n
	}
	slices.SortStableFunc(all, func(a, b *corev1.Pod) int {
		return cmp.Or(cmp.Compare(progress(b), progress(a)), cmp.Compare(cost(b), cost(a)), a.CreationTimestamp.Compare(b.CreationTimestamp.Time))
	})
}
