package lint

import (
	"strings"
	"testing"
)

const (
	cacheCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: caches.shop.test}
spec:
  group: shop.test
  names: {kind: Cache}
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          status: {properties: {ready: {}}}
          spec:
            properties:
              replicas: {}
              ports: {items: {properties: {port: {}}}}
              zones: {additionalProperties: {properties: {weight: {}}}}
              extra: {x-kubernetes-preserve-unknown-fields: true}
              template: {x-kubernetes-embedded-resource: true}
`
	cache = "apiVersion: shop.test/v1\nkind: Cache\nmetadata: {name: c, labels: {a: b}}\n"
)

func withCRD(f files) files {
	f["kuttl-test.yaml"], f["crds/cache.yaml"], f["crds/kustomization.yaml"] = testSuite+"testDirs: [t]\ncrdDir: crds", cacheCRD, "resources: []"
	return f
}

func withScript(lines ...string) files {
	return files{"c/00-assert.yaml": testAssert + "commands:\n- script: |\n    " + strings.Join(lines, "\n    ")}
}

func TestWarnings(t *testing.T) {
	for _, tc := range []struct {
		files files
		want  string
	}{
		{files{"c/00-a.yaml": object + "---\n" + other, "c/00-assert.yaml": other}, "c/00-assert.yaml:1: warning: this step's asserts only repeat what it applied"},
		{files{"c/00-a.yaml": object, "c/00-assert.yaml": testAssert + "timeout: 9\n---\n" + object}, ":5: warning: this step's asserts"},
		{withScript("n=$(count)", `[ "$n" = 1 ]`, "[ -f a ]"), ":6: warning: the script goes on if `[ \"$n\" = 1 ]` fails"},
		{withScript("#!/bin/sh -e", "kubectl get cm | grep -q a", "kubectl get pod p"), ":6: warning: the script goes on if `kubectl get cm | grep -q a`"},
		{withScript("kubectl get cm missing", "echo done"), "`kubectl get cm missing`"},
		{withScript("kubectl -n $NAMESPACE wait pod/p; kubectl get pod p"), "`kubectl -n $NAMESPACE wait pod/p`"},
		{withScript("for p in a b; do", "  test -f $p", "done"), "`test -f $p`"},
		{withScript("set -x", "[[ a = b ]]", "set -e", "test a"), "`[[ a = b ]]`"},
		{files{"c/00-a.yaml": testStep + "commands:\n- script: 'false; true'"}, ":4: warning: the script goes on if `false`"},
		{files{"kuttl-test.yaml": testSuite + "testDirs: [t]\ncrdDir: no-crds", "t/c/00-assert.yaml": object}, "kuttl-test.yaml:4: warning: crdDir: there is no folder no-crds"},
		{files{"kuttl-test.yaml": testSuite + "testDirs: [t]\nmanifestDirs:\n- t\n- https://a.test/b.yaml\n- no-more", "t/c/00-assert.yaml": object}, ":7: warning: manifestDirs[2]: there is no folder no-more"},
		{withCRD(files{"t/c/00-a.yaml": cache + "spec:\n  replica: 1"}), `:5: warning: unknown field "spec.replica" in Cache, so the apiserver drops it; did you mean "replicas"?`},
		{withCRD(files{"t/c/00-assert.yaml": cache + "spec: {ports: [{prot: 1}]}"}), `"spec.ports[0].prot" in Cache, so this assert never holds`},
		{withCRD(files{"t/c/00-errors.yaml": cache + "spec: {zones: {a: {size: 1}}}"}), `"spec.zones.a.size" in Cache, so this check always passes`},
	} {
		if got := tc.files.lintWith(t, Options{Warnings: true}); !strings.Contains(got, tc.want) || strings.Count(got, "\n") != 1 {
			t.Errorf("%v:\ngot  %swant %s", tc.files, got, tc.want)
		}
		if got := tc.files.lint(t); got != "" {
			t.Errorf("%v: a warning that was not asked for: %s", tc.files, got)
		}
	}
}

func TestSoundFilesGiveNoWarning(t *testing.T) {
	for _, f := range []files{
		{"c/00-a.yaml": object, "c/00-assert.yaml": object + "---\n" + other},
		{"c/00-a.yaml": object, "c/01-assert.yaml": object},
		{"c/00-a.yaml": cache + "status: {ready: true}", "c/00-assert.yaml": cache + "status: {ready: true}"},
		{"c/00-a.yaml": object, "c/00-assert.yaml": object + "---\n" + withRef},
		withScript("set -euo pipefail", "test a", "test b"),
		withScript("set -x -o errexit", "test a", "test b"),
		withScript("test a || exit 1", "[ b ] && exit 1", "test c && test d"),
		withScript("grep -q a f", "if [ $? != 0 ]; then exit 1; fi", "echo ok"),
		withScript("kubectl get pods", "grep a f > g", "if test a; then test b; else test c; fi"),
		withScript("cat <<EOF | kubectl apply -f -", "test: 1", "grep: 2", "EOF"),
		withScript("if [ unfinished"),
		{"c/00-a.yaml": testStep + "commands: [{script: 'test a; test b', ignoreFailure: true}]"},
		withCRD(files{"t/c/00-a.yaml": cache + "spec: {replicas: 1, extra: {any: 1}, template: {kind: Pod, metadata: {name: p}}}"}),
		withCRD(files{"t/c/00-a.yaml": cacheCRD, "t/c/01-a.yaml": cache + "spec: {newer: 1}"}),
	} {
		if got := f.lintWith(t, Options{Warnings: true}); got != "" {
			t.Errorf("%v:\n%s", f, got)
		}
	}
}

func TestTheWorkingDirectoryAsTestDir(t *testing.T) {
	const dot, typo = testSuite + "testDirs: [.]", testStep + "comands: []"
	for want, f := range map[string]files{
		"tests/e2e/c/00-a.yaml:3: unknown field": {"kuttl-test.yaml": dot, "config/role.yaml": object, "charts/a/b.txt": "", "tests/e2e/c/00-a.yaml": typo},
		"c/00-a.yaml:3: unknown field":           {"kuttl-test.yaml": dot, "config/role.yaml": object, "c/00-a.yaml": typo},
		"t/c/00-a.yaml:3: unknown field":         {"settings/kuttl.yaml": dot, "t/c/00-a.yaml": typo},
		".:1: holds no test cases":               {"kuttl-test.yaml": dot, "config/role.yaml": object},
	} {
		if got := f.lint(t); !strings.HasPrefix(got, want) || strings.Count(got, "\n") != 1 {
			t.Errorf("%v:\ngot  %swant %s", f, got, want)
		}
	}
}
