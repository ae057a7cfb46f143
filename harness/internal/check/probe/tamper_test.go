package probe

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/manifest"
)

func TestOnlyWhatAnOperatorSurelySetsIsEdited(t *testing.T) {
	for text, want := range map[string]string{
		"kind: ConfigMap, data: {a: b}": "[data]", "kind: ConfigMap, immutable: true, data: {a: b}": "[]", "kind: Service, spec: {}": "[]", "kind: Secret, data: {a: b}": "[]",
	} {
		objects, err := manifest.Parse("test", []byte("{apiVersion: v1, "+text+"}"))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(fieldToEdit(objects[0].Unstructured)); got != want {
			t.Errorf("%s: it would edit %s, want %s", text, got, want)
		}
	}
}

func TestChangedDataStaysEncoded(t *testing.T) {
	for kind, values := range map[string][2]string{"ConfigMap": {"a", "ab"}, "Secret": {"YQ==", "YWI="}} {
		o := &unstructured.Unstructured{Object: map[string]any{"kind": kind, "data": map[string]any{"key": values[0]}}}
		if changed, restored := withSuffix(o, "b")["key"], withSuffix(o, "")["key"]; changed != values[1] || restored != values[0] {
			t.Errorf("%s: %q, and then %q", kind, changed, restored)
		}
	}
}
