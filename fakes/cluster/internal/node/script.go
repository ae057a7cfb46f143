package node

import (
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/pods"
)

// A fate is a value of the annotation that decides what becomes of Pods.
type fate string

const (
	fateReady         fate = "ready"
	fateUnready       fate = "unready"
	fateFailed        fate = "failed"
	fateSucceeded     fate = "succeeded"
	fateUnschedulable fate = "unschedulable"
)

func (f fate) valid() bool {
	return f == fateReady || f == fateUnready || f == fateFailed || f == fateSucceeded || f == fateUnschedulable
}

// A script is all that decides a Pod's status. The status is written only when
// the script changes, so one that a test writes itself stays.
type script struct {
	fate       fate
	inJob      bool
	restarts   int32 // of a container that keeps failing
	gatesOpen  bool
	generation int64
}

// errAbandoned means that a Pod names a workload that no longer exists.
var errAbandoned = errors.New("abandoned")

// scriptOf consults the Pod and the workloads above it, and also returns the outermost of them.
// With errAbandoned, the script is that of the ones that are left.
func (k *Kubelet) scriptOf(p *control.Pass, pod *corev1.Pod) (script, metav1.Object, error) {
	s := script{fate: fateReady, restarts: 1, generation: pod.Generation, gatesOpen: true}
	for _, gate := range pod.Spec.ReadinessGates {
		s.gatesOpen = s.gatesOpen && pods.Has(pod, gate.ConditionType)
	}
	var o metav1.Object = pod
	// No chain is longer than Pod, ReplicaSet and Deployment, unless its references go in a circle.
	for range 3 {
		var owner metav1.Object
		var err error
		ref := ptr.Deref(metav1.GetControllerOfNoCopy(o), metav1.OwnerReference{})
		// The real controller copies a Deployment's annotations to its ReplicaSet, and never takes one back.
		if value, set := o.GetAnnotations()[pods.FateAnnotation]; set && (k.schedule != nil || ref.Kind != "Deployment") {
			s.fate = fate(value) // the outermost object has the last word
		}
		switch ref.APIVersion + " " + ref.Kind {
		case "apps/v1 ReplicaSet":
			owner, err = lookUp(p, pod, k.replicaSets, o, ref)
		case "apps/v1 Deployment":
			owner, err = lookUp(p, pod, k.deployments, o, ref)
		case "apps/v1 StatefulSet":
			owner, err = lookUp(p, pod, k.statefulSets, o, ref)
		case "apps/v1 DaemonSet":
			owner, err = lookUp(p, pod, k.daemonSets, o, ref)
		case "batch/v1 CronJob":
			owner, err = lookUp(p, pod, k.cronJobs, o, ref)
		case "batch/v1 Job":
			owner, err = lookUp(p, pod, k.jobs, o, ref)
			if job := k.jobs.ControllerOf(o); job != nil {
				s.inJob, s.restarts = true, max(ptr.Deref(job.Spec.BackoffLimit, 0), 1)
			}
		default:
			return s, o, nil
		}
		if err != nil {
			return s, o, err
		}
		o = owner
	}
	return s, o, nil
}

// lookUp returns the workload that controls o, for the sake of a Pod.
// One that the mirror lacks may be new, and its annotation must not be missed.
func lookUp[T control.Object](
	p *control.Pass, pod *corev1.Pod, t *control.Table[T], o metav1.Object, ref metav1.OwnerReference,
) (metav1.Object, error) {
	var none T
	if owner := t.ControllerOf(o); owner != none {
		return owner, nil
	}
	if pod.Status.StartTime != nil {
		return nil, errAbandoned
	}
	exists, err := t.Exists(p.Ctx, p.Namespace, ref.Name, ref.UID)
	switch {
	case err != nil:
		return nil, err
	case exists:
		return nil, control.ErrOutdated
	}
	return nil, errAbandoned
}
