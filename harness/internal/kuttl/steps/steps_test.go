package steps

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	kuttltest "github.com/kudobuilder/kuttl/pkg/test"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/manifest"
)

type files map[string]string

func (f files) write(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "case")
	for name, content := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

const (
	object     = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"
	testStep   = "apiVersion: kuttl.dev/v1beta1\nkind: TestStep\n"
	testAssert = "apiVersion: kuttl.dev/v1beta1\nkind: TestAssert\n"
	testFile   = "apiVersion: kuttl.dev/v1beta1\nkind: TestFile\n"
)

// loadedByKuttl summarises what kuttl itself loads. Its steps are private, but reflection may read them.
func loadedByKuttl(t *testing.T, dir string) string {
	h := kuttltest.Harness{T: t}
	h.TestSuite.IgnoreFiles = []string{"README*"}
	cases, err := h.LoadTests(filepath.Dir(dir))
	if err != nil {
		t.Fatal(err)
	}
	cases[0].SetLogger(h.GetLogger())
	if cases[0].LoadTestSteps() != nil {
		return "error"
	}
	var summary []string
	for _, s := range reflect.ValueOf(cases[0]).Elem().FieldByName("steps").Seq2() {
		field := s.Elem().FieldByName
		summary = append(summary, fmt.Sprintf("%d-%s %d/%d/%d", field("Index").Int(), field("Name").String(), field("Apply").Len(), field("Asserts").Len(), field("Errors").Len()))
	}
	return strings.Join(summary, ", ")
}

func TestLoadAgreesWithKuttl(t *testing.T) {
	for name, tc := range map[string]struct {
		files files
		want  string
	}{
		"roles":           {files{"00-a-b.yaml": object, "00-Assert-x.yaml": object, "0-errors.yaml": object, "00-error.yaml": object}, "0-a-b 2/1/1"},
		"order":           {files{"10-b.yaml": object, "9-a.yaml": object, "11-assert.yaml": object}, "9-a 1/0/0, 10-b 1/0/0, 11- 0/1/0"},
		"skipped":         {files{"00-assert.yml": object, "00_assert.yaml": object, "01.yaml": object, "02-a.b.yaml": object, "03-.yaml": object, "04-a-.yaml": object, "99999999999-a.yaml": object, "05-1-a": object}, "5-1-a 1/0/0"},
		"folder":          {files{"01-x/pod.yaml": object, "01-x/assert.yaml": object, "01-x/7-errors.yaml": object}, "1-pod 1/1/1"},
		"stray in folder": {files{"01-x/README.md": "words"}, "error"},
		"references":      {files{"00-s.yaml": testStep + "metadata: {name: named}\napply: [d]\nassert: [d/b.yml]\nerror: [d/a.yaml]", "d/a.yaml": object, "d/b.yml": object, "d/e/c.yaml": object}, "0-named 1/1/1"},
		"lost reference":  {files{"00-s.yaml": testStep + "apply: [gone.yaml]"}, "error"},
		"template":        {files{"00-a.gotmpl.yaml": "{{ range until 3 }}---\n" + object + "{{ end }}"}, "0-a 3/0/0"},
		"deselected":      {files{"00-a.yaml": testFile + "testRunSelector: {matchLabels: {a: b}}\n---\n" + object, "00-b.yaml": testFile + "testRunSelector: {}\n---\n" + object}, "0-b 1/0/0"},
		"two TestSteps":   {files{"00-a.yaml": testStep, "00-b.yaml": testStep}, "error"},
		"two TestAsserts": {files{"00-assert.yaml": testAssert + "---\n" + testAssert}, "0- 0/0/0"},
		"misplaced kinds": {files{"00-errors.yaml": testAssert, "00-a.yaml": testAssert, "00-assert.yaml": testStep}, "0-a 1/1/1"},
		"wrong group":     {files{"00-a.yaml": "apiVersion: kudo.dev/v1beta1\nkind: TestStep"}, "error"},
		"wrong type":      {files{"00-assert.yaml": testAssert + "timeout: 5s"}, "error"},
		"bad CEL":         {files{"00-assert.yaml": testAssert + "assertAll: [{celExpr: x.y}]"}, "error"},
		"no kind":         {files{"00-a.yaml": "apiVersion: v1"}, "error"},
		"BOM and CRLF":    {files{"00-a.yaml": "\ufeff" + strings.ReplaceAll("---\n"+object+"---\n"+object, "\n", "\r\n")}, "0-a 2/0/0"},
		"BOM and comment": {files{"00-a.yaml": "\ufeff# c\n---\n" + object}, "0-a 1/0/0"},
		"BOM and JSON":    {files{"00-a.yaml": "\ufeff" + `{"apiVersion": "v1", "kind": "Pod"}`}, "0-a 1/0/0"},
		"BOM alone":       {files{"00-a.yaml": "\ufeff"}, "0-a 0/0/0"},
		"empty documents": {files{"00-a.yaml": "---\n---\n\n--- # c\n# c\n---\n" + object + "---\n"}, "0-a 1/0/0"},
		"end marker":      {files{"00-a.yaml": object + "...\n" + object}, "0-a 1/0/0"},
		"text after ---":  {files{"00-a.yaml": "--- {kind: Pod}"}, "error"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := tc.files.write(t)
			c, err := Load(dir, Options{})
			var summary []string
			for _, s := range c.Steps {
				summary = append(summary, fmt.Sprintf("%s %d/%d/%d", s.Name, len(s.Apply), len(s.Assert), len(s.Errors)))
			}
			got := strings.Join(summary, ", ")
			if err != nil {
				got = "error"
			}
			if theirs := loadedByKuttl(t, dir); got != tc.want || theirs != tc.want {
				t.Errorf("got %q (%v), kuttl %q, want %q", got, err, theirs, tc.want)
			}
		})
	}
}

func TestLines(t *testing.T) {
	const template = `{{- /* a comment
of two lines */ -}}
{{ range until 2 }}
---
kind: ConfigMap
apiVersion: v1
metadata: &m
  namespace: {{ $.Namespace }}
data:
  {{- $.Vars.data | toJson | nindent 2 }}
spec:
  <<: *m
  items:
  - a
  {{- if true }}
  - b
  {{- end }}
{{ end }}`
	for _, text := range []string{template, "\ufeff" + strings.ReplaceAll(template, "\n", "\r\n")} {
		c, err := Load(files{"00-a.gotmpl.yaml": text}.write(t), Options{Namespace: "ns", Vars: map[string]any{"data": map[string]int{"k": 1}}})
		if err != nil {
			t.Fatal(err)
		}
		o := c.Steps[0].Apply[1]
		got := []int{o.Line, o.LineOf(fieldpath.Of("spec", "namespace")), o.LineOf(fieldpath.Of("spec", "items").Index(1)), o.LineOf(fieldpath.Of("spec", "absent", "x")), o.LineOf(fieldpath.Of("data", "k"))}
		if want := []int{5, 8, 16, 11, 9}; !slices.Equal(got, want) || o.GetNamespace() != "ns" {
			t.Errorf("lines %v in namespace %q, want %v", got, o.GetNamespace(), want)
		}
	}
}

func TestErrorsNameTheirPlace(t *testing.T) {
	laughs := "kind: A\na0: &a0 [x, x]\n"
	for i := range 60 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, tc := range []struct{ name, text, want string }{
		{"00-a.yaml", object + "---\nkind: A\nb: c: d\n", ":7: invalid YAML: mapping values"},
		{"00-a.yaml", "\n\nstringData: {password: hunter2}", ":3: the object has no kind"},
		{"00-a.yaml", "kind: 3\nstringData: {password: hunter2}", ":1: the object has no valid apiVersion and kind"},
		{"00-a.yaml", object + "---\nkind: A\nb:\n\tc: d\n", ":8: invalid YAML: found character that cannot start any token (line 8 is indented with a tab"},
		{"00-a.yaml", "- a", ":1: expected an object"},
		{"00-a.yaml", "\xff\xfek\x00", ":1: is not UTF-8"},
		{"00-a.yaml", laughs, ":1: aliases expand to more"},
		{"00-a.yaml", "kind: A\na: &a [*a]", ":1: nested deeper"},
		{"00-a.yaml", "kind: A\na: " + strings.Repeat("[", 300) + strings.Repeat("]", 300), ":1: nested deeper"},
		{"00-a.yaml", strings.Repeat("#", manifest.MaxBytes+1), ":1: is larger than"},
		{"00-a.gotmpl.yaml", `{{ range until 20 }}{{ repeat 1000000 "#" }}{{ end }}`, ":1: template: renders to more"},
		{"00-a.gotmpl.yaml", "\n{{ .Namspace }}", ":2: template: at <.Namspace>"},
		{"00-a.yaml", testStep + "apply:\n- gone", ":4: apply: stat "},
		{"00-assert.yaml", testAssert + "assertAny:\n- celExpr: 1 +", ":4: the CEL expression does not compile"},
	} {
		_, err := Load(files{tc.name: tc.text}.write(t), Options{})
		if errs := manifest.Errors(err); len(errs) != 1 || !strings.Contains(errs[0].Error(), tc.name+tc.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %s", err, tc.want)
		}
	}
}

func TestVariablesInPaths(t *testing.T) {
	dir := files{"00-a.yaml": testStep + "kubeconfig: $CONFIG\napply: [$DIR/a.yaml, $RECONFORM_UNSET/a.yaml, 'http://127.0.0.1/a']", "d/a.yaml": object}.write(t)
	c, err := Load(dir, Options{Env: map[string]string{"DIR": "d", "CONFIG": "/k"}})
	if s := c.Steps[0]; err != nil || len(s.Apply) != 1 || len(s.Unread) != 2 || s.Kubeconfig != "/k" {
		t.Errorf("got %+v, %v", s, err)
	}
}
