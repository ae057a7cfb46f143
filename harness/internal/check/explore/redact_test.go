package explore

import (
	"slices"
	"testing"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/project/samples"
)

func TestAMadeUpWordThatIsAlsoAUsersSecretStaysHidden(t *testing.T) {
	objects, err := manifest.Parse("test", []byte(`{apiVersion: v1, kind: Secret, stringData: {a: beta}, data: {b: Z2FtbWE=}}
---
{apiVersion: v1, kind: ConfigMap, data: {a: alpha}}`))
	if err != nil {
		t.Fatal(err)
	}
	got := harmlessTexts(&project.Project{Samples: []samples.Sample{{Object: objects[1], Companions: objects[:1]}}})
	if !slices.Contains(got, "alpha") || slices.Contains(got, "beta") || slices.Contains(got, "gamma") {
		t.Errorf("got %q", got)
	}
}
