package project_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/base/testtree"
	"github.com/reconform/reconform/harness/internal/project"
)

func TestOnlyOtherProjectsCRDsAreSupplied(t *testing.T) {
	definition := func(group string) string {
		return "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: as." + group + "}, " +
			"spec: {group: " + group + ", names: {kind: A}, versions: [{name: v1, served: true}]}}"
	}
	p, err := project.Inspect(t.Context(), project.Options{Bin: "sh", Dir: testtree.Write(t, testtree.Files{
		"op.yaml": deployment("op") + crd, "test/crds/a.yaml": definition("copied.io"), "config/crd/bases/a.yaml": definition("forgotten.io"),
	})})
	if err != nil {
		t.Fatal(err)
	}
	for group, want := range map[string]string{
		"copied.io": "1 CRD from test/crds of the project", "absent.io": "made-up CRD",
		"example.com": "", "forgotten.io": "", "policy": "", "networking.k8s.io": "", "cert-manager.io": "",
	} {
		s := p.CRDsFor(t.Context(), schema.GroupVersionKind{Group: group, Version: "v1", Kind: "A"})
		if (s.Objects == nil) != (want == "") || !strings.Contains(s.Warning, want) {
			t.Errorf("%s: got %q, want %q", group, s.Warning, want)
		}
	}
}
