package project_test

import (
	"os"
	"strings"
	"testing"

	"github.com/reconform/reconform/harness/internal/base/testtree"
	"github.com/reconform/reconform/harness/internal/project"
)

func TestWhatIsSuppliedIsUsedOrRefused(t *testing.T) {
	const (
		widgets = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}, " +
			"spec: {group: example.com, names: {kind: Widget}, versions: [{name: v1, served: true}]}}\n"
		otherCRD = `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "NAME"}}` + "\n"
	)
	named := func(name string) string { return strings.Replace(otherCRD, "NAME", name, 1) }
	files := testtree.Files{
		"main.go": "package main", "op.yaml": widgets + deployment("op") + binding,
		"config/samples/old.yaml": "apiVersion: example.com/v0\nkind: Widget\n",
		"test/invariant.yaml":     "# always\napiVersion: reconform.test/v1alpha1\nkind: Invariant\n",
		"test/role.yaml":          rules,
		"test/mixed.yaml":         named("a") + rules,
		"test/stream.json":        named("a") + named("b"),
		"test/linked/README":      "",
		"test/target/crd.yaml":    named("a"),
		"test/issuers.yaml":       strings.Replace(strings.Replace(widgets, "group: example.com", "group: cert-manager.io", 1), "widgets", "a", 1),
		"test/idle.yaml":          "project: {bin: ../main.go, tags: netgo}",
		"test/samples.yaml":       "project: {samples: [role.yaml]}",
		"reconform.yml":           "name: op",
	}
	t.Chdir(testtree.Write(t, files))
	if err := os.Symlink("../target", "test/linked/crds"); err != nil {
		t.Fatal(err)
	}
	paths := strings.Fields
	for want, o := range map[string]project.Options{
		"error: test/invariant.yaml:2: Invariant is a harness object":         {Install: paths("test/invariant.yaml")},
		"test/invariant.yaml:2: Invariant is a harness object":                {CRDDirs: paths("test/invariant.yaml")},
		"error: --crd-dir: test/role.yaml has no CRD":                         {CRDDirs: paths("test/role.yaml")},
		"only the CRDs of test/mixed.yaml are installed, and not its 1 other": {CRDDirs: paths("test/mixed.yaml")},
		"test/stream.json (plain YAML): 6 objects, 3 CRDs":                    {Install: paths("test/stream.json")},
		"op.yaml (plain YAML): 5 objects, 2 CRDs":                             {CRDDirs: paths("test/linked")},
		"error: --cert-manager: the stand-in brings its own CRDs":             {CRDDirs: paths("test/issuers.yaml"), CertManager: new(true)},
		"warning: test/idle.yaml: project.main, ldflags and tags have no":     {File: "test/idle.yaml"},
		"warning: reconform.yml is not read":                                  {},
		"warning: config/samples/old.yaml:1: Widget is not served":            {},
		"error: no sample can be used:\nconfig/samples/old.yaml:1: Widget":    {NeedsSamples: true},
		"error: --sample: test/role.yaml has no object":                       {Samples: paths("test/role.yaml")},
		"warning: --sample: test/role.yaml has no object":                     {File: "test/samples.yaml"},
		"error: --sample: test/role.yaml has no object of":                    {File: "test/samples.yaml", NeedsSamples: true},
	} {
		if got := inspect(t, o); !strings.Contains(got, want) {
			t.Errorf("got\n%s\nwant it to have\n%s", got, want)
		}
	}
}

func TestAProjectsFileIsToldFromASubjects(t *testing.T) {
	for text, want := range map[string]bool{
		"\uFEFF# ours\r\nproject:\r\n": true, `{"project": {}}`: true, "hints: {ignore: [spec.a]}": true,
		"name: a\ncommand: [a]\nenv:\n  project: a": false, "": false,
	} {
		if got := project.IsFile(testtree.Write(t, testtree.Files{"s.yaml": text}) + "/s.yaml"); got != want {
			t.Errorf("%q gave %t", text, got)
		}
	}
}
