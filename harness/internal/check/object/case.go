package object

import (
	"encoding/json"
	"reflect"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/engine/casefile"
)

// Finding is what a written case has to show.
type Finding struct {
	Check   checks.Check
	Cause   string
	History history.History
	// Field is as in a checks.Case.
	Field string
	// Control is an instance that the operator has accepted and handled, if there is one.
	Control         *unstructured.Unstructured
	Quiet, Patience time.Duration
}

// Case is a kuttl case that fails for as long as the finding's problem is there.
func (f Finding) Case() casefile.Case {
	instance := f.History.Objects[history.Instance]
	spec := v1alpha1.CheckSpec{
		Name: f.Check.Name, History: raw(f.History.Trimmed()),
		Object: v1alpha1.Instance{
			APIVersion: instance.GetAPIVersion(), Kind: instance.GetKind(), Name: instance.GetName(), Namespace: instance.GetNamespace(),
		},
		Quiet: metav1.Duration{Duration: f.Quiet}, Patience: metav1.Duration{Duration: f.Patience},
	}
	if !f.Check.AnyCause {
		spec.Cause = f.Cause
	}
	if f.Check.AnyInput {
		spec.Aspect = f.Field
	}
	if f.Check.FixedByRefusal && f.Control != nil && !reflect.DeepEqual(f.Control, instance) {
		spec.Control = raw(f.Control)
	}
	holds := map[string]any{"verdict": v1alpha1.Holds, "message": ""}
	return casefile.Case{Public: inputs.IsGenerated, Files: map[string][]any{
		"01-check-" + f.Check.Name + ".yaml": {casefile.HarnessObject("Check", f.Check.Name, "spec", spec)},
		"01-assert.yaml":                     {casefile.AssertOnce(), casefile.HarnessObject("Check", f.Check.Name, "status", holds)},
	}}
}

func raw[T history.History | *unstructured.Unstructured](value T) *runtime.RawExtension {
	encoded, _ := json.Marshal(value) // It came from JSON.
	return &runtime.RawExtension{Raw: encoded}
}
