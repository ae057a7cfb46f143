package workloads

import (
	"fmt"
	"math"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

const (
	yes, no, unknown = corev1.ConditionTrue, corev1.ConditionFalse, corev1.ConditionUnknown

	reasonComplete = "NewReplicaSetAvailable"
	reasonTimedOut = "ProgressDeadlineExceeded"
	reasonPaused   = "DeploymentPaused"
)

func (f *fake) reportDeployment(p *control.Pass, d *appsv1.Deployment) error {
	r := f.rolloutOf(d)
	sum := total(r.all())
	// The spec is shared with d, which makes it quick to compare.
	next := &appsv1.Deployment{ObjectMeta: *d.ObjectMeta.DeepCopy(), TypeMeta: d.TypeMeta, Spec: d.Spec, Status: *d.Status.DeepCopy()}
	status := &next.Status
	status.ObservedGeneration = d.Generation
	status.Replicas, status.ReadyReplicas, status.AvailableReplicas = sum.pods, sum.ready, sum.ready
	status.UnavailableReplicas, status.UpdatedReplicas = max(sum.size-sum.ready, 0), 0
	if f.since(35) {
		status.TerminatingReplicas = &sum.terminating
	}
	if r.current != nil {
		status.UpdatedReplicas = r.current.pods
		// As in Kubernetes the annotation goes with the status, which leaves the generation as it is.
		metav1.SetMetaDataAnnotation(&next.ObjectMeta, revisionAnnotation, r.current.Annotations[revisionAnnotation])
	}

	if sum.ready >= r.fewest {
		setCondition(p, status, appsv1.DeploymentAvailable, yes, "MinimumReplicasAvailable", "Deployment has minimum availability.")
	} else {
		setCondition(p, status, appsv1.DeploymentAvailable, no, "MinimumReplicasUnavailable", "Deployment does not have minimum availability.")
	}
	if d.DeletionTimestamp == nil {
		r.reportProgress(p, status)
	}
	if d.DeletionTimestamp == nil && !d.Spec.Paused {
		r.reportRefusal(p, status)
	}
	return f.deployments.UpdateStatus(p, d, next)
}

// reportProgress sets the condition Progressing, which depends on what the last status said.
func (r rollout) reportProgress(p *control.Pass, status *appsv1.DeploymentStatus) {
	deadline := ptr.Deref(r.Spec.ProgressDeadlineSeconds, math.MaxInt32)
	if deadline == math.MaxInt32 {
		removeCondition(status, appsv1.DeploymentProgressing)
		return
	}
	set := func(holds corev1.ConditionStatus, reason, message string) {
		setCondition(p, status, appsv1.DeploymentProgressing, holds, reason, message)
	}
	var last appsv1.DeploymentCondition
	if c := findCondition(status, appsv1.DeploymentProgressing); c != nil {
		last = *c
	}
	subject, began := fmt.Sprintf("Deployment %q", r.Name), false
	if r.current != nil {
		subject, began = fmt.Sprintf("ReplicaSet %q", r.current.Name), r.current.Annotations[revisionAnnotation] != r.Annotations[revisionAnnotation]
	}
	before := r.Status
	advanced := status.UpdatedReplicas > before.UpdatedReplicas || status.ReadyReplicas > before.ReadyReplicas ||
		status.Replicas-status.UpdatedReplicas < before.Replicas-before.UpdatedReplicas ||
		began && (status.UpdatedReplicas > 0 || status.Replicas < before.Replicas)

	switch {
	case r.Spec.Paused && last.Reason == reasonTimedOut:
	case r.Spec.Paused:
		set(unknown, reasonPaused, "Deployment is paused")
	case r.complete():
		set(yes, reasonComplete, subject+" has successfully progressed.")
	case r.current != nil && r.current.crashing > 0: // no test wants to wait out the deadline
		set(no, reasonTimedOut, subject+" has timed out progressing.")
	case last.Reason == reasonComplete && !began && status.Replicas == status.UpdatedReplicas: // scaling is no rollout
	case advanced:
		set(yes, "ReplicaSetUpdated", subject+" is progressing.")
		findCondition(status, appsv1.DeploymentProgressing).LastUpdateTime = p.Now()
	case began && r.current.Annotations[historyAnnotation] == "":
		set(yes, "NewReplicaSetCreated", fmt.Sprintf("Created new replica set %q", r.current.Name))
	case last.Reason == reasonPaused:
		set(unknown, "DeploymentResumed", "Deployment is resumed")
	case last.Reason != "" && last.Reason != reasonComplete && p.Reached(last.LastUpdateTime.Add(time.Duration(deadline)*time.Second)):
		set(no, reasonTimedOut, subject+" has timed out progressing.")
	}
}

// reportRefusal repeats why a ReplicaSet gets no Pods. The current one has the last word.
func (r rollout) reportRefusal(p *control.Pass, status *appsv1.DeploymentStatus) {
	var refusal string
	for _, g := range r.all() {
		for _, c := range g.Status.Conditions {
			if c.Type == appsv1.ReplicaSetReplicaFailure {
				refusal = c.Message
			}
		}
	}
	if refusal == "" {
		removeCondition(status, appsv1.DeploymentReplicaFailure)
	} else {
		setCondition(p, status, appsv1.DeploymentReplicaFailure, yes, "FailedCreate", refusal)
	}
}

func findCondition(status *appsv1.DeploymentStatus, kind appsv1.DeploymentConditionType) *appsv1.DeploymentCondition {
	if i := slices.IndexFunc(status.Conditions, func(c appsv1.DeploymentCondition) bool { return c.Type == kind }); i >= 0 {
		return &status.Conditions[i]
	}
	return nil
}

func removeCondition(status *appsv1.DeploymentStatus, kind appsv1.DeploymentConditionType) {
	status.Conditions = slices.DeleteFunc(status.Conditions, func(c appsv1.DeploymentCondition) bool { return c.Type == kind })
}

func setCondition(
	p *control.Pass, status *appsv1.DeploymentStatus,
	kind appsv1.DeploymentConditionType, holds corev1.ConditionStatus, reason, message string,
) {
	if findCondition(status, kind) == nil {
		status.Conditions = append(status.Conditions, appsv1.DeploymentCondition{Type: kind})
	}
	c := findCondition(status, kind)
	if c.Status != holds {
		c.LastTransitionTime = p.Now()
	}
	if c.Status != holds || c.Reason != reason || c.Message != message {
		c.Status, c.Reason, c.Message, c.LastUpdateTime = holds, reason, message, p.Now()
	}
}
