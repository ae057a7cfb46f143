package probe

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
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

// ChangeData gives each key of the Secrets and ConfigMaps among some objects another value, and returns the function that undoes that.
func (p *Probe) ChangeData(objects []snapshot.Object) (restore func()) {
	objects = slices.DeleteFunc(slices.Clone(objects), func(o snapshot.Object) bool { return o.Resource.Group != "" || o.Content.Object["data"] == nil })
	write := func(suffix string) {
		for _, o := range objects {
			patch, err := json.Marshal(map[string]any{"data": withSuffix(o.Content, suffix)})
			p.Fail(err)
			p.Patch(o.Ref, patch)
		}
	}
	write(Drifted)
	return func() { write("") }
}

// withSuffix returns the data of a Secret or a ConfigMap, with a text after each value.
func withSuffix(o *unstructured.Unstructured, suffix string) map[string]string {
	data, _, _ := unstructured.NestedStringMap(o.Object, "data")
	for key, value := range data {
		if data[key] += suffix; o.GetKind() == "Secret" {
			plain, _ := base64.StdEncoding.DecodeString(value) // The apiserver has encoded it.
			data[key] = base64.StdEncoding.EncodeToString(append(plain, suffix...))
		}
	}
	return data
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
