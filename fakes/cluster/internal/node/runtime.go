package node

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/pods"
)

// Runtime is described in package cluster.
type Runtime interface {
	Sync(pod *corev1.Pod, changed func()) []corev1.ContainerStatus
	Forget(types.UID)
}

// realStatuses returns those of the Pod's containers that really run.
func (k *Kubelet) realStatuses(pod *corev1.Pod) []corev1.ContainerStatus {
	if k.runtime == nil || control.IsShadow(pod) {
		return nil
	}
	return k.runtime.Sync(pod, func() { k.wake(pod.Namespace) })
}

func (k *Kubelet) forgetIfGone(before, after *corev1.Pod) {
	if before != nil && (after == nil || after.UID != before.UID) {
		k.runtime.Forget(before.UID)
	}
}

func isRunning(s corev1.ContainerStatus) bool { return s.State.Running != nil }

// playAround is play for a Pod of which some containers really run. Those decide its phase and its readiness.
func playAround(pod *corev1.Pod, s script, real []corev1.ContainerStatus, now metav1.Time) {
	status, earlier, wasInitialized := &pod.Status, slices.Clone(pod.Status.Conditions), pods.Has(pod, corev1.PodInitialized)
	play(pod, s, now)
	for _, statuses := range [][]corev1.ContainerStatus{status.InitContainerStatuses, status.ContainerStatuses} {
		for i := range statuses {
			if j := slices.IndexFunc(real, func(r corev1.ContainerStatus) bool { return r.Name == statuses[i].Name }); j >= 0 {
				statuses[i] = real[j]
			}
		}
	}
	hasFailed := func(c corev1.ContainerStatus) bool {
		return c.State.Terminated != nil && c.State.Terminated.ExitCode != 0
	}
	hasBegun := func(c corev1.ContainerStatus) bool {
		return c.State.Waiting == nil || c.LastTerminationState.Terminated != nil
	}
	hasPassed := func(c corev1.ContainerStatus) bool { return *c.Started || c.State.Terminated != nil && !hasFailed(c) }
	// A sidecar that is restarted does not take the Pod back to its beginning.
	isInitialized := wasInitialized || all(status.InitContainerStatuses, hasPassed)
	if !isInitialized {
		for i, c := range status.ContainerStatuses {
			waiting := corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "PodInitializing"}}
			status.ContainerStatuses[i] = corev1.ContainerStatus{Name: c.Name, Image: c.Image, Started: new(false), State: waiting}
		}
	}
	hasEnded := all(status.ContainerStatuses, func(c corev1.ContainerStatus) bool { return c.State.Terminated != nil })
	whyNot := "ContainersNotReady"
	switch {
	case slices.ContainsFunc(status.InitContainerStatuses, hasFailed), hasEnded && slices.ContainsFunc(status.ContainerStatuses, hasFailed):
		status.Phase, whyNot = corev1.PodFailed, "PodFailed"
	case hasEnded:
		status.Phase, whyNot = corev1.PodSucceeded, "PodCompleted"
	case !all(status.ContainerStatuses, hasBegun):
		status.Phase = corev1.PodPending
	default:
		status.Phase = corev1.PodRunning
	}
	status.Conditions = earlier
	isReady := all(slices.Concat(status.InitContainerStatuses, status.ContainerStatuses), func(c corev1.ContainerStatus) bool { return c.Ready })
	setConditions(pod, now, progress{initialized: isInitialized, ready: isReady, gatesOpen: s.gatesOpen, whyNot: whyNot})
}

func all(statuses []corev1.ContainerStatus, is func(corev1.ContainerStatus) bool) bool {
	return !slices.ContainsFunc(statuses, func(c corev1.ContainerStatus) bool { return !is(c) })
}
