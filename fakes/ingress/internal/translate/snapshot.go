package translate

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Snapshot holds the objects of a cluster at one moment, by kind and name.
type Snapshot map[string]map[types.NamespacedName]client.Object

// Add puts an object, whose kind must be set, into the snapshot.
func (s Snapshot) Add(obj client.Object) {
	kind := obj.GetObjectKind().GroupVersionKind().Kind
	if s[kind] == nil {
		s[kind] = map[types.NamespacedName]client.Object{}
	}
	s[kind][client.ObjectKeyFromObject(obj)] = obj
}

// Find returns an object of the snapshot, or nil.
func Find[T client.Object](s Snapshot, namespace, name string) T {
	obj, _ := s[kindOf[T]()][types.NamespacedName{Namespace: namespace, Name: name}].(T)
	return obj
}

// All returns the objects of a kind, oldest first, so that the older of two rivals wins.
func All[T client.Object](s Snapshot) []T {
	var all []T
	for _, obj := range slices.SortedFunc(maps.Values(s[kindOf[T]()]), byAge) {
		all = append(all, obj.(T))
	}
	return all
}

// kindOf relies on the rule that a Kubernetes type is named after its kind.
func kindOf[T client.Object]() string {
	return reflect.TypeFor[T]().Elem().Name()
}

func byAge(a, b client.Object) int {
	return cmp.Or(
		a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time),
		cmp.Compare(a.GetNamespace(), b.GetNamespace()),
		cmp.Compare(a.GetName(), b.GetName()),
	)
}
