package trace

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Change is a field that a write has set, altered or removed.
type Change struct {
	// Path reads as "spec.ports[0].name".
	Path string
	// From and To are empty where the field is absent.
	From, To string
}

// bookkeeping is what the apiserver changes with any write.
var bookkeeping = []string{"metadata.resourceVersion", "metadata.generation", "metadata.managedFields"}

// Changes returns what the write at index i did to its object. It is nil if the earlier or the later state has not been kept.
func Changes(writes []Write, i int) []Change {
	for _, earlier := range slices.Backward(writes[:i]) {
		if earlier.Changed && earlier.Unversioned() == writes[i].Unversioned() {
			return Compare(earlier.Object(), writes[i].Object())
		}
	}
	return nil
}

// Compare lists the fields in which two revisions of an object differ, by path. It is nil if either is.
func Compare(before, after *unstructured.Unstructured) []Change {
	if before == nil || after == nil {
		return nil
	}
	from, to := map[string]string{}, map[string]string{}
	flatten("", before.Object, from)
	flatten("", after.Object, to)
	var changes []Change
	for _, at := range sets.List(sets.KeySet(from).Union(sets.KeySet(to))) {
		if from[at] != to[at] {
			changes = append(changes, Change{at, from[at], to[at]})
		}
	}
	return changes
}

func flatten(at string, value any, into map[string]string) {
	if slices.Contains(bookkeeping, at) {
		return
	}
	switch v := value.(type) {
	case nil:
	case map[string]any:
		for key, item := range v {
			flatten(strings.TrimPrefix(at+"."+key, "."), item, into)
		}
	case []any:
		for i, item := range v {
			flatten(fmt.Sprintf("%s[%d]", at, i), item, into)
		}
	default:
		into[at] = fmt.Sprintf("%q", fmt.Sprint(v))
	}
}
