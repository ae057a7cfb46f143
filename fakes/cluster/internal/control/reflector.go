package control

import (
	"cmp"
	"fmt"
	"strconv"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

// reflected is the side of a Mirror that client-go's reflector writes to.
type reflected[T Object] struct{ mirror *Mirror[T] }

func (s reflected[T]) Add(item any) error    { return s.event(item, true) }
func (s reflected[T]) Update(item any) error { return s.event(item, true) }
func (s reflected[T]) Delete(item any) error { return s.event(item, false) }
func (reflected[T]) Resync() error           { return nil }

func (s reflected[T]) event(item any, exists bool) error {
	o, ok := item.(T)
	if !ok {
		return fmt.Errorf("the watch on %s sent a %T", s.mirror.name, item)
	}
	s.mirror.record(o, exists)
	s.mirror.advance(Revision(o))
	return nil
}

func (s reflected[T]) Replace(items []any, resourceVersion string) error {
	listed := make([]T, len(items))
	uids := sets.New[types.UID]()
	for i, item := range items {
		o, ok := item.(T)
		if !ok {
			return fmt.Errorf("the list of %s holds a %T", s.mirror.name, item)
		}
		listed[i] = o
		uids.Insert(o.GetUID())
	}
	for _, o := range s.mirror.All() {
		if !uids.Has(o.GetUID()) && !IsShadow(o) {
			s.mirror.record(o, false)
		}
	}
	for _, o := range listed {
		s.mirror.record(o, true)
	}
	revision, _ := strconv.ParseUint(resourceVersion, 10, 64)
	s.mirror.advance(revision)
	return nil
}

func (m *Mirror[T]) record(o T, exists bool) {
	var after T
	if exists {
		after = o
		m.trim(o)
	}
	m.mu.Lock()
	before := m.put(o.GetNamespace(), o.GetName(), after)
	m.mu.Unlock()
	if !exists {
		before = o // it carries the revision of the deletion
	}
	m.changed(before, after)
}

// swap records a change that no watch will report, if the Mirror still holds before. Either may be nil.
func (m *Mirror[T]) swap(before, after T) bool {
	var none T
	if after != none {
		m.trim(after)
	}
	o := cmp.Or(after, before)
	m.mu.Lock()
	holds := m.objects[o.GetNamespace()][o.GetName()] == before
	if holds {
		m.put(o.GetNamespace(), o.GetName(), after)
	}
	m.mu.Unlock()
	if holds {
		m.changed(before, after)
	}
	return holds
}

func (m *Mirror[T]) trim(o T) {
	o.SetManagedFields(nil)
	if m.Trim != nil {
		m.Trim(o)
	}
}

// put keeps o under a name, or with nil frees the name. It returns what was there. The caller holds the lock.
func (m *Mirror[T]) put(namespace, name string, o T) (before T) {
	var none T
	before = m.objects[namespace][name]
	delete(m.views, namespace)
	if o == none {
		delete(m.objects[namespace], name)
		if len(m.objects[namespace]) == 0 {
			delete(m.objects, namespace)
		}
		return before
	}
	if m.objects[namespace] == nil {
		m.objects[namespace] = map[string]T{}
	}
	m.objects[namespace][name] = o
	return before
}

// advance wakes those who wait for a write.
func (m *Mirror[T]) advance(revision uint64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.revision = max(m.revision, revision)
	close(m.progress)
	m.progress = make(chan struct{})
}
