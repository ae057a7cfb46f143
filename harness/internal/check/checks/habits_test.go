package checks

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/engine/noise"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

func TestASingleRunHasOnlyPodsThatEnd(t *testing.T) {
	const once, always = "Pod a, spec: {restartPolicy: Never}", "Pod b, spec: {restartPolicy: Always}"
	for want, cases := range map[bool][][]string{
		true:  {{once}, {once, "Service a"}},
		false: {{}, {"Service a"}, {always}, {once, always}},
	} {
		for _, children := range cases {
			if isSingleRun(seen{children: children}.frame(t)) != want {
				t.Errorf("%v: want %t", children, want)
			}
		}
	}
}

func TestWhichChildrenServeTheNamespace(t *testing.T) {
	for name, c := range map[string]struct {
		child string
		edit  func(instance, child *execute.Product)
		want  bool
	}{
		"nothing links the two": {child: "ServiceAccount servers", want: true},
		"it is named after one": {child: "ServiceAccount demo-servers"},
		"its content names one": {child: "RoleBinding servers, subjects: [{name: demo}]"},
		"it is in no namespace": {child: "ClusterRole servers", edit: func(_, child *execute.Product) { child.Namespace = "" }},
		"the instance has asked for it": {child: "ServiceAccount servers", edit: func(instance, _ *execute.Product) {
			instance.Content.Object["spec"] = map[string]any{"account": "servers"}
		}},
		"it has an owner": {child: "ServiceAccount servers", edit: func(_, child *execute.Product) {
			child.Content.SetOwnerReferences([]metav1.OwnerReference{{UID: "another"}})
		}},
	} {
		born := seen{children: []string{c.child}}.frame(t)
		instance, child := execute.Product{Object: born.Named[history.Instance]}, born.Products[0]
		instance.Content.SetNamespace("shop")
		child.Namespace = "shop"
		if c.edit != nil {
			c.edit(&instance, &child)
		}
		if servesNamespace(child, born) != c.want {
			t.Errorf("%s: want %t", name, c.want)
		}
	}
}

func TestADowngradeAsksForALowerVersionThanRuns(t *testing.T) {
	for _, c := range []struct {
		field, asked, running string
		want                  bool
	}{
		{"version", "v1.9.0", "v1.14.1", true},
		{"serverVersion", "4.0", "4.1", true},
		{"version", "v1.14.1", "v1.9.0", false},
		{"version", "v1.9.0", "latest", false},
		{"image", "v1.9.0", "v1.14.1", false},
	} {
		update := history.Step{Patch: map[string]any{"spec": map[string]any{c.field: c.asked}}}
		image := noise.Labelled{Difference: snapshot.Difference{Got: `"db:` + c.running + `"`, Want: `"db:` + c.asked + `"`}}
		if isDowngrade(update, []noise.Labelled{image}) != c.want {
			t.Errorf("%+v", c)
		}
	}
}
