package workloads

import (
	"fmt"
	"log/slog"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

// fateAnnotation lets a test decide what becomes of Pods.
const fateAnnotation = "reconform.test/pods"

type fate string

const (
	fateReady     fate = "ready"
	fateUnready   fate = "unready"
	fateFailed    fate = "failed"
	fateSucceeded fate = "succeeded"
)

func (f fate) valid() bool {
	return f == fateReady || f == fateUnready || f == fateFailed || f == fateSucceeded
}

// A podScript is all that decides a Pod's status. The status is written only
// when the script changes, so one that a test writes itself stays.
type podScript struct {
	fate       fate
	inJob      bool
	gatesOpen  bool
	generation int64
}

func (p *pass) scriptOf(pod *corev1.Pod) podScript {
	script := podScript{fate: fateReady, generation: pod.Generation, gatesOpen: true}
	consult := func(o metav1.Object) {
		if value, set := o.GetAnnotations()[fateAnnotation]; set {
			script.fate = fate(value)
		}
	}
	consult(pod) // the outermost object has the last word
	if set := controllerOf(p.replicaSets, pod); set != nil {
		consult(set)
		if deployment := controllerOf(p.deployments, set); deployment != nil {
			consult(deployment)
		}
	} else if set := controllerOf(p.statefulSets, pod); set != nil {
		consult(set)
	} else if set := controllerOf(p.daemonSets, pod); set != nil {
		consult(set)
	} else if job := controllerOf(p.jobs, pod); job != nil {
		consult(job)
		script.inJob = true
	}
	for _, gate := range pod.Spec.ReadinessGates {
		script.gatesOpen = script.gatesOpen && podHas(pod, gate.ConditionType)
	}
	return script
}

// runPod does the kubelet's part.
func (p *pass) runPod(pod *corev1.Pod) error {
	if pod.DeletionTimestamp != nil {
		return p.stopPod(pod)
	}
	if finished(pod) || len(pod.Spec.SchedulingGates) > 0 {
		return nil
	}
	script := p.scriptOf(pod)
	p.mu.Lock()
	played := p.played[p.namespace][pod.UID]
	p.mu.Unlock()
	// A Pod whose workload has gone stays as it is until it is collected.
	if script == played || played != (podScript{}) && p.abandoned(pod) {
		return nil
	}
	if err := p.bindClaims(pod); err != nil {
		return err
	}

	next := pod.DeepCopy()
	if !script.fate.valid() {
		// A typing mistake must not let a Pod go that was meant to be held.
		next.Status.Message = fmt.Sprintf("%s is %q, and must be ready, unready, failed or succeeded", fateAnnotation, script.fate)
		slog.WarnContext(p.ctx, "cluster fakes: "+next.Status.Message, "namespace", pod.Namespace, "pod", pod.Name)
	} else {
		next.Status.Message = ""
	}
	if next.Status.PodIP == "" {
		p.assignAddress(&next.Status)
	}
	play(next, script)
	if err := p.pods.updateStatus(p, pod, next); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.played[p.namespace] == nil {
		p.played[p.namespace] = map[types.UID]podScript{}
	}
	p.played[p.namespace][pod.UID] = script
	return nil
}

// abandoned reports whether a Pod names a workload, directly or through its
// ReplicaSet, that no longer exists.
func (p *pass) abandoned(pod *corev1.Pod) bool {
	names := func(o metav1.Object, apiVersion, kind string) bool {
		ref := metav1.GetControllerOfNoCopy(o)
		return ref != nil && ref.APIVersion == apiVersion && ref.Kind == kind
	}
	if set := controllerOf(p.replicaSets, pod); set != nil {
		return names(set, "apps/v1", "Deployment") && controllerOf(p.deployments, set) == nil
	}
	return names(pod, "apps/v1", "ReplicaSet") ||
		names(pod, "apps/v1", "StatefulSet") && controllerOf(p.statefulSets, pod) == nil ||
		names(pod, "apps/v1", "DaemonSet") && controllerOf(p.daemonSets, pod) == nil ||
		names(pod, "batch/v1", "Job") && controllerOf(p.jobs, pod) == nil
}

// stopPod ends the grace period of a deleted Pod. Only one that names a node has any.
func (p *pass) stopPod(pod *corev1.Pod) error {
	if ptr.Deref(pod.DeletionGracePeriodSeconds, 0) == 0 {
		return nil
	}
	return p.pods.delete(p, pod)
}

// forgetPods drops the scripts of Pods that have gone.
func (p *pass) forgetPods() {
	pods := p.pods.In(p.namespace)
	p.mu.Lock()
	defer p.mu.Unlock()
	kept := map[types.UID]podScript{}
	for _, pod := range pods {
		if script, found := p.played[p.namespace][pod.UID]; found {
			kept[pod.UID] = script
		}
	}
	if p.played[p.namespace] = kept; len(kept) == 0 {
		delete(p.played, p.namespace)
	}
}

// assignAddress takes addresses from 198.18.0.0/15, which is reserved for tests
// and not routed on the Internet. Endpoints may not name loopback.
func (p *pass) assignAddress(status *corev1.PodStatus) {
	const hosts = 254
	n := p.addresses.Add(1) - 1
	status.PodIP = fmt.Sprintf("198.18.%d.%d", n/hosts%256, n%hosts+1)
	status.PodIPs = []corev1.PodIP{{IP: status.PodIP}}
	status.HostIP = "198.19.0.1"
	status.HostIPs = []corev1.HostIP{{IP: status.HostIP}}
}

// bindClaims marks the claims that a Pod mounts as bound. No volume stands behind them.
func (p *pass) bindClaims(pod *corev1.Pod) error {
	for _, volume := range pod.Spec.Volumes {
		if volume.PersistentVolumeClaim == nil {
			continue
		}
		if pvc := p.claims.Get(p.namespace, volume.PersistentVolumeClaim.ClaimName); pvc != nil && pvc.Status.Phase == corev1.ClaimPending {
			bound := pvc.DeepCopy()
			bound.Status.Phase, bound.Status.AccessModes, bound.Status.Capacity = corev1.ClaimBound, pvc.Spec.AccessModes, pvc.Spec.Resources.Requests
			if err := p.claims.updateStatus(p, pvc, bound); err != nil {
				return err
			}
		}
	}
	return nil
}

func podHas(pod *corev1.Pod, condition corev1.PodConditionType) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == condition && c.Status == corev1.ConditionTrue
	})
}

func ready(pod *corev1.Pod) bool { return podHas(pod, corev1.PodReady) }

func finished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

func crashing(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool {
		return s.State.Waiting != nil && s.State.Waiting.Reason == crashLoop
	})
}
