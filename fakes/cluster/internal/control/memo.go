package control

import (
	"sync"

	"k8s.io/apimachinery/pkg/types"
)

// A Memo holds a value for each object of a Table, for as long as the object exists.
type Memo[T Object, V any] struct {
	table  *Table[T]
	mu     sync.Mutex
	values map[types.UID]V
}

// NewMemo returns an empty Memo. The Store must not be watching yet.
func NewMemo[V any, T Object](table *Table[T]) *Memo[T, V] {
	m := &Memo[T, V]{table: table, values: map[types.UID]V{}}
	table.OnChange(func(before, after T) {
		var none T
		if before != none && (after == none || after.GetUID() != before.GetUID()) {
			m.mu.Lock()
			defer m.mu.Unlock()
			delete(m.values, before.GetUID())
		}
	})
	return m
}

// Get returns an object's value, or the zero value.
func (m *Memo[T, V]) Get(o T) V {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.values[o.GetUID()]
}

// Set stores an object's value, unless the object has gone.
func (m *Memo[T, V]) Set(o T, value V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var none T
	if now := m.table.Get(o.GetNamespace(), o.GetName()); now != none && now.GetUID() == o.GetUID() {
		m.values[o.GetUID()] = value
	}
}
