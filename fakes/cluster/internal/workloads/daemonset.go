package workloads

import (
	appsv1 "k8s.io/api/apps/v1"
)

// rollOutDaemonSet keeps one Pod, for the one node that is assumed.
func (p *pass) rollOutDaemonSet(set *appsv1.DaemonSet) error {
	if set.DeletionTimestamp != nil {
		return nil
	}
	kind := appsv1.SchemeGroupVersion.WithKind("DaemonSet")
	revisions, err := claim(p, p.daemonSets, set, kind, set.Spec.Selector, p.revisions)
	if err != nil {
		return err
	}
	if err := p.recordRevision(history{owner: set, kind: kind, revisions: revisions, limit: set.Spec.RevisionHistoryLimit}, set.Spec.Template); err != nil {
		return err
	}
	pods, err := claim(p, p.daemonSets, set, kind, set.Spec.Selector, p.pods)
	if err != nil {
		return err
	}
	hash := hashOf(set.Spec.Template)
	switch {
	case len(pods) == 0:
		pod := newPod(set, kind, &set.Spec.Template)
		pod.Labels = with(pod.Labels, revisionLabel, hash)
		return p.createPod(pod)
	case finished(pods[0]), set.Spec.UpdateStrategy.Type != appsv1.OnDeleteDaemonSetStrategyType && !atRevision(hash)(pods[0]):
		return p.pods.delete(p, pods[0])
	}
	return p.pods.delete(p, pods[1:]...)
}

func (p *pass) reportDaemonSet(set *appsv1.DaemonSet) error {
	pods := p.livePods(set)
	pods = pods[:min(len(pods), 1)]
	next := set.DeepCopy()
	status := &next.Status
	status.ObservedGeneration = set.Generation
	status.DesiredNumberScheduled = 1
	status.CurrentNumberScheduled = int32(len(pods))
	status.UpdatedNumberScheduled = count(pods, atRevision(hashOf(set.Spec.Template)))
	status.NumberReady = count(pods, ready)
	status.NumberAvailable = status.NumberReady
	status.NumberUnavailable = 1 - status.NumberReady
	return p.daemonSets.updateStatus(p, set, next)
}
