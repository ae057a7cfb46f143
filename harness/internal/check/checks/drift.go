package checks

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/article"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/engine/noise"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
)

// drifted is the value of an edit.
const drifted = "drifted"

var driftCheck = Check{
	Name:        "drift",
	Requirement: "A deleted child comes back, and a field that the operator sets is put back.",
	AwaitsTimer: true,
	Unplanned:   "the operator makes no children that it has to keep",
	Plan: func(in Input) (plan []Planned) {
		var deletions, edits []history.Step
		for _, child := range keptChildren(in) {
			deletions = append(deletions, history.Step{Verb: history.Delete, Target: history.Instance, Child: child.AsChild()})
			if patch := editOf(child.Content); patch != nil {
				edits = append(edits, history.Step{Verb: history.Patch, Target: history.Instance, Child: child.AsChild(), Patch: patch})
			}
		}
		for _, child := range keptChildren(in) {
			if key := ownLabel(child); key != "" {
				patch := map[string]any{"metadata": map[string]any{"labels": map[string]any{key: drifted}}}
				relabel := history.Step{Verb: history.Patch, Target: history.Instance, Child: child.AsChild(), Patch: patch}
				plan = append(plan, Planned{History: in.creation().With(relabel), Aspect: "label", LastOnly: true, Rank: 4})
			}
		}
		_, only, _ := strings.Cut(in.Aspect, " ")
		if deletions != nil {
			settled := in.creation()
			// A requeue that is left over from the creation would bring back a child that the operator does not watch.
			if in.ClockMoves {
				settled = settled.With(history.WaitFor(requeueTime))
			}
			plan = append(plan, Planned{History: settled.With(deletions...), Aspect: "delete " + only, LastOnly: true})
		}
		if edits != nil {
			plan = append(plan, Planned{History: in.creation().With(edits...), Aspect: "edit " + only, LastOnly: true, Rank: 3})
		}
		return plan
	},
	judge: func(c *Case) Verdict {
		if c.Last().Child == (history.Child{}) {
			return Verdict{}
		}
		if hasFinished(c.Frames[c.Birth()]) {
			return inapplicable(hasFinishedReason)
		}
		// The reconcile that one disturbance brings about repairs the earlier ones too. So each is judged by what followed it at once,
		// and those that were not seen to are tried again without the others.
		var problems []Problem
		witness := c.Without(func(s history.Step) bool { return s.Child != history.Child{} })
		reacted := false
		for i, step := range slices.Backward(c.Steps) {
			if step.Child == (history.Child{}) || c.Frames[i].Refusal != nil {
				continue
			}
			if isUndone(c.Record, i, c.Frames[i]) {
				reacted = true
			} else if reacted || !isUndone(c.Record, i, c.Now()) {
				p := driftProblem(step, c.Frames[i].Target)
				p.Tentative = reacted
				if born := c.Frames[c.Birth()]; isSingleRun(born) || isSharedAccess(born, c.Frames[i].Target) {
					p = p.asAdvice()
				}
				problems, witness = append(problems, p), witness.With(step)
			}
		}
		for i := range problems {
			problems[i].Witness = witness
		}
		return judged(problems...)
	},
}

// isSharedAccess reports whether a child is a ServiceAccount, a Role or a RoleBinding for the whole namespace.
// The operator makes sure of those before it starts a Pod, and need not at other times.
func isSharedAccess(born *execute.Frame, ref tap.Ref) bool {
	child, found := born.Product(ref)
	return found && slices.Contains([]string{"ServiceAccount", "Role", "RoleBinding"}, child.Content.GetKind()) && servesNamespace(child, born)
}

// keptChildren picks one child of each resource that the operator has to keep. A Job has run, and a claim's data cannot be brought back.
func keptChildren(in Input) (kept []execute.Product) {
	_, only, _ := strings.Cut(in.Aspect, " ")
	seen := sets.New("jobs.batch")
	for _, child := range in.unchecked() {
		resource := child.Resource.GroupResource().String()
		gone := noise.Context{Comparison: noise.Twin}.Label(snapshot.Difference{Key: child.Key, Type: snapshot.Missing})
		isWanted := only == "" || slices.Contains(strings.Split(only, ","), resource)
		if child.Creator == tap.Subject && gone.Weight == noise.Counts && isWanted && !seen.Has(resource) {
			seen.Insert(resource)
			kept = append(kept, child)
		}
	}
	return kept
}

// ownLabel is a label of a workload that the operator also selects its Pods by, and so surely means. It is empty if there is none.
func ownLabel(child execute.Product) string {
	selector, _, _ := unstructured.NestedStringMap(child.Content.Object, "spec", "selector", "matchLabels")
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		if child.Resource.Group == "apps" && child.Content.GetLabels()[key] == selector[key] {
			return key
		}
	}
	return ""
}

// editOf changes what an operator surely sets and nobody else would: a workload's image, a Service's selector or a ConfigMap's data.
func editOf(child *unstructured.Unstructured) map[string]any {
	patch := map[string]any{}
	var at []string
	switch child.GetKind() {
	case "Deployment", "StatefulSet", "DaemonSet":
		at = []string{"spec", "template", "spec", "containers"}
	case "Service":
		at = []string{"spec", "selector"}
	case "ConfigMap":
		at = []string{"data"}
	}
	if at == nil || child.Object["immutable"] == true || strings.Contains(child.GroupVersionKind().Group, ".") {
		return nil
	}
	var edit any
	switch value, _, _ := unstructured.NestedFieldNoCopy(child.Object, at...); v := value.(type) {
	case []any:
		edit = []any{map[string]any{"name": v[0].(map[string]any)["name"], "image": drifted}}
	case map[string]any:
		edit = map[string]any{slices.Min(slices.Collect(maps.Keys(v))): drifted}
	default:
		return nil
	}
	_ = unstructured.SetNestedField(patch, edit, at...) // Nothing is in the way in an empty map.
	return patch
}

// isUndone reports whether a frame shows that the operator has undone the step at an index.
func isUndone(r execute.Record, index int, f *execute.Frame) bool {
	target := r.Frames[index].Target
	alike := func(f *execute.Frame) []execute.Product {
		return slices.DeleteFunc(slices.Clone(f.Products), func(p execute.Product) bool {
			return p.Resource != target.Resource || p.Content.GetDeletionTimestamp() != nil
		})
	}
	now := alike(f)
	i := slices.IndexFunc(now, func(p execute.Product) bool { return p.Ref == target })
	if r.Steps[index].Verb == history.Delete {
		// A child with a generated name comes back under another.
		return i >= 0 || len(now) >= len(alike(r.Frames[index-1]))
	}
	if i < 0 {
		return true
	}
	content := now[i].Content
	return !strings.Contains(fmt.Sprint(content.Object["spec"], content.Object["data"], content.GetLabels()), drifted)
}

func driftProblem(step history.Step, child tap.Ref) Problem {
	kind := step.Child.Kind
	if step.Verb == history.Delete {
		p := newProblem(kind+" deleted", article.A(kind)+" that is deleted does not come back",
			fmt.Sprintf("%s %s was deleted, and is still missing", kind, child.Name))
		if strings.Contains(step.Child.Name, "*") {
			child.Name = ""
			return p.asOmission().seenAs(Symptom{Expect: AsBefore, Object: child})
		}
		return p.asOmission().seenAs(Symptom{Expect: Exists, Object: child})
	}
	undone := Symptom{Expect: Lacks, Object: child, Field: "{.spec}{.data}{.metadata.labels}", Text: drifted}
	detail := fmt.Sprintf("%s %s was patched with %s, and still has that value", kind, child.Name, inputs.Show(step.Patch))
	if step.Patch["metadata"] != nil {
		return newProblem(kind+" relabelled", "an edit to a label of "+article.A(kind)+" is not undone", detail).asAdvice().seenAs(undone)
	}
	return newProblem(kind+" edited", "an edit to "+article.A(kind)+" is not undone", detail).asAdvice().seenAs(undone)
}
