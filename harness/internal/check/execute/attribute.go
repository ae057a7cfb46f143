package execute

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// attribute says of each product in a record's last Frame which instance it belongs to.
func attribute(r Record) {
	now := r.Now()
	// An instance that has been deleted still owns what it has left behind.
	instances := map[types.UID]history.Name{}
	for _, f := range r.Frames {
		for name, o := range f.Named {
			instances[o.Content.GetUID()] = name
		}
	}
	owners := map[types.UID][]metav1.OwnerReference{}
	for _, p := range slices.Concat(now.Products, now.Pods) {
		owners[p.Content.GetUID()] = p.Content.GetOwnerReferences()
	}
	// A member that has been waiting for the instance gets its children in the instance's step.
	servedMember := sets.New[int]()
	for i, p := range now.Products {
		now.Products[i].Of = ownerAmong(instances, owners, p.Content.GetUID())
		if now.Products[i].Of.IsMember() {
			servedMember.Insert(r.stepOf(p))
		}
	}
	for i := range now.Products {
		p := &now.Products[i]
		if p.Of == "" {
			step := r.stepOf(*p)
			p.Of, p.Shared = r.causeOf(step), servedMember.Has(step)
		}
		if p.Of.IsMember() {
			p.Of, p.Shared = history.Instance, true
		}
	}
}

// ownerAmong follows the owner references from an object, and returns the first instance to which they lead.
func ownerAmong(instances map[types.UID]history.Name, owners map[types.UID][]metav1.OwnerReference, uid types.UID) history.Name {
	seen := sets.New(uid)
	for queue := []types.UID{uid}; len(queue) > 0; queue = queue[1:] {
		for _, owner := range owners[queue[0]] {
			if name, found := instances[owner.UID]; found {
				return name
			}
			if !seen.Has(owner.UID) {
				seen.Insert(owner.UID)
				queue = append(queue, owner.UID)
			}
		}
	}
	return ""
}

// stepOf returns the index of the step in which a product was created, or -1 if it was there before.
func (r Record) stepOf(p Product) int {
	created := slices.IndexFunc(r.Now().Writes, func(w trace.Write) bool {
		return w.Unversioned() == p.Unversioned() && (w.Created && w.Role == p.Creator || !p.Created && w.Changed)
	})
	if later := slices.IndexFunc(r.Frames, func(f *Frame) bool { return f.Start > created }); later >= 0 {
		return later - 1
	}
	return len(r.Frames) - 1
}

// causeOf returns the instance or member that the latest step up to an index was about. It is empty if there was none yet.
func (r Record) causeOf(index int) (cause history.Name) {
	for _, step := range r.Steps[:index+1] {
		if step.Target.IsInstance() || step.Target.IsMember() {
			cause = step.Target
		}
	}
	return cause
}
