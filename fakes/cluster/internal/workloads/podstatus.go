package workloads

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

const crashLoop = "CrashLoopBackOff"

// play sets a Pod's status to what a kubelet would report in the end.
func play(pod *corev1.Pod, script podScript) {
	status := &pod.Status
	status.StartTime = cmp.Or(status.StartTime, new(metav1.Now().Rfc3339Copy()))
	status.ObservedGeneration = pod.Generation
	since := *status.StartTime
	exited := func(code int32, reason string) corev1.ContainerState {
		return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: code, Reason: reason, StartedAt: since, FinishedAt: since}}
	}
	running := corev1.ContainerStatus{Started: new(true), State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: since}}}
	completed := corev1.ContainerStatus{Started: new(false), State: exited(0, "Completed")}

	main, whyNot := running, "ContainersNotReady"
	status.Phase = corev1.PodRunning
	switch policy := pod.Spec.RestartPolicy; {
	case script.fate == fateFailed && (script.inJob || policy == corev1.RestartPolicyNever):
		status.Phase, whyNot = corev1.PodFailed, "PodFailed"
		main = corev1.ContainerStatus{Started: new(false), State: exited(1, "Error")}
	case script.fate == fateFailed:
		main = corev1.ContainerStatus{
			Started: new(false), RestartCount: 1, LastTerminationState: exited(1, "Error"),
			State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: crashLoop}},
		}
	case script.fate == fateSucceeded && policy != corev1.RestartPolicyAlways, script.fate == fateReady && script.inJob:
		status.Phase, main, whyNot = corev1.PodSucceeded, completed, "PodCompleted"
	case script.fate == fateReady, script.fate == fateSucceeded:
		main.Ready = true
	}

	describe := func(c corev1.Container, s corev1.ContainerStatus) corev1.ContainerStatus {
		s.Name, s.Image = c.Name, c.Image
		return s
	}
	status.InitContainerStatuses, status.ContainerStatuses = nil, nil
	for _, c := range pod.Spec.InitContainers {
		s := completed
		if sidecar := ptr.Deref(c.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways; sidecar && !finished(pod) {
			s = running
		}
		s.Ready = true
		status.InitContainerStatuses = append(status.InitContainerStatuses, describe(c, s))
	}
	for _, c := range pod.Spec.Containers {
		status.ContainerStatuses = append(status.ContainerStatuses, describe(c, main))
	}

	set := func(kind corev1.PodConditionType, holds bool, whyNot string) {
		i := slices.IndexFunc(status.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind })
		if i < 0 {
			i = len(status.Conditions)
			status.Conditions = append(status.Conditions, corev1.PodCondition{Type: kind})
		}
		c := &status.Conditions[i]
		if c.Status != conditionStatus(holds) {
			c.LastTransitionTime = metav1.Now()
		}
		c.Status, c.ObservedGeneration, c.Reason, c.Message = conditionStatus(holds), pod.Generation, "", ""
		if !holds {
			c.Reason = whyNot
		}
	}
	set(corev1.PodReadyToStartContainers, !finished(pod), "")
	set(corev1.PodInitialized, true, "")
	if main.Ready {
		set(corev1.PodReady, script.gatesOpen, "ReadinessGatesNotReady")
	} else {
		set(corev1.PodReady, false, whyNot)
	}
	set(corev1.ContainersReady, main.Ready, whyNot)
	set(corev1.PodScheduled, true, "")
}
