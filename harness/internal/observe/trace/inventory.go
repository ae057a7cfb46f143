package trace

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/harness/internal/observe/tap"
)

// Entry is an object that has been written and, as far as the writes show, still exists.
type Entry struct {
	tap.Ref
	UID types.UID
	// Owners are as the latest write left them.
	Owners []metav1.OwnerReference
	// Step is the one in which it was created, or else first written.
	Step string
	// Created is false for an object that was there before the record began. Creator is who made it otherwise.
	Created bool
	Creator tap.Role
	// Tested says that the scenario or a subject has changed it, and not only a bystander.
	Tested     bool
	Finalizers bool

	order int
	// latest is set if the latest write has shown the whole object in the entry's version, and revision is that write's.
	latest   *func() *unstructured.Unstructured
	revision uint64
}

// Latest returns the object as the latest write left it, or nil if that is not known. It is shared, and must not be changed.
func (e Entry) Latest() *unstructured.Unstructured {
	if e.latest == nil {
		return nil
	}
	return (*e.latest)()
}

// Inventory follows the objects that writes leave behind, Events aside. Its zero value is empty, and it is safe for concurrent use.
type Inventory struct {
	mu      sync.Mutex
	entries map[tap.Ref]Entry
	count   int
	// gone has the revision at which each object went, or zero if the apiserver did not say.
	gone map[types.UID]uint64
}

// Add takes account of a write. The answers to two writes may overtake each other, so it goes by UIDs and revisions.
func (v *Inventory) Add(w Write) {
	if !w.Changed || w.IsEvent() {
		return
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.entries == nil {
		v.entries, v.gone = map[tap.Ref]Entry{}, map[types.UID]uint64{}
	}
	key := w.Unversioned()
	for _, item := range w.items {
		if key.Name = item.Name; len(item.Finalizers) == 0 {
			delete(v.entries, key)
		} else if entry, known := v.entries[key]; known {
			entry.latest = nil
			v.entries[key] = entry
		}
	}
	if w.Verb == "deletecollection" {
		return
	}
	// A namespace goes when its controller has finalized it, and by then it is empty.
	if w.Is("namespaces") && w.Gone {
		maps.DeleteFunc(v.entries, func(ref tap.Ref, _ Entry) bool {
			return ref == key || ref.Cluster == w.Cluster && ref.Namespace == w.Name
		})
		return
	}
	if w.Gone {
		v.remove(key, w)
	} else if last, isGone := v.gone[w.UID]; !isGone || last != 0 && w.Revision > last {
		v.update(key, w)
	}
}

// remove leaves an object that has taken the name since.
func (v *Inventory) remove(key tap.Ref, w Write) {
	if w.UID != "" {
		v.gone[w.UID] = w.Revision
	}
	if entry := v.entries[key]; w.UID == "" || entry.UID == "" || entry.UID == w.UID || w.Revision > entry.revision {
		delete(v.entries, key)
	}
}

func (v *Inventory) update(key tap.Ref, w Write) {
	entry, known := v.entries[key]
	switch {
	case known && w.Created && w.UID != "" && w.UID == entry.UID:
		entry.Step, entry.Created, entry.Creator = w.Step, true, w.Role
	case !known || w.Created:
		v.count++
		entry = Entry{Ref: w.Ref, UID: w.UID, Step: w.Step, Created: w.Created, Creator: w.Role, order: v.count}
	}
	entry.Tested = entry.Tested || w.Role != tap.Bystander
	if w.Revision == 0 || w.Revision > entry.revision {
		entry.latest, entry.revision = nil, max(entry.revision, w.Revision)
		if w.Subresource != "scale" { // The answer about a scale is not the object.
			entry.Finalizers, entry.Owners = w.Finalizers, w.Owners
		}
		if w.Resource == entry.Resource && (w.Subresource == "" || w.Subresource == "status") {
			entry.latest = new(sync.OnceValue(w.Object))
		}
	}
	v.entries[key] = entry
}

// Created reports whether an object is in the inventory, and was made since the record began.
func (v *Inventory) Created(ref tap.Ref) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.entries[ref.Unversioned()].Created
}

// Entries returns the objects in the order in which they were first written.
func (v *Inventory) Entries() []Entry {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.SortedFunc(maps.Values(v.entries), func(a, b Entry) int { return cmp.Compare(a.order, b.order) })
}

// Keep forgets all other entries.
func (v *Inventory) Keep(isKept func(Entry) bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	maps.DeleteFunc(v.entries, func(_ tap.Ref, e Entry) bool { return !isKept(e) })
}
