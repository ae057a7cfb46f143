package cli

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestLintWarningsAndCRDs(t *testing.T) {
	t.Chdir(t.TempDir())
	const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: caches.shop.test},
  spec: {group: shop.test, names: {kind: Cache}, versions: [{name: v1, schema: {openAPIV3Schema: {type: object}}}]}}`
	const deployment = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: operator}, spec: {template: {spec: {containers: [{name: manager}]}}}}`
	if err := os.CopyFS(".", fstest.MapFS{
		"crds/cache.yaml":      {Data: []byte("# A CRD.\n" + crd)},
		"deploy/operator.yaml": {Data: []byte("# The operator.\n" + deployment)},
		"t/c/00-make.yaml":     {Data: []byte("apiVersion: shop.test/v1\nkind: Cache\nmetadata: {name: c}\nspec: {}")},
	}); err != nil {
		t.Fatal(err)
	}
	for args, want := range map[string]string{
		"--strict t":                `^<nil>`,
		"--crd-dir crds t":          `warning: unknown field "spec" in Cache, so the apiserver drops it` + "\n<nil>",
		"--crd-dir crds --strict t": "drops it\nexit status 1",
		"--crd-dir t t":             "^no CustomResourceDefinition",
		"--project . t":             `unknown field "spec" in Cache`,
		"--project nowhere t":       "^--project: the project nowhere is not a folder",
		"--crd-dir nowhere t":       "no such file",
	} {
		var out strings.Builder
		cmd := newLintCommand()
		cmd.SilenceErrors, cmd.SilenceUsage = true, true
		cmd.SetArgs(strings.Fields(args))
		cmd.SetOut(&out)
		err := cmd.Execute()
		if got := "^" + out.String() + fmt.Sprint(err); !strings.Contains(got, want) {
			t.Errorf("lint %s gives %q, want %q", args, got, want)
		}
	}
}
