package storage

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/storage/ephemeral"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/pods"
)

// The finalizers that the apiserver gives to each claim and volume.
const (
	ClaimFinalizer  = "kubernetes.io/pvc-protection"
	VolumeFinalizer = "kubernetes.io/pv-protection"
)

// AddProtection lets a deleted claim go only when no Pod uses it, and a deleted volume only when no claim does.
func AddProtection(s *control.Store, loop *control.Loop) {
	all, claims, volumes := s.Pods(), s.Claims(), s.Volumes()
	control.Follow(loop, all)
	claims.OnChange(func(_, after *corev1.PersistentVolumeClaim) {
		if after == nil {
			loop.Wake("")
		}
	})
	control.End(loop, claims, func(p *control.Pass, claim *corev1.PersistentVolumeClaim) error {
		return release(p, claims, claim, ClaimFinalizer, func() bool {
			return slices.ContainsFunc(all.In(p.Namespace), func(pod *corev1.Pod) bool {
				// A Pod's foreground deletion waits for its ephemeral claim, which must not wait in turn.
				itsOwn := pod.DeletionTimestamp != nil && ephemeral.VolumeIsForPod(pod, claim) == nil
				return pods.Placed(pod) && slices.Contains(claimsOf(pod), claim.Name) && !itsOwn
			})
		})
	})
	control.End(loop, volumes, func(p *control.Pass, pv *corev1.PersistentVolume) error {
		return release(p, volumes, pv, VolumeFinalizer, func() bool {
			ref := pv.Spec.ClaimRef
			if ref == nil {
				return false
			}
			claim := claims.Get(ref.Namespace, ref.Name)
			return claim != nil && claim.UID == ref.UID
		})
	})
}

func release[T control.Object](p *control.Pass, t *control.Table[T], o T, finalizer string, inUse func() bool) error {
	if !control.Deleting(o) || !slices.Contains(o.GetFinalizers(), finalizer) || inUse() {
		return nil
	}
	return t.SetFinalizers(p, o, slices.DeleteFunc(slices.Clone(o.GetFinalizers()), func(f string) bool { return f == finalizer }))
}
