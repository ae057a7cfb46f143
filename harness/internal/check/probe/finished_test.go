package probe

import (
	"testing"

	"github.com/reconform/reconform/harness/internal/base/manifest"
)

func TestWhichStatusSaysFinished(t *testing.T) {
	for status, want := range map[string]bool{
		"{phase: Succeeded}": true, "{conditions: [{type: Completed, status: 'True'}]}": true,
		"{conditions: [{type: Completed, status: 'False'}]}": false, "{conditions: [{type: SetupCompleted, status: 'True'}]}": false, "null": false,
	} {
		objects, err := manifest.Parse("test", []byte("{apiVersion: v1, kind: Batch, status: "+status+"}"))
		if err != nil {
			t.Fatal(err)
		}
		if got := saysFinished(objects[0].Unstructured); got != want {
			t.Errorf("%s: %t", status, got)
		}
	}
}
