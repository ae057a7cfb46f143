package control

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// A view indexes the objects of one namespace until one of them changes.
// Without it, each workload would sort all the Pods of its namespace in each pass.
type view[T Object] struct {
	all          []T
	byController map[types.UID][]T // with the orphans under the empty UID
}

func (m *Mirror[T]) viewOf(namespace string) *view[T] {
	m.mu.Lock()
	defer m.mu.Unlock()
	if v := m.views[namespace]; v != nil {
		return v
	}
	if len(m.objects[namespace]) == 0 {
		return &view[T]{} // it is not kept, as nothing would remove it
	}
	v := &view[T]{byController: map[types.UID][]T{}}
	v.all = slices.SortedFunc(maps.Values(m.objects[namespace]), func(a, b T) int { return strings.Compare(a.GetName(), b.GetName()) })
	for _, o := range v.all {
		var controller types.UID
		if ref := metav1.GetControllerOfNoCopy(o); ref != nil {
			controller = ref.UID
		}
		v.byController[controller] = append(v.byController[controller], o)
	}
	m.views[namespace] = v
	return v
}

// In returns the objects of one namespace, by name.
func (m *Mirror[T]) In(namespace string) []T { return slices.Clone(m.viewOf(namespace).all) }

// ControlledBy returns what owner controls, by name, including what is being deleted.
func (m *Mirror[T]) ControlledBy(owner metav1.Object) []T {
	return slices.Clone(m.viewOf(owner.GetNamespace()).byController[owner.GetUID()])
}

// Orphans returns the objects of one namespace that have no controller, by name.
func (m *Mirror[T]) Orphans(namespace string) []T {
	return slices.Clone(m.viewOf(namespace).byController[""])
}
