package workloads

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// rollOutStatefulSet takes one step: it fills gaps from the lowest ordinal, and
// removes and replaces Pods from the highest.
func (p *pass) rollOutStatefulSet(set *appsv1.StatefulSet) error {
	if set.DeletionTimestamp != nil {
		return nil
	}
	kind := appsv1.SchemeGroupVersion.WithKind("StatefulSet")
	revisions, err := claim(p, p.statefulSets, set, kind, set.Spec.Selector, p.revisions)
	if err != nil {
		return err
	}
	current := p.currentRevision(set)
	if err := p.recordRevision(history{set, kind, revisions, set.Spec.RevisionHistoryLimit, current}, set.Spec.Template); err != nil {
		return err
	}
	pods, err := claim(p, p.statefulSets, set, kind, set.Spec.Selector, p.pods)
	if err != nil {
		return err
	}

	first := int(ptr.Deref(set.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start)
	end, partition := first+int(*set.Spec.Replicas), first
	if rolling := set.Spec.UpdateStrategy.RollingUpdate; rolling != nil {
		partition += int(ptr.Deref(rolling.Partition, 0))
	}
	update := suffixed(set.Name, hashOf(set.Spec.Template))
	outdated := func(pod *corev1.Pod) bool {
		return set.Spec.UpdateStrategy.Type != appsv1.OnDeleteStatefulSetStrategyType && ordinalOf(set, pod) >= partition && !atRevision(update)(pod)
	}

	allReady := true
	for i := first; i < end; i++ {
		pod := p.pods.Get(p.namespace, set.Name+"-"+strconv.Itoa(i))
		switch {
		case pod == nil:
			revision, template := update, &set.Spec.Template
			if before := p.templateOf(current); i < partition && before != nil {
				revision, template = current, before
			}
			err = p.createMember(set, i, revision, template)
		case !metav1.IsControlledBy(pod, set) || pod.DeletionTimestamp != nil: // the name is not free yet
		case finished(pod), !ready(pod) && outdated(pod):
			err = p.pods.delete(p, pod)
		case ready(pod):
			continue
		}
		if allReady = false; err != nil || set.Spec.PodManagementPolicy != appsv1.ParallelPodManagement {
			return err
		}
	}

	slices.SortFunc(pods, func(a, b *corev1.Pod) int { return cmp.Compare(ordinalOf(set, b), ordinalOf(set, a)) })
	for _, pod := range pods {
		if i := ordinalOf(set, pod); i >= 0 && (i < first || i >= end || allReady && outdated(pod)) {
			return p.pods.delete(p, pod)
		}
	}
	return nil
}

// currentRevision names the revision that a rollout starts from. Before the
// first status it is that of the Pods, which may be older than the template.
func (p *pass) currentRevision(set *appsv1.StatefulSet) string {
	revision := set.Status.CurrentRevision
	for _, pod := range p.livePods(set) {
		revision = cmp.Or(revision, pod.Labels[revisionLabel])
	}
	return cmp.Or(revision, suffixed(set.Name, hashOf(set.Spec.Template)))
}

// ordinalOf returns -1 for a Pod whose name is not one of the set's.
func ordinalOf(set *appsv1.StatefulSet, pod *corev1.Pod) int {
	suffix, found := strings.CutPrefix(pod.Name, set.Name+"-")
	if i, err := strconv.Atoi(suffix); found && err == nil {
		return i
	}
	return -1
}

// createMember creates the Pod with some ordinal, after its claims.
func (p *pass) createMember(set *appsv1.StatefulSet, ordinal int, revision string, template *corev1.PodTemplateSpec) error {
	kind := appsv1.SchemeGroupVersion.WithKind("StatefulSet")
	pod := newPod(set, kind, template)
	pod.Name = pod.GenerateName + strconv.Itoa(ordinal)
	pod.Labels = with(pod.Labels, revisionLabel, revision)
	pod.Labels[appsv1.StatefulSetPodNameLabel] = pod.Name
	pod.Labels[appsv1.PodIndexLabel] = strconv.Itoa(ordinal)
	pod.Spec.Hostname, pod.Spec.Subdomain = pod.Name, set.Spec.ServiceName

	for _, t := range set.Spec.VolumeClaimTemplates {
		name := t.Name + "-" + pod.Name
		pod.Spec.Volumes = append(slices.DeleteFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == t.Name }), corev1.Volume{
			Name: t.Name, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name}},
		})
		if existing := p.claims.Get(p.namespace, name); existing != nil && existing.DeletionTimestamp != nil {
			return errOutdated // its end brings another pass
		} else if existing != nil {
			continue
		}
		pvc := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: t.Labels, Annotations: t.Annotations}, Spec: t.Spec}
		for key, value := range set.Spec.Selector.MatchLabels {
			pvc.Labels = with(pvc.Labels, key, value)
		}
		if policy := set.Spec.PersistentVolumeClaimRetentionPolicy; policy != nil && policy.WhenDeleted == appsv1.DeletePersistentVolumeClaimRetentionPolicyType {
			pvc.OwnerReferences = controlledBy(set, kind)
		}
		if err := p.claims.create(p, pvc); err != nil {
			return err
		}
	}
	return p.createPod(pod)
}

func (p *pass) reportStatefulSet(set *appsv1.StatefulSet) error {
	pods := p.livePods(set)
	next := set.DeepCopy()
	status := &next.Status
	status.ObservedGeneration = set.Generation
	status.CollisionCount = cmp.Or(status.CollisionCount, new(int32))
	status.Replicas = int32(len(pods))
	status.ReadyReplicas = count(pods, ready)
	status.AvailableReplicas = status.ReadyReplicas
	status.UpdateRevision = suffixed(set.Name, hashOf(set.Spec.Template))
	status.UpdatedReplicas = count(pods, atRevision(status.UpdateRevision))
	replicas := *set.Spec.Replicas
	status.CurrentRevision = p.currentRevision(set)
	if status.Replicas == replicas && status.UpdatedReplicas == replicas && status.ReadyReplicas == replicas {
		status.CurrentRevision = status.UpdateRevision
	}
	status.CurrentReplicas = count(pods, atRevision(status.CurrentRevision))
	return p.statefulSets.updateStatus(p, set, next)
}
