package control

import (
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
		if !uids.Has(o.GetUID()) {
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
	var before, after T
	namespace, name := o.GetNamespace(), o.GetName()
	if exists {
		after = o
		o.SetManagedFields(nil)
		if m.Trim != nil {
			m.Trim(o)
		}
	}

	m.mu.Lock()
	if exists {
		if m.objects[namespace] == nil {
			m.objects[namespace] = map[string]T{}
		}
		before, m.objects[namespace][name] = m.objects[namespace][name], o
	} else {
		before = o // it carries the revision of the deletion
		delete(m.objects[namespace], name)
		if len(m.objects[namespace]) == 0 {
			delete(m.objects, namespace)
		}
	}
	m.mu.Unlock()
	m.changed(before, after)
}

// advance wakes those who wait for a write.
func (m *Mirror[T]) advance(revision uint64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.revision = max(m.revision, revision)
	close(m.progress)
	m.progress = make(chan struct{})
}
