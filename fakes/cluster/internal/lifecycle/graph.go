package lifecycle

import (
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

// A graph indexes the mirrored objects by UID and by owner.
type graph struct {
	mu      sync.Mutex
	objects map[types.UID]object
	owned   map[types.UID]sets.Set[types.UID] // by owner, which need not exist
	ended   sets.Set[types.UID]               // the owners whose deletion a watch has reported
}

func newGraph() *graph {
	return &graph{objects: map[types.UID]object{}, owned: map[types.UID]sets.Set[types.UID]{}, ended: sets.New[types.UID]()}
}

// record notes a change, and returns the owners that the object had before.
func (g *graph) record(o object, exists bool) (owners []metav1.OwnerReference) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if before, found := g.objects[o.UID]; found {
		if !exists && before.kind != o.kind {
			return nil // a retired mirror is being cleared, and its successor has the object
		}
		owners = before.OwnerReferences
	}
	for _, ref := range owners {
		g.owned[ref.UID].Delete(o.UID)
	}
	if exists {
		g.add(o)
	} else {
		g.remove(o)
	}
	for _, ref := range owners {
		if g.owned[ref.UID].Len() == 0 {
			delete(g.owned, ref.UID)
			g.ended.Delete(ref.UID)
		}
	}
	return owners
}

func (g *graph) add(o object) {
	g.objects[o.UID] = o
	for _, ref := range o.OwnerReferences {
		if g.owned[ref.UID] == nil {
			g.owned[ref.UID] = sets.New[types.UID]()
		}
		g.owned[ref.UID].Insert(o.UID)
	}
}

func (g *graph) remove(o object) {
	delete(g.objects, o.UID)
	// The objects of a kind that is no longer served leave the mirror, but may still be stored.
	if g.owned[o.UID].Len() > 0 && !o.kind.retired.Load() {
		g.ended.Insert(o.UID)
	}
}

// hasEnded reports whether an owner is known to have been deleted. A UID is never used again.
func (g *graph) hasEnded(owner types.UID) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.ended.Has(owner)
}

func (g *graph) get(uid types.UID) (o object, found bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	o, found = g.objects[uid]
	return o, found
}

func (g *graph) dependents(owner types.UID) []object {
	g.mu.Lock()
	defer g.mu.Unlock()
	var dependents []object
	for uid := range g.owned[owner] {
		dependents = append(dependents, g.objects[uid])
	}
	return dependents
}

// ownedByKind returns the objects that name an owner of some kind.
func (g *graph) ownedByKind(gk schema.GroupKind) []object {
	g.mu.Lock()
	defer g.mu.Unlock()
	var dependents []object
	for _, o := range g.objects {
		for _, ref := range o.OwnerReferences {
			if groupKind(ref) == gk {
				dependents = append(dependents, o)
			}
		}
	}
	return dependents
}

func groupKind(ref metav1.OwnerReference) schema.GroupKind {
	return schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind()
}
