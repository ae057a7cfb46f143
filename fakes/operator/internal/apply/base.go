package apply

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/reconform/reconform/fakes/operator/internal/merge"
)

// BaseAnnotation holds the manifest last applied to an object, as JSON.
const BaseAnnotation = "kudo.dev/last-applied-configuration"

// ErrNoBase means that a live object does not say what was last applied to it,
// so nothing tells our fields from those of others.
var ErrNoBase = errors.New("no merge base")

const (
	// maxBase leaves half of an object's room for annotations to others.
	maxBase = validation.TotalAnnotationSizeLimitB / 2
	// maxKey is the longest string that may be the key of a list entry: a mount path.
	maxKey = 4096
)

func readBase(live *unstructured.Unstructured) (merge.Object, error) {
	text, ok := live.GetAnnotations()[BaseAnnotation]
	if !ok {
		return nil, fmt.Errorf("%w: the annotation %s is missing", ErrNoBase, BaseAnnotation)
	}
	var base merge.Object
	if err := json.Unmarshal([]byte(text), &base); err != nil || base == nil {
		return nil, fmt.Errorf("%w: the annotation %s is not a JSON object", ErrNoBase, BaseAnnotation)
	}
	return base, nil
}

// recordBase stores manifest on object as its base. The merge asks a base only
// which fields it declares, so a large manifest is stored without its text, and
// so is a Secret, whose annotations are shown to more people than its data.
func recordBase(object, manifest *unstructured.Unstructured) error {
	base := manifest.DeepCopy()
	unstructured.RemoveNestedField(base.Object, "metadata", "annotations", BaseAnnotation)
	text, err := json.Marshal(base.Object)
	if err == nil && (len(text) > maxBase || base.GetKind() == "Secret") {
		for key, value := range base.Object {
			if key != "apiVersion" && key != "kind" {
				base.Object[key] = withoutText(value, 0)
			}
		}
		text, err = json.Marshal(base.Object)
	}
	if err != nil {
		return err
	}
	if annotations, _, _ := unstructured.NestedFieldNoCopy(object.Object, "metadata", "annotations"); annotations == nil {
		object.SetAnnotations(map[string]string{})
	}
	return unstructured.SetNestedField(object.Object, string(text), "metadata", "annotations", BaseAnnotation)
}

// withoutText empties, in place, each string longer than keep. Inside lists it
// spares whatever could identify an entry.
func withoutText(value any, keep int) any {
	switch value := value.(type) {
	case string:
		if len(value) > keep {
			return ""
		}
	case merge.Object:
		for key, field := range value {
			value[key] = withoutText(field, keep)
		}
	case []any:
		for i, item := range value {
			value[i] = withoutText(item, maxKey)
		}
	}
	return value
}
