package trace

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// Change is a field that a write has set, altered or removed.
type Change struct {
	Path fieldpath.Path
	// From and To are empty where the field is absent.
	From, To string
}

// bookkeeping is the metadata that the apiserver changes with any write.
var bookkeeping = []string{"resourceVersion", "generation", "managedFields"}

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
	from, to := values(before), values(after)
	var changes []Change
	for _, at := range sets.List(sets.KeySet(from).Union(sets.KeySet(to))) {
		if from[at] != to[at] {
			changes = append(changes, Change{at, from[at], to[at]})
		}
	}
	return changes
}

func values(o *unstructured.Unstructured) map[fieldpath.Path]string {
	content := maps.Clone(o.Object)
	if metadata, ok := content["metadata"].(map[string]any); ok {
		metadata = maps.Clone(metadata)
		maps.DeleteFunc(metadata, func(field string, _ any) bool { return slices.Contains(bookkeeping, field) })
		content["metadata"] = metadata
	}
	all := map[fieldpath.Path]string{}
	fieldpath.Leaves(content, nil, func(at fieldpath.Path, value any) { all[at] = strconv.Quote(fmt.Sprint(value)) })
	return all
}
