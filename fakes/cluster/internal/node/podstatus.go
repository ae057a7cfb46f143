package node

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/pods"
)

func exited(pod *corev1.Pod, code int32, reason string) corev1.ContainerState {
	since := *pod.Status.StartTime
	return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: code, Reason: reason, StartedAt: since, FinishedAt: since}}
}

// play sets a Pod's status to what a kubelet would report in the end.
func play(pod *corev1.Pod, s script, now metav1.Time) {
	status := &pod.Status
	status.StartTime = cmp.Or(status.StartTime, new(now.Rfc3339Copy()))
	status.ObservedGeneration = pod.Generation
	running := corev1.ContainerStatus{Started: new(true), State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: *status.StartTime}}}
	completed := corev1.ContainerStatus{Started: new(false), State: exited(pod, 0, "Completed")}

	main, whyNot := running, "ContainersNotReady"
	status.Phase = corev1.PodRunning
	switch policy := pod.Spec.RestartPolicy; {
	case s.fate == fateFailed && policy == corev1.RestartPolicyNever:
		status.Phase, whyNot = corev1.PodFailed, "PodFailed"
		main = corev1.ContainerStatus{Started: new(false), State: exited(pod, 1, "Error")}
	case s.fate == fateFailed:
		main = corev1.ContainerStatus{
			// The real Job controller adds up the containers' counts, which must not overflow.
			Started: new(false), RestartCount: min(s.restarts, 1<<16), LastTerminationState: exited(pod, 1, "Error"),
			State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: pods.CrashLoop}},
		}
	case s.fate == fateSucceeded && policy != corev1.RestartPolicyAlways, s.fate == fateReady && s.inJob:
		status.Phase, main, whyNot = corev1.PodSucceeded, completed, "PodCompleted"
	case s.fate == fateReady, s.fate == fateSucceeded:
		main.Ready = true
	}

	describe := func(c corev1.Container, s corev1.ContainerStatus) corev1.ContainerStatus {
		s.Name, s.Image = c.Name, c.Image
		return s
	}
	status.InitContainerStatuses, status.ContainerStatuses = nil, nil
	for _, c := range pod.Spec.InitContainers {
		s := completed
		if sidecar := ptr.Deref(c.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways; sidecar && !pods.Finished(pod) {
			s = running
		}
		s.Ready = true
		status.InitContainerStatuses = append(status.InitContainerStatuses, describe(c, s))
	}
	for _, c := range pod.Spec.Containers {
		status.ContainerStatuses = append(status.ContainerStatuses, describe(c, main))
	}
	// The kubelet keeps the order of the spec only for init containers.
	slices.SortFunc(status.ContainerStatuses, func(a, b corev1.ContainerStatus) int { return strings.Compare(a.Name, b.Name) })

	setConditions(pod, now, progress{initialized: true, ready: main.Ready, gatesOpen: s.gatesOpen, whyNot: whyNot})
}

// progress is how far a Pod's containers have got. whyNot is the reason if they are not ready.
type progress struct {
	initialized, ready, gatesOpen bool
	whyNot                        string
}

func setConditions(pod *corev1.Pod, now metav1.Time, p progress) {
	status := &pod.Status
	setCondition(pod, now, corev1.PodReadyToStartContainers, !pods.Finished(pod), "")
	setCondition(pod, now, corev1.PodInitialized, p.initialized, "ContainersNotInitialized")
	if p.ready {
		setCondition(pod, now, corev1.PodReady, p.gatesOpen, "ReadinessGatesNotReady")
	} else {
		setCondition(pod, now, corev1.PodReady, false, p.whyNot)
	}
	setCondition(pod, now, corev1.ContainersReady, p.ready, p.whyNot)
	// The scheduler's condition came first, but the kubelet lists it last.
	scheduled := *setCondition(pod, now, corev1.PodScheduled, true, "")
	status.Conditions = append(slices.DeleteFunc(status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodScheduled }), scheduled)
}

// kill sets the status of a Pod whose containers were stopped by its deletion.
func kill(pod *corev1.Pod, now metav1.Time) {
	const sigkill = 137
	pod.Status.Phase = corev1.PodFailed
	pod.Status.StartTime = cmp.Or(pod.Status.StartTime, new(now.Rfc3339Copy()))
	for _, containers := range [][]corev1.ContainerStatus{pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses} {
		for i := range containers {
			if c := &containers[i]; c.State.Terminated == nil {
				c.Ready, c.Started, c.State = false, new(false), exited(pod, sigkill, "Error")
			}
		}
	}
	setCondition(pod, now, corev1.PodReadyToStartContainers, false, "")
	setCondition(pod, now, corev1.PodReady, false, "PodFailed")
	setCondition(pod, now, corev1.ContainersReady, false, "PodFailed")
}

func setCondition(pod *corev1.Pod, now metav1.Time, kind corev1.PodConditionType, holds bool, whyNot string) *corev1.PodCondition {
	i := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind })
	if i < 0 {
		i = len(pod.Status.Conditions)
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: kind})
	}
	c := &pod.Status.Conditions[i]
	if c.Status != control.ConditionStatus(holds) {
		c.LastTransitionTime = now
	}
	c.Status, c.ObservedGeneration, c.Reason, c.Message = control.ConditionStatus(holds), pod.Generation, "", ""
	if !holds {
		c.Reason = whyNot
	}
	return c
}
