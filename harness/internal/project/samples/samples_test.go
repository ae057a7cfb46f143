package samples_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reconform/reconform/harness/internal/base/testtree"
	"github.com/reconform/reconform/harness/internal/project/samples"
)

var crds = []*apiextensionsv1.CustomResourceDefinition{{Spec: apiextensionsv1.CustomResourceDefinitionSpec{
	Group: "example.com", Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: "Widget"},
	Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{Name: "v1", Served: true}},
}}}

const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n"

const subscription = "apiVersion: operators.coreos.com/v1alpha1\nkind: Subscription\nmetadata: {name: s}\n"

func widget(size int) string {
	return fmt.Sprintf(`{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w"}, "spec": {"size": %d}}`+"\n", size)
}

func TestFind(t *testing.T) {
	dir := testtree.Write(t, testtree.Files{
		"config/samples/w.yaml":                          secret + "---\n" + widget(1),
		"config/samples/old.yaml":                        strings.Replace(widget(9), "/v1", "/v0", 1),
		"examples/same.yaml":                             strings.Replace(widget(1), `"w"`, `"other"`, 1),
		"examples/broken.yaml":                           "apiVersion: example.com/v1\n kind: [",
		"examples/w.yaml":                                widget(2) + "---\n" + subscription + "\n---\n{apiVersion: example.com/v1, kind: WidgetList}",
		"bundle/manifests/op.clusterserviceversion.yaml": "apiVersion: operators.coreos.com/v1alpha1\nkind: ClusterServiceVersion\nmetadata:\n  annotations:\n    alm-examples: '[" + strings.TrimSpace(widget(3)) + "]'",
		"test/a/00-assert.yaml":                          widget(9),
		"test/a/00-create.yaml":                          widget(4),
		"test/b/chainsaw-test.yaml":                      "apiVersion: chainsaw.kyverno.io/v1alpha1\nkind: Test\nspec:\n  steps:\n  - try:\n    - apply:\n        resource: " + widget(5) + "    - assert:\n        resource: " + widget(9),
		"README.md":                                      "# Use\r\n" + fence + "sh\r\nkubectl apply -f - <<EOF\r\n" + widget(6) + "EOF\r\n" + fence + "\r\n",
		"helm/Chart.yaml":                                widget(9),
		"vendor/examples/w.yaml":                         widget(9),
	})
	var got []string
	for _, s := range samples.Find(dir, crds).Samples {
		got = append(got, fmt.Sprintf("%s:%d %v +%d", strings.TrimPrefix(s.File, dir+"/"), s.Line, s.Object.Object["spec"], len(s.Companions)))
	}
	want := []string{
		"config/samples/w.yaml:5 map[size:1] +1", "examples/w.yaml:1 map[size:2] +0", "bundle/manifests/op.clusterserviceversion.yaml:1 map[size:3] +0",
		"test/a/00-create.yaml:1 map[size:4] +0", "test/b/chainsaw-test.yaml:1 map[size:5] +0", "README.md:4 map[size:6] +0",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnObjectOfAnotherKindIsASampleIfItAddressesTheOperator(t *testing.T) {
	configMap := func(name, key string) string {
		return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, annotations: {%s: a}}}\n", name, key)
	}
	dir := testtree.Write(t, testtree.Files{
		"examples/a.yaml": configMap("marked", "mirror.example.com/to"),
		"examples/b.yaml": configMap("plain", "other.test/to"),
		"hack/c.yaml":     configMap("elsewhere", "mirror.example.com/to"),
	})
	for want, found := range map[string]samples.Found{"marked ": samples.Find(dir, crds), "marked plain ": samples.Find(dir, nil)} {
		got := ""
		for _, s := range found.Samples {
			got += s.GetName() + " "
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
