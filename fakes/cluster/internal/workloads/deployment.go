package workloads

import (
	"cmp"
	"maps"
	"math"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

// rollOutDeployment takes one step of a rollout.
func (f *fake) rollOutDeployment(p *control.Pass, d *appsv1.Deployment) error {
	if d.DeletionTimestamp != nil {
		return nil
	}
	if err := control.Adopt(p, f.deployments, d, deploymentKind, d.Spec.Selector, f.replicaSets); err != nil {
		return err
	}
	r := f.rolloutOf(d)
	if r.current != nil {
		set := r.current.ReplicaSet
		newest := r.asNewest(set)
		if newest.Spec.MinReadySeconds != set.Spec.MinReadySeconds || !maps.Equal(newest.Annotations, set.Annotations) {
			return f.replicaSets.Update(p, set, newest)
		}
	}
	if r.complete() || d.Spec.Paused {
		if err := f.dropOldGenerations(p, r); err != nil {
			return err
		}
	}
	rescaled := slices.ContainsFunc(r.all(), func(g generation) bool {
		return g.size > 0 && g.Annotations[desiredAnnotation] != "" && g.number(desiredAnnotation) != int64(r.replicas)
	})
	switch {
	case rescaled || d.Spec.Paused:
		return f.scale(p, r)
	case d.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType:
		return f.recreate(p, r)
	}
	return f.roll(p, r)
}

func (f *fake) resize(p *control.Pass, r rollout, g generation, size int32) error {
	if size == g.size {
		return nil
	}
	return f.replicaSets.Update(p, g.ReplicaSet, r.resized(g.ReplicaSet, size))
}

func (f *fake) stopOld(p *control.Pass, r rollout) error {
	for _, g := range r.old {
		if err := f.resize(p, r, g, 0); err != nil {
			return err
		}
	}
	return nil
}

func (f *fake) recreate(p *control.Pass, r rollout) error {
	switch old := total(r.old); {
	case old.size+old.pods+old.terminating > 0:
		return f.stopOld(p, r)
	case r.current == nil:
		return f.replicaSets.Create(p, r.newReplicaSet(r.replicas))
	}
	return f.resize(p, r, *r.current, r.replicas)
}

// roll grows the current generation as far as the surge allows. Failing that,
// it shrinks the old ones: by their unready Pods first, and then from the oldest.
func (f *fake) roll(p *control.Pass, r rollout) error {
	old := total(r.old)
	if r.current == nil {
		return f.replicaSets.Create(p, r.newReplicaSet(min(r.replicas, max(r.most-old.size, 0))))
	}
	if size := min(r.replicas, max(r.current.size, r.most-old.size)); size != r.current.size {
		return f.resize(p, r, *r.current, size)
	}
	surplus := max(old.size+min(r.current.ready, r.current.size)-r.fewest, 0)
	sizes := make([]int32, len(r.old))
	for i, g := range r.old {
		cut := min(surplus, max(g.size-g.ready, 0))
		sizes[i], surplus = g.size-cut, surplus-cut
	}
	for i, g := range r.old {
		cut := min(surplus, sizes[i])
		surplus -= cut
		if err := f.resize(p, r, g, sizes[i]-cut); err != nil {
			return err
		}
	}
	return nil
}

// scale follows the replica count, and takes a rollout no further.
func (f *fake) scale(p *control.Pass, r rollout) error {
	all := r.all()
	active := slices.DeleteFunc(slices.Clone(all), func(g generation) bool { return g.size == 0 })
	switch {
	case len(all) == 0:
		return nil
	case len(active) == 0:
		return f.resize(p, r, all[len(all)-1], r.replicas)
	case len(active) == 1:
		return f.resize(p, r, active[0], r.replicas)
	case r.current != nil && r.current.size == r.replicas && r.current.ready == r.replicas && r.current.number(desiredAnnotation) == int64(r.replicas):
		return f.stopOld(p, r)
	case r.Spec.Strategy.RollingUpdate == nil:
		return nil
	}
	for i, size := range r.share(active) {
		if err := f.replicaSets.Update(p, active[i].ReplicaSet, r.resized(active[i].ReplicaSet, size)); err != nil {
			return err
		}
	}
	return nil
}

// share sorts the generations of a rollout that is under way, and returns sizes
// that keep their proportions. The largest one takes what rounding leaves.
func (r rollout) share(active []generation) []int32 {
	sizes := make([]int32, len(active))
	if r.replicas == 0 {
		return sizes
	}
	left := r.most - total(active).size
	growing := left > 0
	slices.SortStableFunc(active, func(a, b generation) int {
		if growing {
			return cmp.Or(cmp.Compare(b.size, a.size), byAge(b, a))
		}
		return cmp.Or(cmp.Compare(b.size, a.size), byAge(a, b))
	})
	for i, g := range active {
		sizes[i] = g.size
		before := cmp.Or(g.number(mostAnnotation), int64(r.Status.Replicas))
		if left == 0 || before == 0 {
			continue
		}
		change := int32(math.Round(float64(g.size)*float64(r.most)/float64(before))) - g.size
		if growing {
			change = min(change, left)
		} else {
			change = max(change, left)
		}
		sizes[i], left = g.size+change, left-change
	}
	sizes[0] = max(sizes[0]+left, 0)
	return sizes
}

// dropOldGenerations deletes the empty ones that are past revisionHistoryLimit.
func (f *fake) dropOldGenerations(p *control.Pass, r rollout) error {
	old := slices.DeleteFunc(slices.Clone(r.old), func(g generation) bool { return g.DeletionTimestamp != nil })
	slices.SortStableFunc(old, byRevision)
	for _, g := range old[:max(len(old)-int(ptr.Deref(r.Spec.RevisionHistoryLimit, 10)), 0)] {
		if g.size+g.pods > 0 {
			continue
		}
		if err := f.replicaSets.Delete(p, g.ReplicaSet); err != nil {
			return err
		}
	}
	return nil
}
