package control

import (
	"context"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Shadows looks after the shadows of a loop. It collects their garbage, and
// stores in the apiserver those that may be hidden no longer.
type Shadows struct {
	loop   *Loop
	owners []func(metav1.Object) bool
	tables []shadowTable
	// policies has the finalizer, by UID, of each owner whose deletion was in the foreground or orphaning.
	policies sync.Map
}

type shadowTable struct {
	namespaces func() []string
	tend       func(p *Pass, all bool, stored map[types.UID]types.UID)
}

// NewShadows adds a step to a loop. It must come before the steps that make shadows.
func NewShadows(l *Loop) *Shadows {
	s := &Shadows{loop: l}
	l.acts, l.ends = append(l.acts, s.tend), append(l.ends, s.tend)
	return s
}

// OwnsShadows declares that the objects of a table may control shadows.
func OwnsShadows[T Object](s *Shadows, t *Table[T]) {
	var none T
	s.owners = append(s.owners, func(o metav1.Object) bool { return t.ControllerOf(o) != none })
	// The collector sees no dependents and takes these finalizers off at once, so a pass might miss them.
	t.OnChange(func(_, after T) {
		if after == none || !Deleting(after) {
			return
		}
		for _, finalizer := range []string{metav1.FinalizerDeleteDependents, metav1.FinalizerOrphanDependents} {
			if slices.Contains(after.GetFinalizers(), finalizer) {
				s.policies.Store(after.GetUID(), finalizer)
			}
		}
	})
}

// HasShadows has a table make shadows, each with a controller. Owners must be declared before their dependents.
func HasShadows[T Object](s *Shadows, t *Table[T], rule ShadowRule[T]) {
	t.shadowRule = &rule
	tend := func(p *Pass, all bool, stored map[types.UID]types.UID) {
		for _, shadow := range t.shadowsIn(p.Namespace) {
			p.note(tendShadow(s, p, t, shadow, all, stored))
		}
	}
	s.tables = append(s.tables, shadowTable{namespaces: t.Namespaces, tend: tend})
}

func (s *Shadows) tend(p *Pass) {
	all, stored := p.storeShadows, map[types.UID]types.UID{}
	p.storeShadows = false
	for _, t := range s.tables {
		t.tend(p, all, stored)
	}
}

// tendShadow deletes, stores or keeps one shadow. stored has the new UIDs of those that were stored before it.
func tendShadow[T Object](s *Shadows, p *Pass, t *Table[T], shadow T, all bool, stored map[types.UID]types.UID) (err error) {
	var none T
	controller := *metav1.GetControllerOfNoCopy(shadow)
	uid, moved := stored[controller.UID]
	// The owner is looked up first, because the policy of its deletion is known by the time that it has gone.
	owned := slices.ContainsFunc(s.owners, func(controls func(metav1.Object) bool) bool { return controls(shadow) })
	policy, _ := s.policies.Load(controller.UID)
	switch {
	case policy == metav1.FinalizerOrphanDependents && !p.store.Terminating(p.Namespace):
		// An orphan outlives its test, and whoever clears up must find it.
		stored[shadow.GetUID()], err = t.storeShadow(p, shadow, nil)
		return err
	case policy != nil, moved && uid == "", !moved && !owned:
		return t.replaceShadow(p, shadow, none)
	case moved:
		controller.UID = uid
	}
	owners := []metav1.OwnerReference{controller}
	if all || !t.shadowRule.Hidden(p.Namespace, shadow) {
		if namesShadow(owners) {
			return p.needsStored()
		}
		stored[shadow.GetUID()], err = t.storeShadow(p, shadow, owners)
		return err
	}
	if !moved {
		return nil
	}
	next := shadow.DeepCopyObject().(T)
	next.SetOwnerReferences(owners)
	return t.replaceShadow(p, shadow, next)
}

// CatchUp returns once each namespace has had a whole pass that began after the call.
func (s *Shadows) CatchUp(ctx context.Context) {
	s.loop.passes.Lock()
	defer s.loop.passes.Unlock()
	var namespaces []string
	for _, t := range s.tables {
		namespaces = append(namespaces, t.namespaces()...)
	}
	slices.Sort(namespaces)
	for _, namespace := range slices.Compact(namespaces) {
		if s.loop.pass(ctx, namespace) != nil {
			s.loop.Wake(namespace) // the queue tries again, and reports what keeps failing
		}
	}
}
