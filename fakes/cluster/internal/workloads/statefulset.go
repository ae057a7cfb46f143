package workloads

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/pods"
)

// A roster is the state of a StatefulSet.
type roster struct {
	*appsv1.StatefulSet
	first, end      int    // the range of its ordinals
	current, update string // the revisions that a rollout goes from and to
	hash            string // of its template
	ordered         bool
	members         []*corev1.Pod // within the range, from the highest ordinal
	surplus         []*corev1.Pod // outside it, likewise
}

func (f *fake) rosterOf(set *appsv1.StatefulSet) roster {
	r := roster{StatefulSet: set, first: int(ptr.Deref(set.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start)}
	r.end, r.ordered = r.first+int(*set.Spec.Replicas), set.Spec.PodManagementPolicy != appsv1.ParallelPodManagement
	r.hash = control.Hash(set.Spec.Template)
	r.current, r.update = set.Status.CurrentRevision, suffixed(set.Name, r.hash)
	if f.revisions.Get(set.Namespace, r.current) == nil {
		r.current = r.update
	}
	all := f.pods.ControlledBy(set)
	slices.SortFunc(all, func(a, b *corev1.Pod) int { return cmp.Compare(r.ordinal(b), r.ordinal(a)) })
	for _, pod := range all {
		if r.wants(pod) {
			r.members = append(r.members, pod)
		} else if r.ordinal(pod) >= 0 {
			r.surplus = append(r.surplus, pod)
		}
	}
	return r
}

// ordinal returns -1 for a Pod whose name is not one of the set's.
func (r roster) ordinal(pod *corev1.Pod) int {
	suffix, found := strings.CutPrefix(pod.Name, r.Name+"-")
	if i, err := strconv.Atoi(suffix); found && err == nil {
		return i
	}
	return -1
}

func (r roster) wants(pod *corev1.Pod) bool {
	return r.ordinal(pod) >= r.first && r.ordinal(pod) < r.end
}

// rollOutStatefulSet takes one step. It fills gaps from the lowest ordinal, then
// removes Pods from the highest, and only then replaces outdated ones.
func (f *fake) rollOutStatefulSet(p *control.Pass, set *appsv1.StatefulSet) error {
	if set.DeletionTimestamp != nil {
		return nil
	}
	if err := control.Adopt(p, f.statefulSets, set, statefulSetKind, set.Spec.Selector, f.revisions); err != nil {
		return err
	}
	if err := control.Adopt(p, f.statefulSets, set, statefulSetKind, set.Spec.Selector, f.pods); err != nil {
		return err
	}
	r := f.rosterOf(set)
	h := history{set, statefulSetKind, "controller.kubernetes.io/hash", r.hash, set.Spec.RevisionHistoryLimit, r.current}
	if err := f.recordRevision(p, h, set.Spec.Template); err != nil {
		return err
	}
	if filled, err := f.fill(p, r); !filled || err != nil {
		return err
	}
	if len(r.surplus) > 0 {
		if err := f.shed(p, r); err != nil || r.ordered {
			return err
		}
	}
	return f.pods.Delete(p, r.toReplace()...)
}

// fill creates the missing members, and reports whether the rollout may go on.
func (f *fake) fill(p *control.Pass, r roster) (filled bool, err error) {
	filled = true
	for i := r.first; i < r.end; i++ {
		pod := f.pods.Get(p.Namespace, r.Name+"-"+strconv.Itoa(i))
		switch {
		case pod == nil:
			filled, err = false, f.createMember(p, r, i)
		case !metav1.IsControlledBy(pod, r): // the name is not free yet
			filled = false
		case pod.DeletionTimestamp != nil:
		case pods.Finished(pod):
			filled, err = false, f.pods.Delete(p, pod)
		case pod.Status.Phase == corev1.PodPending:
			err = f.createClaims(p, r, pod)
		case !r.ordered || pods.Ready(pod):
			err = f.retainClaims(p, r, pod)
		}
		if err != nil || r.ordered && (!filled || !pods.Ready(pod)) {
			return false, err
		}
	}
	return filled, nil
}

// shed deletes the Pods that are out of range.
func (f *fake) shed(p *control.Pass, r roster) error {
	for _, pod := range r.surplus {
		if err := f.retainClaims(p, r, pod); err != nil {
			return err
		}
	}
	doomed := r.surplus
	if r.ordered {
		// An unready Pod waits for those below it to become ready.
		if doomed = doomed[:1]; !pods.Ready(doomed[0]) && int(control.Count(r.surplus[1:], pods.Ready)) < len(r.surplus)-1 {
			return nil
		}
	}
	return f.pods.Delete(p, slices.DeleteFunc(slices.Clone(doomed), control.Deleting)...)
}

// toReplace returns the outdated members that a rolling update may delete now.
func (r roster) toReplace() (doomed []*corev1.Pod) {
	if r.Spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType {
		return nil
	}
	rolling := ptr.Deref(r.Spec.UpdateStrategy.RollingUpdate, appsv1.RollingUpdateStatefulSetStrategy{})
	budget := 0
	// The field is set wherever the apiserver has its feature, and it changes the rules.
	if rolling.MaxUnavailable != nil {
		allowed, _ := intstr.GetScaledValueFromIntOrPercent(rolling.MaxUnavailable, r.end-r.first, false) // the apiserver has validated it
		budget = max(allowed, 1) - (len(r.members) - int(control.Count(r.members, pods.Ready)))
	}
	for _, pod := range r.members {
		outdated := !atRevision(r.update)(pod) && pod.DeletionTimestamp == nil
		switch {
		case r.ordinal(pod) < r.first+int(ptr.Deref(rolling.Partition, 0)):
		case rolling.MaxUnavailable == nil && outdated:
			return []*corev1.Pod{pod}
		case rolling.MaxUnavailable == nil && !pods.Ready(pod):
			return nil
		case outdated && !pods.Ready(pod):
			doomed = append(doomed, pod)
		case outdated && budget > 0:
			doomed, budget = append(doomed, pod), budget-1
		}
	}
	return doomed
}

// createMember creates the Pod with some ordinal, after its claims.
func (f *fake) createMember(p *control.Pass, r roster, ordinal int) error {
	// So many of the lowest ordinals come back at the current revision.
	var held int32
	if strategy := r.Spec.UpdateStrategy; strategy.RollingUpdate != nil {
		held = ptr.Deref(strategy.RollingUpdate.Partition, 0)
	} else if strategy.Type == appsv1.RollingUpdateStatefulSetStrategyType {
		held = control.Count(f.livePods(r), atRevision(r.current))
	}
	revision, template := r.update, &r.Spec.Template
	if before := f.templateOf(p.Namespace, r.current); ordinal < r.first+int(held) && before != nil {
		revision, template = r.current, before
	}

	pod := pods.New(r, statefulSetKind, template)
	pod.Name = pod.GenerateName + strconv.Itoa(ordinal)
	pod.Labels = control.With(pod.Labels, revisionLabel, revision)
	pod.Labels[appsv1.StatefulSetPodNameLabel] = pod.Name
	pod.Labels[appsv1.PodIndexLabel] = strconv.Itoa(ordinal)
	pod.Spec.Hostname, pod.Spec.Subdomain = pod.Name, r.Spec.ServiceName
	for _, t := range slices.Backward(r.Spec.VolumeClaimTemplates) {
		pod.Spec.Volumes = slices.Insert(slices.DeleteFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == t.Name }), 0, corev1.Volume{
			Name: t.Name, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claimName(t, pod)}},
		})
	}
	if err := f.createClaims(p, r, pod); err != nil {
		return err
	}
	return pods.Create(p, f.statefulSets, r.StatefulSet, f.pods, pod)
}

func (f *fake) reportStatefulSet(p *control.Pass, set *appsv1.StatefulSet) error {
	r := f.rosterOf(set)
	all, staying := slices.Concat(r.members, r.surplus), f.pods.ChildrenOf(set)
	next := new(*set) // a shallow copy is quick to compare, and only plain fields are set
	status := &next.Status
	status.ObservedGeneration = set.Generation
	status.CollisionCount = cmp.Or(status.CollisionCount, new(int32))
	status.Replicas = int32(len(all))
	status.ReadyReplicas = control.Count(all, pods.Ready)
	status.AvailableReplicas = status.ReadyReplicas
	status.CurrentRevision, status.UpdateRevision = r.current, r.update
	status.UpdatedReplicas = control.Count(staying, atRevision(r.update))
	// Before 1.37, Kubernetes never moves the current revision under OnDelete.
	moves := set.Spec.UpdateStrategy.Type != appsv1.OnDeleteStatefulSetStrategyType || f.since(37)
	if replicas := *set.Spec.Replicas; moves && status.Replicas == replicas && status.UpdatedReplicas == replicas && status.ReadyReplicas == replicas {
		status.CurrentRevision = r.update
	}
	status.CurrentReplicas = control.Count(staying, atRevision(status.CurrentRevision))
	return f.statefulSets.UpdateStatus(p, set, next)
}
