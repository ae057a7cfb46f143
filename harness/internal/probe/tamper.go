package probe

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/reconform/reconform/harness/internal/tap"
)

// Drifted is the value that Tamper writes.
const Drifted = "drifted"

// Tamper edits a child as a careless user might, and returns the field. It is nil if the child has none that is worth editing.
func (p *Probe) Tamper(ref tap.Ref) (field []string) {
	live := p.Get(ref)
	if field = fieldToEdit(live); field == nil {
		return nil
	}
	original, _, _ := unstructured.NestedFieldCopy(live.Object, field...)
	edited := live.DeepCopy()
	p.Fail(unstructured.SetNestedField(edited.Object, tamper(runtime.DeepCopyJSONValue(original)), field...))
	patch, err := MergePatch(live, edited)
	p.Fail(err)
	p.Patch(ref, patch)
	return field
}

// fieldToEdit finds one that an operator surely sets and nobody else would: a workload's containers, a Service's selector or a ConfigMap's data.
func fieldToEdit(o *unstructured.Unstructured) []string {
	if o == nil {
		return nil
	}
	field := map[string][]string{
		"Deployment": {"spec", "template", "spec", "containers"}, "StatefulSet": {"spec", "template", "spec", "containers"},
		"DaemonSet": {"spec", "template", "spec", "containers"}, "Service": {"spec", "selector"}, "ConfigMap": {"data"},
	}[o.GetKind()]
	if _, found, _ := unstructured.NestedFieldNoCopy(o.Object, field...); !found || o.Object["immutable"] == true {
		return nil
	}
	return field
}

// tamper changes the first container's image, or the first value of a map.
func tamper(value any) any {
	switch v := value.(type) {
	case []any:
		v[0].(map[string]any)["image"] = Drifted
	case map[string]any:
		if len(v) > 0 {
			v[slices.Min(slices.Collect(maps.Keys(v)))] = Drifted
		}
	}
	return value
}
