package plan_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/reconform/reconform/fakes/operator/internal/plan"
)

func parse[T any](t *testing.T, text string) *T {
	t.Helper()
	value := new(T)
	if err := yaml.UnmarshalStrict([]byte(text), value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestDue(t *testing.T) {
	const (
		v1     = `{operatorVersion: {name: v1}}`
		v2     = `{operatorVersion: {name: v2}}`
		backup = `{operatorVersion: {name: v2}, planExecution: {planName: backup, uid: a}}`
	)
	with := func(parameters string) string {
		return `{operatorVersion: {name: v1}, parameters: {` + parameters + `}}`
	}
	type past struct {
		spec  string
		ended plan.State
	}
	done, failed, running := plan.Complete, plan.FatalError, plan.InProgress
	for _, c := range []struct {
		name       string
		history    []past
		spec, want string
	}{
		{"a new Instance", nil, backup, "deploy"},
		{"no change", []past{{v1, done}}, v1, ""},
		{"no change after a failure", []past{{v1, done}, {v2, failed}}, v2, ""},
		{"a new version", []past{{v1, done}}, v2, "upgrade"},
		{"a new version of what was never deployed", []past{{v1, failed}}, v2, "deploy"},
		{"a rollback during an upgrade", []past{{v1, done}, {v2, running}}, v1, "upgrade"},
		{"a parameter after a failed upgrade", []past{{v2, done}, {v1, failed}}, with("SIZE: big"), "upgrade"},
		{"a plain parameter", []past{{v1, done}}, with("MODE: safe"), "update"},
		{"a parameter with a trigger", []past{{v1, done}}, with("SIZE: big"), "resize"},
		{"the same with a default spelled out", []past{{v1, done}}, with("SIZE: big, MODE: fast"), "resize"},
		{"parameters with different plans", []past{{v1, done}}, with("SIZE: big, MODE: safe"), "update"},
		{"a trigger while another change is unfinished", []past{{v1, done}, {with("MODE: safe"), running}}, with("SIZE: big, MODE: safe"), "update"},
		{"a parameter put back after a failure", []past{{v1, done}, {with("SIZE: big"), failed}}, v1, "resize"},
		{"a request", []past{{v2, done}}, backup, "backup"},
		{"a request that was served", []past{{v2, done}, {backup, done}}, backup, ""},
		{"a request with a new uid", []past{{v2, done}, {backup, done}}, strings.Replace(backup, "uid: a", "uid: b", 1), "backup"},
		{"a request that is withdrawn", []past{{v2, done}, {backup, done}}, v2, ""},
		{"a request while a plan runs", []past{{v2, running}}, backup, ""},
		{"a request that came with an upgrade", []past{{v1, done}, {backup, done}}, backup, "backup"},
		{"a parameter after a failed upgrade and a backup", []past{{v1, done}, {v2, failed}, {backup, done}}, `{operatorVersion: {name: v2}, parameters: {MODE: safe}}`, "upgrade"},
		{"a served request that stays in the spec", []past{{v2, done}, {backup, done}, {strings.Replace(backup, "v2", "v1", 1), done}}, strings.Replace(backup, "v2", "v1", 1), ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			version := parse[plan.OperatorVersion](t, `spec:
  parameters: [{name: MODE, default: fast}, {name: SIZE, trigger: resize}]
  plans: {deploy: {}, update: {}, upgrade: {}, resize: {}, backup: {}}`)
			instance := &plan.Instance{}
			for _, p := range c.history {
				instance.Spec = *parse[plan.InstanceSpec](t, p.spec)
				instance.Start(instance.Due(version))
				status := instance.Current()
				status.State = p.ended
				instance.Record(status)
			}
			instance.Spec = *parse[plan.InstanceSpec](t, c.spec)
			got := ""
			if run := instance.Due(version); run != nil {
				got = run.Plan
			}
			if got != c.want {
				t.Errorf("got plan %q, want %q", got, c.want)
			}
		})
	}
}

func TestAdvance(t *testing.T) {
	transient, fatal := errors.New("busy"), &plan.Fatal{Reason: plan.ReasonRejected, Err: errors.New("never")}
	for _, c := range []struct {
		name, phases, steps, lastTask, parameters string
		// first is how the first step ends on the first pass.
		healthy bool
		first   error
		// ran lists the steps of two passes; states are those after the first.
		ran, states, err string
	}{
		{name: "all healthy", healthy: true, ran: "a b c |", states: "COMPLETE: COMPLETE COMPLETE COMPLETE"},
		{name: "serial", ran: "a | a b c", states: "IN_PROGRESS: IN_PROGRESS PENDING PENDING"},
		{name: "parallel steps", steps: "parallel", ran: "a b | a c", states: "IN_PROGRESS: IN_PROGRESS COMPLETE PENDING"},
		{name: "parallel phases", phases: "parallel", ran: "a c | a b", states: "IN_PROGRESS: IN_PROGRESS PENDING COMPLETE"},
		{name: "a passing error", first: transient, ran: "a | a b c", states: "IN_PROGRESS: ERROR PENDING PENDING", err: "busy"},
		{name: "a fatal error", steps: "parallel", first: fatal, ran: "a |", states: "FATAL_ERROR: FATAL_ERROR PENDING PENDING", err: "never"},
		{name: "a late step that does not render", lastTask: "gone", ran: "|", states: "FATAL_ERROR: PENDING PENDING FATAL_ERROR", err: `no task "gone"`},
		{name: "a mistyped parameter", parameters: "MOED: x", ran: "|", states: "FATAL_ERROR: PENDING PENDING PENDING", err: `no parameters ["MOED"]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			version := parse[plan.OperatorVersion](t, fmt.Sprintf(`spec: {plans: {deploy: {strategy: %q, phases: [
  {name: one, strategy: %q, steps: [{name: a}, {name: b}]}, {name: two, steps: [{name: c, tasks: [%s]}]}]}}}`, c.phases, c.steps, c.lastTask))
			instance := parse[plan.Instance](t, `spec: {parameters: {`+c.parameters+`}}`)
			instance.Start(instance.Due(version))
			var ran []string
			do := func(scope plan.Scope, _ []*unstructured.Unstructured) (bool, error) {
				if ran = append(ran, scope.StepName); len(ran) == 1 {
					return c.healthy, c.first
				}
				return true, nil
			}

			status, err := instance.Advance(version, do)
			if (err == nil) != (c.err == "") || !strings.Contains(fmt.Sprint(err), c.err) {
				t.Errorf("got error %v, want %q", err, c.err)
			}
			one, two := status.Phases[0].Steps, status.Phases[1].Steps
			if got := fmt.Sprintf("%s: %s %s %s", status.State, one[0].State, one[1].State, two[0].State); got != c.states {
				t.Errorf("got states %q, want %q", got, c.states)
			}
			instance.Record(status)
			if ran = append(ran, "|"); !status.State.Final() {
				if status, err = instance.Advance(version, do); err != nil || status.State != plan.Complete {
					t.Errorf("the second pass ended in %s, %v", status.State, err)
				}
			}
			if got := strings.Join(ran, " "); got != c.ran {
				t.Errorf("ran %q, want %q", got, c.ran)
			}
		})
	}
}

func TestRender(t *testing.T) {
	const clean = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Name }}-{{ .Params.MODE | lower }}\n"
	for _, c := range []struct{ name, template, want string }{
		{"clean", clean, "[app-fast]"},
		{"byte order mark", "\ufeff" + clean, "[app-fast]"},
		{"byte order mark and separator", "\ufeff---\n" + clean, "[app-fast]"},
		{"CRLF", strings.ReplaceAll(clean+"---\n"+clean, "\n", "\r\n"), "[app-fast app-fast]"},
		{"CR", strings.ReplaceAll(clean+"---\n"+clean, "\n", "\r"), "[app-fast app-fast]"},
		{"comments and empty documents", "---\n# nothing\n---\n\n--- # here\n" + clean + "---\n", "[app-fast]"},
		{"switched off", "{{ if false }}" + clean + "{{ end }}", "[]"},
		{"a missing parameter", clean + "data: {a: {{ .Params.SIZE }}}", `app.yaml:5:20: executing "app.yaml" at <.Params.SIZE>`},
		{"the environment", `{{ env "HOME" }}`, `app.yaml:1: function "env" not defined`},
		{"bad YAML", clean + "---\na: b\nc: [", "template app.yaml, document 2: error converting YAML to JSON: yaml: line 2"},
		{"a repeated key", clean + "kind: Secret", `line 5: key "kind" already set`},
		{"no name", "{apiVersion: v1, kind: ConfigMap}", "document 1: an object needs apiVersion, kind and metadata.name"},
		{"a number for a label", clean + "  labels: {version: 2}", `"version"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			version := parse[plan.OperatorVersion](t, `spec: {tasks: [{name: app, kind: Apply, spec: {resources: [app.yaml]}}]}`)
			version.Spec.Templates = map[string]string{"app.yaml": c.template}
			objects, err := version.Render(plan.Step{Tasks: []string{"app"}}, plan.Scope{Name: "app", Params: map[string]string{"MODE": "Fast"}})
			var names []string
			for _, object := range objects {
				names = append(names, object.GetName())
			}
			if got := fmt.Sprint(names, err); !strings.Contains(got, c.want) || (err == nil) != strings.HasPrefix(c.want, "[") {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
