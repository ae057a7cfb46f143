package explore

import (
	"encoding/base64"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/project"
)

// harmlessTexts lists the made-up values that no Secret or setting of the project has. Generated inputs put them into Secrets
// and into all other fields alike, so hiding them would leave the steps of a finding unreadable.
func harmlessTexts(p *project.Project) []string {
	given := sets.New[string]()
	for _, setting := range p.Settings() {
		given.Insert(setting.Value)
	}
	objects := slices.Clone(p.Manifests)
	for _, s := range p.Samples {
		objects = append(append(objects, s.Object), s.Companions...)
	}
	for _, o := range objects {
		if o.GetKind() != "Secret" {
			continue
		}
		fieldpath.Leaves(o.Object, nil, func(_ fieldpath.Path, value any) {
			text, _ := value.(string)
			decoded, _ := base64.StdEncoding.DecodeString(text) // Only the values of data are encoded.
			given.Insert(strings.TrimSpace(text), strings.TrimSpace(string(decoded)))
		})
	}
	return slices.DeleteFunc(inputs.MadeUpTexts(), given.Has)
}
