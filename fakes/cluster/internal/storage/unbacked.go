package storage

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/pods"
)

// AddUnbacked puts a stand-in for the binder into a loop that creates no
// volumes. It calls each claim of a running Pod bound, at the size that it asks for.
func AddUnbacked(s *control.Store, loop *control.Loop) {
	claims := s.Claims()
	control.Follow(loop, claims)
	control.Act(loop, s.Pods(), func(p *control.Pass, pod *corev1.Pod) error {
		if !pods.Placed(pod) {
			return nil
		}
		for _, name := range claimsOf(pod) {
			claim := claims.Get(p.Namespace, name)
			if claim == nil || claim.Status.Phase != corev1.ClaimPending && claim.Spec.Resources.Requests.Storage().Cmp(*claim.Status.Capacity.Storage()) <= 0 {
				continue
			}
			bound := claim.DeepCopy()
			bound.Status.Phase, bound.Status.AccessModes, bound.Status.Capacity = corev1.ClaimBound, claim.Spec.AccessModes, claim.Spec.Resources.Requests
			if err := claims.UpdateStatus(p, claim, bound); err != nil {
				return err
			}
		}
		return nil
	})
}
