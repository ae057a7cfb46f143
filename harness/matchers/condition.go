package matchers

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/onsi/gomega/types"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// HaveCondition matches an object whose status.conditions has the given type
// and status: "True", "False" or "Unknown".
//
// A condition that was written for an earlier generation of the object does not
// match, so a check right after an update cannot pass on the old result. The
// generation is the condition's observedGeneration, or else the status's. With
// neither, the condition counts as current.
func HaveCondition[T, S ~string](conditionType T, status S) ConditionMatcher {
	return ConditionMatcher{conditionType: string(conditionType), status: string(status)}
}

// A ConditionMatcher is the Gomega matcher that [HaveCondition] returns.
type ConditionMatcher struct {
	conditionType, status string
	reason                *string
	message               types.GomegaMatcher
}

// WithReason also requires a reason.
func (m ConditionMatcher) WithReason(reason string) ConditionMatcher {
	m.reason = &reason
	return m
}

// WithMessage also requires a message that satisfies a matcher, such as ContainSubstring.
func (m ConditionMatcher) WithMessage(message types.GomegaMatcher) ConditionMatcher {
	m.message = message
	return m
}

// Match implements [types.GomegaMatcher].
func (m ConditionMatcher) Match(actual any) (bool, error) { return match(m.survey(actual)) }

// FailureMessage implements [types.GomegaMatcher].
func (m ConditionMatcher) FailureMessage(actual any) string { return failure(m.survey(actual)) }

// NegatedFailureMessage implements [types.GomegaMatcher].
func (m ConditionMatcher) NegatedFailureMessage(actual any) string {
	return negatedFailure(m.survey(actual))
}

func (m ConditionMatcher) survey(actual any) (survey, error) {
	if !slices.Contains([]string{"True", "False", "Unknown"}, m.status) {
		return survey{}, fmt.Errorf(`HaveCondition: the status is %q, and must be "True", "False" or "Unknown"`, m.status)
	}
	o, ok := asObject(actual)
	if !ok || o.GetName() == "" {
		return survey{}, fmt.Errorf("HaveCondition needs one Kubernetes object with a name, and got %s", typeOf(actual))
	}
	s := survey{subject: describe(o.GetKind(), o.GetNamespace(), o.GetName()), wanted: "the condition " + m.conditionType + "=" + m.status}
	if m.reason != nil {
		s.wanted += fmt.Sprintf(" with the reason %q", *m.reason)
	}
	if m.message != nil {
		s.wanted += " and a matching message"
	}

	field, _, _ := unstructured.NestedFieldNoCopy(o.Object, "status", "conditions")
	conditions, ok := field.([]any)
	if !ok && field != nil {
		return survey{}, fmt.Errorf("HaveCondition: status.conditions of %s is not a list", s.subject)
	}
	statusGeneration, _, _ := unstructured.NestedInt64(o.Object, "status", "observedGeneration")
	for _, item := range conditions {
		condition, _ := item.(map[string]any)
		kind, status, reason, message := text(condition, "type"), text(condition, "status"), text(condition, "reason"), text(condition, "message")
		c := candidate{
			line:    fmt.Sprintf("%s=%s %s %q", kind, status, cmp.Or(reason, "(no reason)"), message),
			matches: kind == m.conditionType && status == m.status && (m.reason == nil || reason == *m.reason),
		}
		generation, _, _ := unstructured.NestedInt64(condition, "observedGeneration")
		if generation = cmp.Or(generation, statusGeneration); generation != 0 && generation < o.GetGeneration() {
			c.line += fmt.Sprintf(" (stale: for generation %d, and the object is at %d)", generation, o.GetGeneration())
			c.matches = false
		}
		c, err := matchMessage(c, m.message, message)
		if err != nil {
			return survey{}, err
		}
		s.candidates = append(s.candidates, c)
	}
	return s, nil
}
