package lint

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type files map[string]string

// lint checks the files from inside their folder, once as they are and once as Windows saves them.
func (f files) lint(t *testing.T) string { return f.lintWith(t, Options{}) }

func (f files) lintWith(t *testing.T, o Options) string {
	t.Helper()
	var results [2]string
	for i, save := range []func(string) string{
		func(s string) string { return s },
		func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	} {
		t.Chdir(t.TempDir())
		for name, content := range f {
			if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(name, []byte(save(content)), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		findings, err := o.Paths(".")
		if err != nil {
			t.Fatal(err)
		}
		for _, finding := range findings {
			results[i] += finding.String() + "\n"
		}
	}
	if results[0] != results[1] {
		t.Errorf("clean files give\n%swith BOM and CRLF they give\n%s", results[0], results[1])
	}
	return results[0]
}

const (
	object     = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata: {k: v}\n"
	other      = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: b\n"
	testStep   = "apiVersion: kuttl.dev/v1beta1\nkind: TestStep\n"
	testAssert = "apiVersion: kuttl.dev/v1beta1\nkind: TestAssert\n"
	testSuite  = "apiVersion: kuttl.dev/v1beta1\nkind: TestSuite\n"
	withRef    = testAssert + "resourceRefs: [{apiVersion: v1, kind: Pod, name: p, ref: p}]\n"
	harness    = "apiVersion: reconform.test/v1alpha1\nkind: "
)

func TestFindings(t *testing.T) {
	for _, tc := range []struct {
		files files
		want  string
	}{
		{files{"c/00-a.yaml": testStep + "comands: []"}, `c/00-a.yaml:3: unknown field "comands" in TestStep; did you mean "commands"?`},
		{files{"c/00-a.yaml": testStep + "commands:\n- testScript: x"}, `:4: unknown field "commands[0].testScript" in TestStep; did you mean "script"?`},
		{files{"c/00-assert.yaml": testAssert + "testScript: x"}, `:3: unknown field "testScript" in TestAssert; did you mean "script", under "commands"?`},
		{files{"c/00-a.yaml": testStep + "timeout: 3"}, "it is a field of TestAssert"},
		{files{"c/00-a.yaml": testStep + "name: x"}, `did you mean to put it under`},
		{files{"c/00-a.yaml": testStep + "delete:\n- {apiVersion: v1, kind: Pod, lables: {}}"}, `:4: unknown field "delete[0].lables" in TestStep; did you mean "labels"?`},
		{files{"c/00-assert.yaml": object + "---\n" + testAssert + "timeout: 5s"}, ":9: timeout of TestAssert must be a whole number, not a string"},
		{files{"c/00-assert.yaml": object + "---\n" + testAssert + "timeout: -1"}, ":9: with a negative timeout"},
		{files{"kuttl-test.yaml": testSuite + "testDirs: [t]\nstartKind: true", "t/c/00-assert.yaml": object}, `kuttl-test.yaml:4: unknown field "startKind" in TestSuite; did you mean "startKIND"?`},
		{files{"kuttl-test.yaml": testSuite + "testDirs:\n- no-such-tests"}, "kuttl-test.yaml:4: there is no folder"},
		{files{"kuttl-test.yaml": testSuite + "testDirs: [c]", "c/00-assert.yaml": object}, "c:1: is a test case, and kuttl expects a folder of cases"},
		{files{"c/00-assert.yaml": "apiVersion: kuttl.dev/v1beta1\nkind: TestAsert"}, `did you mean "TestAssert"?`},
		{files{"c/00-a.yaml": "apiVersion: kudo.dev/v1beta1\nkind: TestStep"}, ":1: a TestStep needs apiVersion kuttl.dev/v1beta1"},
		{files{"c/00-errors.yaml": "apiVersion: v1\nkind: Pod\nstatus: {phaze: Failed}"}, `:3: unknown field "status.phaze" in Pod; did you mean "phase"?`},
		{files{"c/00-errors.yaml": "apiVersion: a.b/v1\nkind: X\nmetadata: {nmae: a}"}, `did you mean "name"?`}, //nolint:misspell // The typo is the input.
		{files{"c/00-errors.yaml": other + "  namespace: $NAMESPACE"}, `:5: kuttl takes "$NAMESPACE" literally`},
		{files{"c/00-a.yaml": harness + "Fault\nspec: {match: {verb: [get]}}"}, `:3: unknown field "spec.match.verb" in Fault; did you mean "verbs"?`},
		{files{"c/00-a.yaml": harness + "Clock\nspec:\n  advance: 2d"}, `:4: spec.advance is "2d"; it must be a length of time in hours`},
		{files{"c/00-a.yaml": harness + "Clock\nspec:\n  advance: -1h"}, ":4: spec.advance is -1h; it must be positive"},
		{files{"c/00-a.yaml": harness + "Clock\nspec:\n  advance: 9601h"}, ":4: spec.advance is 9601h; it must be at most 9600h"},
		{files{"c/00-a.yaml": harness + "Clock\nspec:\n  advance: 24"}, ":4: spec.advance of Clock must be a string"},
		{files{"c/00-a.yaml": harness + "Clock\nspec: {}"}, ":3: spec.advance is missing"},
		{files{"c/00-assert.yaml": harness + "Clock\nspec: {advance: 1h}"}, "check status.advanced"},
		{files{"c/00-a.yaml": harness + "Invariant\nspec:\n  never: objcet.x"}, ":4: the CEL expression does not compile: 1:1: undeclared reference to 'objcet'"},
		{files{"c/00-assert.yml": object}, "c/00-assert.yml:1: kuttl skips this file: steps are named NUMBER-NAME.yaml; did you mean 00-assert.yaml?"},
		{files{"c/00-a.yaml": object, "c/00_assert.yaml": object}, "did you mean 00-assert.yaml?"},
		{files{"c/00-a.yaml": object, "c/01-v1.2.yaml": object}, "did you mean 01-v1-2.yaml?"},
		{files{"c/00-a.yaml": object, "c/assert.yaml": object}, "c/assert.yaml:1: kuttl skips this file"},
		{files{"c/00-a.yaml": object, "c/01_b/pod.yaml": object}, "c/01_b:1: kuttl skips this folder"},
		{files{"c/00-a.yaml": testStep + "assert: [d]", "c/d/a.yaml": object, "c/d/b.yml": object}, "c/d/b.yml:1: kuttl skips this file"},
		{files{"c/02-error.yaml": object}, "c/02-error.yaml:1: kuttl applies this file and does not check it; did you mean 02-errors.yaml?"},
		{files{"c/02-asert.yaml": object}, "did you mean 02-assert.yaml?"},
		{files{"c/02-pod-assert.yaml": object}, "did you mean 02-assert-pod.yaml?"},
		{files{"c/02-error-gone.yaml": other}, "did you mean 02-errors-gone.yaml?"},
		{files{"c/00-a.yaml": object, "c/01-assert/pod.yaml": object}, "its own name counts"},
		{files{"c/00-assert.yaml": withRef, "c/00-assert-b.yaml": withRef}, "c/00-assert-b.yaml:1: kuttl ignores this TestAssert: a step keeps only its last, at 00-assert.yaml:1"},
		{files{"c/00-errors.yaml": withRef}, "a TestAssert belongs in 00-assert.yaml: here kuttl looks it up"},
		{files{"c/00-assert.yaml": testStep}, "a TestStep does not belong"},
		{files{"c/00-a.yaml": testStep + "assert: [x.yaml]", "c/x.yaml": withRef}, "c/x.yaml:1: a TestAssert has no effect"},
		{files{"c/00-a.yaml": "apiVersion: kuttl.dev/v1beta1\nkind: TestFile"}, "skip its file in every run"},
		{files{"c/00-assert.yaml": "# to do\n---\n"}, "c/00-assert.yaml:1: is empty"},
		{files{"c/00-assert.yaml": testAssert + "timeout: 3"}, "this TestAssert checks nothing"},
		{files{"c/00-assert.yaml": object + other}, `:6: "apiVersion" repeats line 1, and kuttl keeps only the last; is a --- missing?`},
		{files{"c/00-assert.yaml": object + "...\n" + other}, "kuttl drops what follows"},
		{files{"c/00-assert.yaml": withRef + "assertAll: [{celExpr: q.a}]"}, ":4: the CEL expression does not compile"},
		{files{"c/00-assert.yaml": withRef + "assertAll: [{celExpr: 'true'}]"}, "reads none of the resourceRefs"},
		{files{"c/00-assert.yaml": withRef + "assertAll: [{celExpr: size(p)}]"}, "never true"},
		{files{"c/00-assert.yaml": testAssert + "commands: [{command: echo a | grep b}]"}, "runs without a shell"},
		{files{"c/00-a.yaml": object, "c/00-errors.yaml": other}, "c/00-errors.yaml:1: kuttl checks this straight after the apply"},
		{files{"c/00-a.yaml": "kind: [\n"}, "invalid YAML"},
		{files{"c/00-a.gotmpl.yaml": "{{ if .Vars.a }}"}, "template: unexpected EOF"},
		{files{"README.md": ""}, ".:1: holds no test cases"},
		{files{"c/00-a.yaml": object, "d/pod.yaml": object}, "d:1: has no steps"},
		{files{"c/00-a.yaml": object, "d/e/00-a.yaml": object}, "does not run the cases inside it"},
	} {
		if got := tc.files.lint(t); !strings.Contains(got, tc.want) || strings.Count(got, "\n") != 1 {
			t.Errorf("%v:\ngot  %swant %s", tc.files, got, tc.want)
		}
	}
}

func TestSoundSuiteHasNoFindings(t *testing.T) {
	got := files{
		"kuttl-test.yaml":                       testSuite + "testDirs: [t]\ncrdDir: t/crds",
		"examples/00-not-a-test.yml":            object,
		"t/crds/crd.yaml":                       object,
		"t/shared/00-assert.yml":                object,
		"t/01-first/README.md":                  "",
		"t/01-first/00-run.sh":                  "kubectl apply -f 01_more.yml",
		"t/01-first/01_more.yml":                object,
		"t/01-first/fixture-assert.yaml":        object,
		"t/01-first/00-assets.yaml":             object,
		"t/01-first/00-error-page.yaml":         object,
		"t/01-first/00-create-with-errors.yaml": object,
		"t/01-first/00-test-assert.yaml":        testStep + "x-run: &run {command: sh -c 'a | b'}\ncommands: [*run, {script: ./00-run.sh}]\nassert: [../shared/00-assert.yml, $RECONFORM_UNSET/a.yaml]\n---\n" + object,
		"t/01-first/00-assert.yaml":             "---\n# comment\n---\n" + testAssert + "timeout: 5\n---\n" + other,
		"t/01-first/01-change.yaml":             object,
		"t/01-first/01-errors.yaml":             other,
		"t/01-first/02-assert.gotmpl.yaml":      `{{ .Vars.a | upper }}`,
		"t/02-second/00-step/assert.yaml":       withRef + "assertAll: [{celExpr: p.a == 1}]",
	}.lint(t)
	if got != "" {
		t.Error(got)
	}
}

func TestShippedScenariosHaveNoFindings(t *testing.T) {
	findings, err := Dirs("../../../../scenarios")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range findings {
		t.Error(f)
	}
}
