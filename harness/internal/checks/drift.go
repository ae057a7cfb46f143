package checks

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/probe"
	"github.com/reconform/reconform/harness/internal/snapshot"
	"github.com/reconform/reconform/harness/internal/tap"
	"github.com/reconform/reconform/reports"
)

// TimerFactor lengthens the patience of the checks for drift and order, as many operators see to those only when a timer brings them back.
const TimerFactor = 3

// neverRemade are children that an operator rightly makes only once: a job has run, and a claim's data cannot be brought back.
var neverRemade = []string{"jobs", "persistentvolumeclaims"}

var driftCheck = Check{
	Name: "drift", Aspects: []string{"delete", "edit"},
	Requirement: "A deleted child comes back, and a field that the operator sets is put back.",
	// An aspect is "delete" or "edit", and may go on with the only resource to try, as in "delete services".
	judge: func(p *probe.Probe, aspect string) (problems []Problem) {
		action, only, _ := strings.Cut(aspect, " ")
		if p.Memory == nil {
			p.Patience *= TimerFactor
		}
		tried := sets.New[string]()
		for _, child := range p.Children() {
			resource := child.Resource.Resource
			if child.Creator != tap.Subject || tried.Has(resource) || slices.Contains(neverRemade, resource) || only != "" && only != resource {
				continue
			}
			tried.Insert(resource)
			var found []Problem
			if action == "edit" {
				found = editChild(p, child)
			} else {
				found = deleteChild(p, child)
			}
			for _, problem := range found {
				problem.Aspect = action + " " + resource
				problems = append(problems, problem)
			}
		}
		p.Need(len(tried) > 0 || only != "", "the operator makes no children")
		return problems
	},
}

func deleteChild(p *probe.Probe, child snapshot.Object) []Problem {
	alike := func() (n int) {
		for _, other := range p.Children() {
			n += rank(other.Resource == child.Resource && other.Content.GetDeletionTimestamp() == nil)
		}
		return n
	}
	before := alike()
	p.Delete(child.Ref, metav1.DeletePropagationBackground)
	return probe.Await(p, func() []Problem {
		if alike() >= before {
			return nil
		}
		kind := child.Content.GetKind()
		return []Problem{{
			Cause: kind + " deleted", Summary: fmt.Sprintf("a %s that is deleted does not come back", kind),
			Details: []string{fmt.Sprintf("%s was deleted, and is still missing after %s", nameOf(child), p.Patience)},
		}}
	})
}

func editChild(p *probe.Probe, child snapshot.Object) []Problem {
	live := p.Get(child.Ref)
	field := fieldToEdit(live)
	if field == nil {
		return nil
	}
	original, _, _ := unstructured.NestedFieldCopy(live.Object, field...)
	edited := live.DeepCopy()
	p.Fail(unstructured.SetNestedField(edited.Object, tamper(runtime.DeepCopyJSONValue(original)), field...))
	patch, err := probe.MergePatch(live, edited)
	p.Fail(err)
	p.Patch(child.Ref, patch)
	return probe.Await(p, func() []Problem {
		if now := p.Get(child.Ref); now == nil || !strings.Contains(fmt.Sprint(now.Object[field[0]]), drifted) {
			return nil
		}
		kind, at := live.GetKind(), strings.Join(field, ".")
		return []Problem{{
			Level: reports.Advice, Cause: kind + " edited", Summary: fmt.Sprintf("an edit to %s of a %s is not undone", at, kind),
			Details: []string{fmt.Sprintf("%s, %s: a value was changed to %q, and is still that after %s", nameOf(child), at, drifted, p.Patience)},
		}}
	})
}

const drifted = "drifted"

// fieldToEdit finds one that an operator surely sets and nobody else would: a workload's containers, a Service's selector or a ConfigMap's data.
func fieldToEdit(o *unstructured.Unstructured) []string {
	if o == nil {
		return nil
	}
	field := map[string][]string{
		"Deployment": {"spec", "template", "spec", "containers"}, "StatefulSet": {"spec", "template", "spec", "containers"},
		"DaemonSet": {"spec", "template", "spec", "containers"}, "Service": {"spec", "selector"}, "ConfigMap": {"data"},
	}[o.GetKind()]
	if _, found, _ := unstructured.NestedFieldNoCopy(o.Object, field...); !found || o.Object["immutable"] == true {
		return nil
	}
	return field
}

// tamper changes the first container's image, or the first value of a map.
func tamper(value any) any {
	switch v := value.(type) {
	case []any:
		v[0].(map[string]any)["image"] = drifted
	case map[string]any:
		if len(v) > 0 {
			v[slices.Min(slices.Collect(maps.Keys(v)))] = drifted
		}
	}
	return value
}
