package explore

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"github.com/reconform/reconform/harness/internal/project"
)

// shippers has a workload that names a configuration, which selects outputs. A Note has nothing to do with them.
func shippers(t *testing.T) map[string]*kind {
	t.Helper()
	p := &project.Project{}
	for name, fields := range map[string]string{
		"Shipper":       "shipperCfgName: {type: string}, secretName: {type: string}",
		"ShipperConfig": "outputSelector: {type: object, properties: {matchLabels: {type: object, additionalProperties: {type: string}}}}",
		"ClusterOutput": "host: {type: string}",
		"Note":          "text: {type: string}",
	} {
		crd := &apiextensionsv1.CustomResourceDefinition{}
		text := fmt.Sprintf(`{spec: {group: example.com, names: {kind: %s}, versions: [{name: v1, served: true,
		  schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%s}}}}}}]}}`, name, fields)
		if err := yaml.Unmarshal([]byte(text), crd); err != nil {
			t.Fatal(err)
		}
		p.CRDs = append(p.CRDs, crd)
	}
	all, err := kindsOf(p)
	if err != nil {
		t.Fatal(err)
	}
	kinds := map[string]*kind{}
	for _, k := range all {
		k.isWatched, kinds[k.name()] = true, k
	}
	return kinds
}

func TestTheLikeliestSetEndsInAKindThatNothingRefersTo(t *testing.T) {
	kinds := shippers(t)
	for name, want := range map[string]string{
		"Shipper": "Shipper ShipperConfig", "ShipperConfig": "ShipperConfig Shipper",
		"ClusterOutput": "ClusterOutput ShipperConfig Shipper", "Note": "",
	} {
		var names []string
		if sets := setsAround(kinds[name], false); len(sets) > 0 {
			for _, k := range sets[0] {
				names = append(names, k.name())
			}
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestEachLinkOfASetLeadsToItsTarget(t *testing.T) {
	kinds := shippers(t)
	members := wire(setsAround(kinds["ClusterOutput"], false)[0], kinds["ClusterOutput"].model)
	objectOf := func(name string) *unstructured.Unstructured {
		return members[slices.IndexFunc(members, func(m member) bool { return m.kind == kinds[name] })].sample.Unstructured
	}
	named, _, _ := unstructured.NestedString(objectOf("Shipper").Object, "spec", "shipperCfgName")
	if config := objectOf("ShipperConfig").GetName(); named != config || config == "" {
		t.Errorf("the Shipper names %q, and the configuration is %q", named, config)
	}
	selector, _, _ := unstructured.NestedStringMap(objectOf("ShipperConfig").Object, "spec", "outputSelector", "matchLabels")
	if own := objectOf("ClusterOutput").GetLabels(); len(selector) == 0 || !labels.SelectorFromSet(selector).Matches(labels.Set(own)) {
		t.Errorf("the configuration selects %v, and the output has %v", selector, own)
	}
}
