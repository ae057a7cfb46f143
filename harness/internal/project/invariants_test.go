package project_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/testtree"
	"github.com/reconform/reconform/harness/internal/project"
)

const firstInvariant = "invariants:\n- name: childless\n  kind: Widget\n  always: |\n    size(children) == 0\n"

func inspectSettings(t *testing.T, settings string) (*project.Project, error) {
	t.Chdir(testtree.Write(t, testtree.Files{"op.yaml": deployment("op"), "main.go": "package main", project.FileName: settings}))
	return project.Inspect(t.Context(), project.Options{Dir: "."})
}

func TestInvariantsAreCompiled(t *testing.T) {
	p, err := inspectSettings(t, "\uFEFF"+strings.ReplaceAll(firstInvariant, "\n", "\r\n"))
	if err != nil || len(p.Invariants()) != 1 {
		t.Fatalf("got %v, %v", p, err)
	}
	rule := p.Invariants()[0]
	if rule.Name != "childless" || rule.Kind != "Widget" || rule.Text != "size(children) == 0" || rule.Place != "reconform.yaml:2" {
		t.Errorf("got %+v", rule)
	}
	if holds, err := rule.Holds(&unstructured.Unstructured{}, nil); !holds || err != nil {
		t.Errorf("without children it gives %v, %v", holds, err)
	}
	if !project.IsFile(project.FileName) {
		t.Error("a file with only invariants is not taken for a project's")
	}
}

func TestBadInvariantsNameTheLine(t *testing.T) {
	const second = "- name: b\n  kind: Widget\n  always: "
	for entry, want := range map[string]string{
		"- {kind: Widget, always: 'true'}":                  "reconform.yaml:6: invariants[1].name: is required",
		"- {name: b, always: 'true'}":                       "reconform.yaml:6: invariants[1].kind: is required",
		"- {name: b, kind: Widget}":                         "reconform.yaml:6: invariants[1].always: is required",
		"- {name: b, kind: Widget, never: 'true'}":          `reconform.yaml:6: unknown field "never"`,
		"- {name: childless, kind: Gadget, always: 'true'}": `reconform.yaml:6: invariants[1].name: an earlier invariant is also named`,
		second + "size(children) >":                         "reconform.yaml:8: invariants[1].always: ERROR: <input>:1:17: Syntax error",
		second + "has(object.spec)":                         "undeclared reference to 'object'",
		second + "size(children)":                           "reconform.yaml:8: invariants[1].always: the expression gives int, not true",
		second + "! has(instance.status)":                   "reconform.yaml:8: invariants[1].always: an expression that begins with !",
		second + "!has(instance.status)":                    "reconform.yaml:8: invariants[1].always: an expression that begins with !",
	} {
		if _, err := inspectSettings(t, firstInvariant+entry+"\n"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", entry, err, want)
		}
	}
}
