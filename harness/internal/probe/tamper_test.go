package probe

import (
	"fmt"
	"testing"

	"github.com/reconform/reconform/harness/internal/apiclient"
)

func TestOnlyWhatAnOperatorSurelySetsIsEdited(t *testing.T) {
	for text, want := range map[string]string{
		"kind: ConfigMap, data: {a: b}": "[data]", "kind: ConfigMap, immutable: true, data: {a: b}": "[]", "kind: Service, spec: {}": "[]", "kind: Secret, data: {a: b}": "[]",
	} {
		objects, err := apiclient.Parse([]byte("{apiVersion: v1, " + text + "}"))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(fieldToEdit(objects[0])); got != want {
			t.Errorf("%s: it would edit %s, want %s", text, got, want)
		}
	}
}
