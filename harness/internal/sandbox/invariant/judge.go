package invariant

import (
	"cmp"
	"fmt"

	"github.com/google/cel-go/cel"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/redact"
)

// judge evaluates an Invariant's expression over a series of revisions.
type judge struct {
	spec     v1alpha1.InvariantSpec
	selector labels.Selector
	program  cel.Program
	redactor *redact.Redactor

	first, previous map[string]*unstructured.Unstructured
	status          v1alpha1.InvariantStatus
	decided         bool
}

func newJudge(spec v1alpha1.InvariantSpec, redactor *redact.Redactor) (_ *judge, err error) {
	j := &judge{spec: spec, redactor: redactor, first: map[string]*unstructured.Unstructured{}, previous: map[string]*unstructured.Unstructured{}}
	if j.selector, err = labels.Parse(spec.Objects.LabelSelector); err != nil {
		return nil, fmt.Errorf("objects.labelSelector: %w", err)
	}
	if j.program, err = v1alpha1.Compile(cmp.Or(spec.Always, spec.Never, spec.Sometime)); err != nil {
		return nil, err
	}
	j.status.Verdict = v1alpha1.Holds
	if spec.Sometime != "" {
		j.status.Verdict, j.status.Message = v1alpha1.Pending, "no revision has satisfied it"
	}
	return j, nil
}

func (j *judge) observe(object *unstructured.Unstructured, deleted bool) {
	if name := j.spec.Objects.Name; j.decided || name != "" && name != object.GetName() || !j.selector.Matches(labels.Set(object.GetLabels())) {
		return
	}
	key := object.GetNamespace() + "/" + object.GetName()
	j.first[key] = cmp.Or(j.first[key], object)
	previous := cmp.Or(j.previous[key], object)
	j.previous[key] = object
	j.status.Revisions++

	result, err := evaluate(j.program, map[string]any{
		"object": object.Object, "previous": previous.Object, "first": j.first[key].Object, "deleted": deleted,
	})
	switch {
	case err != nil:
		j.decide(v1alpha1.Error, "%v on %s", err, j.describe(object, deleted))
	case j.spec.Sometime != "" && result:
		j.decide(v1alpha1.Holds, "satisfied by revision %s of %s", object.GetResourceVersion(), key)
	case j.spec.Always != "" && !result, j.spec.Never != "" && result:
		j.decide(v1alpha1.Violated, "by %s", j.describe(object, deleted))
	}
}

// evaluate returns an error if an expression gives neither true nor false.
func evaluate(program cel.Program, variables map[string]any) (bool, error) {
	value, _, err := program.Eval(variables)
	if err != nil {
		return false, fmt.Errorf("the expression failed (%w)", err)
	}
	result, ok := value.Value().(bool)
	if !ok {
		return false, fmt.Errorf("the expression gave a %s, not true or false", value.Type().TypeName())
	}
	return result, nil
}

// giveUp ends a series that has a gap.
func (j *judge) giveUp(cause error) {
	if !j.decided {
		j.decide(v1alpha1.Error, "revisions were missed: %v", cause)
	}
}

func (j *judge) decide(verdict v1alpha1.Verdict, format string, args ...any) {
	j.status.Verdict, j.status.Message, j.decided = verdict, fmt.Sprintf(format, args...), true
}

func (j *judge) describe(object *unstructured.Unstructured, deleted bool) string {
	shown := object.DeepCopy()
	shown.SetManagedFields(nil)
	if shown.GetKind() == "Secret" {
		// It may have been written a moment ago, before the redactor learnt its values.
		delete(shown.Object, "data")
		shown.SetAnnotations(nil)
	}
	text, _ := shown.MarshalJSON() // It came from JSON.
	what := "the revision"
	if deleted {
		what = "the deletion of"
	}
	return fmt.Sprintf("%s %.2000s", what, j.redactor.String(string(text)))
}
