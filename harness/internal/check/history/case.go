package history

import (
	"cmp"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/engine/casefile"
)

// Case is the suspicion's history as a kuttl case, which fails for as long as the problem is there.
func (s Suspicion) Case(pace probe.Pace) casefile.Case {
	h, instance := s.History, s.History.Instance()
	files := map[string][]any{}
	for _, o := range h.Companions {
		files["00-companions.yaml"] = append(files["00-companions.yaml"], o.Object)
	}
	// These checks find inputs that the operator cannot handle, and the fix is often to refuse them.
	last := h.Steps[len(h.Steps)-1].Check
	mayBeRefused := last.Passive || last.ComparesLastTwo()
	var written *unstructured.Unstructured
	for i, step := range h.Steps {
		spec := v1alpha1.CheckSpec{
			Object: v1alpha1.Instance{APIVersion: instance.GetAPIVersion(), Kind: instance.GetKind(), Name: instance.GetName(), Namespace: instance.GetNamespace()},
			Name:   step.Check.Name, Aspect: step.Aspect, Quiet: metav1.Duration{Duration: pace.Quiet}, Patience: metav1.Duration{Duration: pace.Patience},
		}
		name, documents := step.documents(written, instance)
		if mayBeRefused && step.Object != nil {
			request := map[string]any{"verb": map[Verb]string{Create: "create", Update: "patch"}[step.Verb], "object": documents[0], "mayBeRefused": true}
			documents = []any{casefile.HarnessObject("Write", fmt.Sprintf("%s-%d", name, i+1), "spec", map[string]any{"requests": []any{request}})}
		}
		written = cmp.Or(step.Object, written)
		// Each step ends with a Check, which makes kuttl wait for the operator. Only the last one's verdict counts.
		want := map[string]any{"done": true}
		if i == len(h.Steps)-1 {
			// Another bug, such as a finalizer that never goes, must not fail the case at its cleanup.
			spec.Clear = true
			// A panic's line moves with any edit, and no other panic would be right either.
			if want = map[string]any{"verdict": v1alpha1.Holds, "message": ""}; s.Check != "panic" {
				spec.Cause = s.Cause
			}
		}
		check := fmt.Sprintf("step-%d", i+1)
		files[fmt.Sprintf("%02d-%s.yaml", i+1, name)] = append(documents, casefile.HarnessObject("Check", check, "spec", spec))
		files[fmt.Sprintf("%02d-assert.yaml", i+1)] = []any{casefile.AssertOnce(), casefile.HarnessObject("Check", check, "status", want)}
	}
	return casefile.Case{Files: files, Public: inputs.IsGenerated}
}

// documents names a step's file, and returns what kuttl has to apply for it.
func (step Step) documents(written, instance *unstructured.Unstructured) (name string, documents []any) {
	named := func(content map[string]any) map[string]any {
		o := &unstructured.Unstructured{Object: content}
		o.SetGroupVersionKind(instance.GroupVersionKind())
		o.SetName(instance.GetName())
		o.SetNamespace(instance.GetNamespace())
		return o.Object
	}
	switch step.Verb {
	case Create:
		return "create", []any{step.Object.Object}
	case Update:
		// kuttl sends an object that exists as a merge patch, in which null removes a field.
		return "update", []any{named(patchOf(written, step.Object))}
	case Delete:
		request := map[string]any{"verb": "delete", "object": named(map[string]any{})}
		return "delete", []any{casefile.HarnessObject("Write", "delete", "spec", map[string]any{"requests": []any{request}})}
	}
	return "check-" + step.Check.Name, nil
}

// patchOf is the merge patch between two objects that came from JSON.
func patchOf(from, to *unstructured.Unstructured) (patch map[string]any) {
	encoded, _ := probe.MergePatch(from, to)
	_ = utiljson.Unmarshal(encoded, &patch)
	return patch
}
