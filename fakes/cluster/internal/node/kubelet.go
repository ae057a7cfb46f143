// Package node fakes the kubelet, the scheduler and the controller of Nodes.
// Every container starts at once, unless an annotation says otherwise or a Runtime runs it.
package node

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/pods"
)

// A Kubelet writes the status of Pods.
type Kubelet struct {
	pods         *control.Table[*corev1.Pod]
	deployments  *control.Table[*appsv1.Deployment]
	replicaSets  *control.Table[*appsv1.ReplicaSet]
	statefulSets *control.Table[*appsv1.StatefulSet]
	daemonSets   *control.Table[*appsv1.DaemonSet]
	jobs         *control.Table[*batchv1.Job]
	cronJobs     *control.Table[*batchv1.CronJob]

	// schedule reports whether a Pod that has no Node may start. It is nil under the real scheduler.
	schedule func(*control.Pass, *corev1.Pod, fate) (bool, error)
	illness  *Illness
	// runtime may be nil.
	runtime   Runtime
	wake      func(namespaces ...string)
	played    *control.Memo[*corev1.Pod, script]
	addresses atomic.Uint32 // how many have been given out
}

// AddKubelet puts a kubelet into a loop. It runs the Pods that a scheduler has given a Node.
func AddKubelet(s *control.Store, loop *control.Loop, illness *Illness, runtime Runtime) *Kubelet {
	k := &Kubelet{
		pods: s.Pods(), deployments: s.Deployments(), replicaSets: s.ReplicaSets(), statefulSets: s.StatefulSets(),
		daemonSets: s.DaemonSets(), jobs: s.Jobs(), cronJobs: s.CronJobs(), played: control.NewMemo[script](s.Pods()), illness: illness,
		runtime: runtime, wake: loop.Wake,
	}
	if runtime != nil {
		k.pods.OnChange(k.forgetIfGone)
	}
	illness.serve(loop.Wake)
	control.Follow(loop, k.deployments)
	control.Follow(loop, k.replicaSets)
	control.Follow(loop, k.statefulSets)
	control.Follow(loop, k.daemonSets)
	control.Follow(loop, k.jobs)
	control.Follow(loop, k.cronJobs)
	control.End(loop, k.pods, k.stopPod)
	control.Act(loop, k.pods, k.runPod)
	return k
}

func (k *Kubelet) runPod(p *control.Pass, pod *corev1.Pod) error {
	if pod.DeletionTimestamp != nil || pods.Finished(pod) || len(pod.Spec.SchedulingGates) > 0 {
		return nil
	}
	played := k.played.Get(pod)
	started := played != script{}
	s, workload, err := k.scriptOf(p, pod)
	switch {
	case errors.Is(err, errAbandoned) && started && k.realStatuses(pod) == nil: // it stays as it is until it is collected
		return nil
	case err != nil && !errors.Is(err, errAbandoned):
		return err
	}
	if !pods.Placed(pod) {
		if k.schedule == nil {
			return nil
		}
		if placed, err := k.schedule(p, pod, s.fate); !placed || err != nil {
			return err
		}
	}
	if s.fate == fateUnschedulable {
		if pod.Status.StartTime == nil {
			return nil
		}
		s.fate = fateReady // a full cluster does no harm to the Pods that run
	}
	if s.fate == fateReady && !s.inJob {
		s.fate = k.illness.fateOf(pod, workload.GetUID(), played.fate)
	}
	// Another fate hides what the real containers do.
	real := k.realStatuses(pod)
	isReal := real != nil && s.fate == fateReady
	if s == played && !isReal {
		return nil
	}

	next := pod.DeepCopy()
	next.Status.Message = ""
	if !s.fate.valid() {
		// A typing mistake must not let a Pod go that was meant to be held.
		next.Status.Message = fmt.Sprintf("%s is %q, and must be ready, unready, unschedulable, failed or succeeded", pods.FateAnnotation, s.fate)
		slog.WarnContext(p.Ctx, "cluster fakes: "+next.Status.Message, "namespace", pod.Namespace, "pod", pod.Name)
	}
	if next.Status.PodIP == "" {
		k.assignAddress(&next.Status)
	}
	if isReal {
		playAround(next, s, real, p.Now())
	} else {
		play(next, s, p.Now())
	}
	if err := k.pods.UpdateStatus(p, pod, next); err != nil {
		return err
	}
	k.played.Set(pod, s)
	return nil
}

// stopPod ends the grace period of a deleted Pod. Only one that names a Node has any.
func (k *Kubelet) stopPod(p *control.Pass, pod *corev1.Pod) error {
	if (pod.DeletionTimestamp != nil || pods.Finished(pod)) && slices.ContainsFunc(k.realStatuses(pod), isRunning) {
		return nil
	}
	if pods.Terminating(pod) && pod.Spec.NodeName != "" && len(pod.Finalizers) > 0 { // it will be around to be seen
		next := pod.DeepCopy()
		kill(next, p.Now())
		return k.pods.UpdateStatus(p, pod, next)
	}
	if ptr.Deref(pod.DeletionGracePeriodSeconds, 0) == 0 {
		return nil
	}
	if err := k.pods.Delete(p, pod); err != nil {
		return err
	}
	return k.pods.Await(p.Ctx, pod, func(now *corev1.Pod) bool { return ptr.Deref(now.DeletionGracePeriodSeconds, 0) == 0 })
}

// assignAddress takes addresses from 198.18.0.0/15, which is reserved for tests
// and not routed on the Internet. Endpoints may not name loopback.
func (k *Kubelet) assignAddress(status *corev1.PodStatus) {
	const hosts = 254
	n := k.addresses.Add(1) - 1
	status.PodIP = fmt.Sprintf("198.18.%d.%d", n/hosts%256, n%hosts+1)
	status.PodIPs = []corev1.PodIP{{IP: status.PodIP}}
	status.HostIP = address
	status.HostIPs = []corev1.HostIP{{IP: address}}
}
