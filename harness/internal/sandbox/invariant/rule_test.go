package invariant

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestRuleTellsFalseFromUndecided(t *testing.T) {
	object := func(kind string, replicas int64) *unstructured.Unstructured {
		return &unstructured.Unstructured{Object: map[string]any{"kind": kind, "spec": map[string]any{"replicas": replicas}}}
	}
	instance, children := object("Cache", 3), []*unstructured.Unstructured{object("StatefulSet", 3), object("Deployment", 1)}
	for text, want := range map[string]string{
		`children.exists(c, c.kind == "StatefulSet" && c.spec.replicas == instance.spec.replicas)`: "true <nil>",
		`children.all(c, c.spec.replicas == instance.spec.replicas)`:                               "false <nil>",
		`instance.?status.ready.orValue(true) && instance.kind.lowerAscii() == "cache"`:            "true <nil>",
		`instance.status.ready`:  "false the expression failed (no such key: status)",
		`instance.spec.replicas`: "not true or false",
		`lists.range(2000).all(a, lists.range(2000).all(b, a + b >= 0))`: "cost limit exceeded",
	} {
		rule, err := Compile("rule", "Cache", text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if got := fmt.Sprint(rule.Holds(instance, children)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
