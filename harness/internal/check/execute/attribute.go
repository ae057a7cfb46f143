package execute

import (
	"cmp"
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
	for _, p := range now.Products {
		owners[p.Content.GetUID()] = p.Content.GetOwnerReferences()
	}
	for i, p := range now.Products {
		now.Products[i].Of = cmp.Or(ownerAmong(instances, owners, p.Content.GetUID()), r.causeOf(p))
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

// causeOf returns the instance that the latest step before the creation of an object with no owner was about.
// It is empty for an object that was there before any instance.
func (r Record) causeOf(p Product) (cause history.Name) {
	writes := r.Now().Writes
	created := slices.IndexFunc(writes, func(w trace.Write) bool {
		return w.Unversioned() == p.Unversioned() && (w.Created || !p.Created && w.Changed)
	})
	for i, step := range r.Steps {
		if created < 0 || r.Frames[i].Start > created {
			break
		}
		if step.Target.IsInstance() {
			cause = step.Target
		}
	}
	return cause
}
