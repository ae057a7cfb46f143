package difference

import (
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// SameAmount reports whether two quoted values are one quantity, or one duration.
func SameAmount(a, b string) bool {
	a, b = strings.Trim(a, `"`), strings.Trim(b, `"`)
	first, firstErr := resource.ParseQuantity(a)
	second, secondErr := resource.ParseQuantity(b)
	one, oneErr := time.ParseDuration(a)
	other, otherErr := time.ParseDuration(b)
	return firstErr == nil && secondErr == nil && first.Cmp(second) == 0 || oneErr == nil && otherErr == nil && one == other
}

// Mentions lists the paths, without indexes, of the values that contain a text. Labels and annotations often only tell who wrote last.
func Mentions(object map[string]any, text string) sets.Set[string] {
	paths := sets.New[string]()
	for _, change := range trace.Compare(&unstructured.Unstructured{Object: map[string]any{}}, &unstructured.Unstructured{Object: object}) {
		isNote := strings.HasPrefix(change.Path, "metadata.") && !strings.HasPrefix(change.Path, "metadata.ownerReferences") || strings.HasPrefix(change.Path, "status.")
		if strings.Contains(change.To, text) && !isNote {
			paths.Insert(WithoutIndexes(change.Path))
		}
	}
	return paths
}
