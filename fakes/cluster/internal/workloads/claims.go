package workloads

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

func claimName(template corev1.PersistentVolumeClaim, pod *corev1.Pod) string {
	return template.Name + "-" + pod.Name
}

// createClaims creates those claims of a StatefulSet's Pod that do not exist.
func (f *fake) createClaims(p *control.Pass, r roster, pod *corev1.Pod) error {
	for _, t := range r.Spec.VolumeClaimTemplates {
		if existing := f.claims.Get(p.Namespace, claimName(t, pod)); existing != nil {
			leftOver := slices.ContainsFunc(existing.OwnerReferences, func(ref metav1.OwnerReference) bool {
				return ref.Kind == "Pod" && ref.Name == pod.Name && ref.UID != pod.UID
			})
			if existing.DeletionTimestamp != nil || leftOver {
				return control.ErrOutdated // its end brings another pass
			}
			continue
		}
		claim := &corev1.PersistentVolumeClaim{
			ObjectMeta: metav1.ObjectMeta{Name: claimName(t, pod), Labels: t.Labels, Annotations: t.Annotations, Finalizers: t.Finalizers, OwnerReferences: t.OwnerReferences},
			Spec:       t.Spec,
		}
		for key, value := range r.Spec.Selector.MatchLabels {
			claim.Labels = control.With(claim.Labels, key, value)
		}
		claim.OwnerReferences = r.ownersOf(claim, pod)
		if err := f.claims.Create(p, claim); err != nil {
			return err
		}
	}
	return nil
}

// retainClaims gives the claims of a StatefulSet's Pod the owners that the retention policy calls for.
func (f *fake) retainClaims(p *control.Pass, r roster, pod *corev1.Pod) error {
	for _, t := range r.Spec.VolumeClaimTemplates {
		claim := f.claims.Get(p.Namespace, claimName(t, pod))
		if claim == nil {
			continue
		}
		if owners := r.ownersOf(claim, pod); !equality.Semantic.DeepEqual(owners, claim.OwnerReferences) {
			if err := f.claims.SetOwners(p, claim, owners); err != nil {
				return err
			}
		}
	}
	return nil
}

// ownersOf leaves the deletion of a claim to the garbage collector, by making the Pod or the set its owner.
func (r roster) ownersOf(claim *corev1.PersistentVolumeClaim, pod *corev1.Pod) []metav1.OwnerReference {
	others := slices.DeleteFunc(slices.Clone(claim.OwnerReferences), func(ref metav1.OwnerReference) bool { return ref.UID == r.UID || ref.UID == pod.UID })
	policy := ptr.Deref(r.Spec.PersistentVolumeClaimRetentionPolicy, appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{})
	const deletes = appsv1.DeletePersistentVolumeClaimRetentionPolicyType
	switch {
	case slices.ContainsFunc(others, func(ref metav1.OwnerReference) bool { return ptr.Deref(ref.Controller, false) }):
	case policy.WhenScaled == deletes && !r.wants(pod):
		return append(others, control.OwnedBy(pod, corev1.SchemeGroupVersion.WithKind("Pod"))...)
	case policy.WhenDeleted == deletes:
		return append(others, control.OwnedBy(r, statefulSetKind)...)
	}
	return others
}
