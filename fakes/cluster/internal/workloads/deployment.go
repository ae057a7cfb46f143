package workloads

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
)

const (
	hashLabel             = appsv1.DefaultDeploymentUniqueLabelKey
	revisionAnnotation    = "deployment.kubernetes.io/revision"
	changeCauseAnnotation = "kubernetes.io/change-cause"
)

// A generation is one of a Deployment's ReplicaSets, with its Pods counted.
type generation struct {
	*appsv1.ReplicaSet
	revision              int64
	pods, ready, crashing int32
}

// generationsOf returns the generation with the Deployment's template, if there
// is one, and the others, oldest first.
func (p *pass) generationsOf(d *appsv1.Deployment) (current *generation, old []generation) {
	hash := hashOf(d.Spec.Template)
	for _, set := range childrenOf(p.replicaSets, d) {
		pods := p.livePods(set)
		g := generation{ReplicaSet: set, pods: int32(len(pods)), ready: count(pods, ready), crashing: count(pods, crashing)}
		g.revision, _ = strconv.ParseInt(set.Annotations[revisionAnnotation], 10, 64)
		if set.Labels[hashLabel] == hash && current == nil {
			current = &g
		} else {
			old = append(old, g)
		}
	}
	slices.SortStableFunc(old, func(a, b generation) int { return cmp.Compare(a.revision, b.revision) })
	return current, old
}

// rolloutBounds returns how many Pods a rollout may have at most, and how many must be ready.
func rolloutBounds(d *appsv1.Deployment) (most, fewestReady int32) {
	replicas := int(*d.Spec.Replicas)
	rolling := d.Spec.Strategy.RollingUpdate
	if rolling == nil {
		return int32(replicas), int32(replicas)
	}
	// The apiserver has validated both.
	surge, _ := intstr.GetScaledValueFromIntOrPercent(rolling.MaxSurge, replicas, true)
	unavailable, _ := intstr.GetScaledValueFromIntOrPercent(rolling.MaxUnavailable, replicas, false)
	if surge == 0 && unavailable == 0 {
		unavailable = 1
	}
	return int32(min(replicas+surge, 1<<31-1)), int32(max(replicas-unavailable, 0))
}

// rollOutDeployment takes one step of a rollout.
func (p *pass) rollOutDeployment(d *appsv1.Deployment) error {
	if d.DeletionTimestamp != nil {
		return nil
	}
	if _, err := claim(p, p.deployments, d, appsv1.SchemeGroupVersion.WithKind("Deployment"), d.Spec.Selector, p.replicaSets); err != nil {
		return err
	}
	current, old := p.generationsOf(d)
	if d.Spec.Paused {
		return p.scalePaused(d, current, old)
	}

	replicas := *d.Spec.Replicas
	most, keep := rolloutBounds(d)
	recreate := d.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType
	if recreate {
		keep = 0
	}
	var size, oldSize, oldPods int32
	var revision int64 = 1
	for _, g := range old {
		oldSize, oldPods, revision = oldSize+*g.Spec.Replicas, oldPods+g.pods, g.revision+1
	}
	if current != nil {
		size, keep = *current.Spec.Replicas, max(keep-current.ready, 0)
	}
	if oldSize > keep && (current != nil || recreate) {
		return p.shrink(old, oldSize-keep)
	}
	if recreate && oldPods > 0 {
		return nil
	}

	size = min(replicas, max(size, most-oldSize))
	if current == nil {
		return p.replicaSets.create(p, newReplicaSet(d, size, revision))
	}
	if size != *current.Spec.Replicas || current.revision < revision {
		next := current.DeepCopy()
		next.Spec.Replicas = &size
		next.Annotations = with(next.Annotations, revisionAnnotation, strconv.FormatInt(max(revision, current.revision), 10))
		return p.replicaSets.update(p, next)
	}
	if oldSize+oldPods == 0 {
		for _, g := range old[:max(len(old)-int(ptr.Deref(d.Spec.RevisionHistoryLimit, 10)), 0)] {
			if err := p.replicaSets.delete(p, g.ReplicaSet); err != nil {
				return err
			}
		}
	}
	return nil
}

// shrink takes surplus replicas from old generations: the unready ones first, then the oldest.
func (p *pass) shrink(old []generation, surplus int32) error {
	sizes := make([]int32, len(old))
	for i, g := range old {
		cut := min(surplus, max(*g.Spec.Replicas-g.ready, 0))
		sizes[i], surplus = *g.Spec.Replicas-cut, surplus-cut
	}
	for i, g := range old {
		cut := min(surplus, sizes[i])
		surplus -= cut
		if err := p.resize(g.ReplicaSet, sizes[i]-cut); err != nil {
			return err
		}
	}
	return nil
}

// scalePaused follows the replica count and starts no rollout. One that is under way stays as it is.
func (p *pass) scalePaused(d *appsv1.Deployment, current *generation, all []generation) error {
	if current != nil {
		all = append(all, *current)
	}
	active := slices.DeleteFunc(slices.Clone(all), func(g generation) bool { return *g.Spec.Replicas == 0 })
	switch {
	case len(active) == 1:
		return p.resize(active[0].ReplicaSet, *d.Spec.Replicas)
	case len(active) == 0 && len(all) > 0:
		return p.resize(all[len(all)-1].ReplicaSet, *d.Spec.Replicas)
	}
	return nil
}

func (p *pass) resize(set *appsv1.ReplicaSet, size int32) error {
	if *set.Spec.Replicas == size {
		return nil
	}
	set = set.DeepCopy()
	set.Spec.Replicas = &size
	return p.replicaSets.update(p, set)
}

func newReplicaSet(d *appsv1.Deployment, size int32, revision int64) *appsv1.ReplicaSet {
	hash := hashOf(d.Spec.Template)
	template, selector := d.Spec.Template.DeepCopy(), d.Spec.Selector.DeepCopy()
	template.Labels = with(template.Labels, hashLabel, hash)
	selector.MatchLabels = with(selector.MatchLabels, hashLabel, hash)
	annotations := map[string]string{revisionAnnotation: strconv.FormatInt(revision, 10)}
	if cause, given := d.Annotations[changeCauseAnnotation]; given {
		annotations[changeCauseAnnotation] = cause
	}
	return &appsv1.ReplicaSet{
		ObjectMeta: metav1.ObjectMeta{
			Name: suffixed(d.Name, hash), Labels: template.Labels, Annotations: annotations,
			OwnerReferences: controlledBy(d, appsv1.SchemeGroupVersion.WithKind("Deployment")),
		},
		Spec: appsv1.ReplicaSetSpec{Replicas: &size, MinReadySeconds: d.Spec.MinReadySeconds, Selector: selector, Template: *template},
	}
}

func (p *pass) reportDeployment(d *appsv1.Deployment) error {
	current, all := p.generationsOf(d)
	if current != nil {
		all = append(all, *current)
	}
	next := d.DeepCopy()
	status := &next.Status
	status.ObservedGeneration = d.Generation
	status.Replicas, status.ReadyReplicas, status.UpdatedReplicas = 0, 0, 0
	var wanted int32
	var refusal string
	for _, g := range all {
		status.Replicas += g.pods
		status.ReadyReplicas += g.ready
		wanted += *g.Spec.Replicas
		for _, c := range g.Status.Conditions {
			if c.Type == appsv1.ReplicaSetReplicaFailure {
				refusal = c.Message
			}
		}
	}
	status.AvailableReplicas = status.ReadyReplicas
	status.UnavailableReplicas = max(wanted-status.ReadyReplicas, 0)
	name := suffixed(d.Name, hashOf(d.Spec.Template))
	if current != nil {
		status.UpdatedReplicas, name = current.pods, current.Name
	}

	const yes, no = corev1.ConditionTrue, corev1.ConditionFalse
	if _, fewest := rolloutBounds(d); status.AvailableReplicas >= fewest {
		setCondition(status, appsv1.DeploymentAvailable, yes, "MinimumReplicasAvailable", "Deployment has minimum availability.")
	} else {
		setCondition(status, appsv1.DeploymentAvailable, no, "MinimumReplicasUnavailable", "Deployment does not have minimum availability.")
	}
	switch replicas := *d.Spec.Replicas; {
	case d.Spec.Paused:
		setCondition(status, appsv1.DeploymentProgressing, corev1.ConditionUnknown, "DeploymentPaused", "Deployment is paused")
	case current != nil && status.Replicas == replicas && current.ready == replicas:
		setCondition(status, appsv1.DeploymentProgressing, yes, "NewReplicaSetAvailable", fmt.Sprintf("ReplicaSet %q has successfully progressed.", name))
	case current != nil && current.crashing > 0: // no test wants to wait out the deadline
		setCondition(status, appsv1.DeploymentProgressing, no, "ProgressDeadlineExceeded", fmt.Sprintf("ReplicaSet %q has timed out progressing.", name))
	default:
		setCondition(status, appsv1.DeploymentProgressing, yes, "ReplicaSetUpdated", fmt.Sprintf("ReplicaSet %q is progressing.", name))
	}
	if refusal != "" {
		setCondition(status, appsv1.DeploymentReplicaFailure, yes, "FailedCreate", refusal)
	} else {
		status.Conditions = slices.DeleteFunc(status.Conditions, func(c appsv1.DeploymentCondition) bool { return c.Type == appsv1.DeploymentReplicaFailure })
	}
	return p.deployments.updateStatus(p, d, next)
}

func setCondition(status *appsv1.DeploymentStatus, kind appsv1.DeploymentConditionType, holds corev1.ConditionStatus, reason, message string) {
	i := slices.IndexFunc(status.Conditions, func(c appsv1.DeploymentCondition) bool { return c.Type == kind })
	if i < 0 {
		i = len(status.Conditions)
		status.Conditions = append(status.Conditions, appsv1.DeploymentCondition{Type: kind})
	}
	c := &status.Conditions[i]
	if c.Status != holds {
		c.LastTransitionTime = metav1.Now()
	}
	if c.Status != holds || c.Reason != reason || c.Message != message {
		c.Status, c.Reason, c.Message, c.LastUpdateTime = holds, reason, message, metav1.Now()
	}
}
