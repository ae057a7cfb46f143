package execute

import (
	"testing"

	"github.com/reconform/reconform/harness/internal/base/manifest"
)

func TestOnlyANamespaceThatIsOnItsWayOutIsWaitedFor(t *testing.T) {
	const deleted = `metadata: {name: a, deletionTimestamp: "2020-01-01T00:00:00Z"}`
	for text, want := range map[string]bool{
		"metadata: {name: a}":                      false,
		deleted + ", status: {phase: Terminating}": true,
		deleted + `, status: {conditions: [{type: NamespaceFinalizersRemaining, status: "True"}]}`: false,
	} {
		objects, err := manifest.Parse("test", []byte("{apiVersion: v1, kind: Namespace, "+text+"}"))
		if err != nil {
			t.Fatal(err)
		}
		if got := isBeingEmptied(objects[0].Unstructured); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}
