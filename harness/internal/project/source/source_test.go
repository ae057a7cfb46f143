package source_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/testtree"
	"github.com/reconform/reconform/harness/internal/project/source"
)

// tagged turns 'name' into a field's tag.
var tagged = strings.NewReplacer(" '", " `json:\"", "'", "\"`").Replace

var files = testtree.Files{
	"op/main.go": "", "op/cmd/main.go": "", "secret.go": "",
	"op/api/other/v2/doc.go":   "// +groupName=other.example.com\npackage v2",
	"op/api/other/v2/types.go": tagged("package v2\ntype Cache struct{ Spec int 'spec' }"),
	"op/api/shop/v1/types.go":  tagged("package v1\ntype Affinity struct {\nZone string 'zone'\n}"),
	"op/api/shop/v2/types.go": tagged(`package v2
		import (corev1 "k8s.io/api/core/v1"; old "example.com/op/api/shop/v1")
		type Cache struct {
			Spec *Spec 'spec,omitempty'
		}
		type Spec struct {
			cached Pool
			Common ',inline'
			Pools Pools 'pools'
			Foreign corev1.Affinity 'foreign'
			Own old.Affinity 'own'
		}
		type Common struct { *Spec; Size int 'size' }
		type Pools []Pool
		type Pool struct { Size int 'size' }`),
	"op/vendor/v1/types.go": tagged("package v1\ntype Queue struct{ Spec int 'spec' }"),
	"op/chart/crd.yaml":     "kind: CustomResourceDefinition\n{{ Queue",
	"op/config/crd.yaml": `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.example.com}
spec:
  group: example.com
  names: {kind: Queue}
  versions:
  - name: v0
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          lanes:
            items:
              properties:
                size: {type: integer}`,
}

// open returns the project, which is a folder of a repository. It is named as seen from the top.
func open(t *testing.T) *source.Tree {
	t.Chdir(testtree.Write(t, files))
	if out, err := exec.Command("git", "init", "-q").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return source.Open(t.Context(), "op")
}

func TestField(t *testing.T) {
	tree := open(t)
	for _, c := range []struct {
		kind  string
		field fieldpath.Path
		want  string
	}{
		{"Cache.v2.example.com", "", "op/api/shop/v2/types.go:3"},
		{"Cache.v2.example.com", "spec.unknown", "op/api/shop/v2/types.go:4"},
		{"Cache.v2.example.com", "spec.size", "op/api/shop/v2/types.go:13"},
		{"Cache.v2.example.com", "spec.pools[].size", "op/api/shop/v2/types.go:15"},
		{"Cache.v2.example.com", "spec.foreign.zone", "op/api/shop/v2/types.go:10"},
		{"Cache.v2.example.com", "spec.own.zone", "op/api/shop/v1/types.go:3"},
		{"Cache.v2.other.example.com", "spec", "op/api/other/v2/types.go:2"},
		{"Queue.v1.example.com", "lanes[0].size", "op/config/crd.yaml:16"},
		{"Queue.v1.example.com", "lanes[0].unknown", "op/config/crd.yaml:15"},
		{"Queue.v1.other.example.com", "", "<nil>"},
	} {
		kind, _ := schema.ParseKindArg(c.kind)
		if got := fmt.Sprint(tree.Field(*kind, c.field)); got != c.want {
			t.Errorf("%s of %s is at %s, want %s", c.field, c.kind, got, c.want)
		}
	}
}

func TestFrame(t *testing.T) {
	tree := open(t)
	for place, want := range map[string]string{
		"/build/cmd/main.go:12": "op/cmd/main.go:12", "example.com/op/main.go:3": "op/main.go:3", "./main.go:3": "op/main.go:3",
		"/build/gone.go:1": "<nil>", "../secret.go:1": "<nil>", "/build/cmd:1": "<nil>", "main.go": "<nil>", "12": "<nil>", "": "<nil>",
	} {
		if got := fmt.Sprint(tree.Frame(place)); got != want {
			t.Errorf("%q is at %s, want %s", place, got, want)
		}
	}
}

func TestFile(t *testing.T) {
	tree := open(t)
	absolute, _ := filepath.Abs("op/main.go")
	for name, want := range map[string]string{"op/main.go": "op/main.go:1", absolute: "op/main.go:1", "secret.go": "<nil>", "": "<nil>"} {
		if got := fmt.Sprint(tree.File(name, 0)); got != want {
			t.Errorf("%q is at %s, want %s", name, got, want)
		}
	}
}
