package diagnose

import (
	"regexp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Condition is an item of status.conditions. A field that is missing, or has another type than is usual, is empty.
type Condition struct {
	Type, Status, Reason, Message, LastTransitionTime string
	ObservedGeneration                                int64
}

// Conditions returns those of an object that have a type.
func Conditions(o *unstructured.Unstructured) (all []Condition) {
	conditions, _, _ := unstructured.NestedFieldNoCopy(o.Object, "status", "conditions")
	list, _ := conditions.([]any)
	for _, item := range list {
		fields, _ := item.(map[string]any)
		field := func(name string) string { text, _ := fields[name].(string); return text }
		if generation, _ := fields["observedGeneration"].(int64); field("type") != "" {
			all = append(all, Condition{field("type"), field("status"), field("reason"), field("message"), field("lastTransitionTime"), generation})
		}
	}
	return all
}

var (
	// badIfTrue matches the types of condition that name a problem.
	badIfTrue = regexp.MustCompile(`Degraded|Error|Fail|Stalled|Invalid|Conflict|Rejected|Exhausted|Exceeded|Blocked|Denied|Unavailable`)
	// neverBad matches those that name a phase, and are False when all is well.
	neverBad = regexp.MustCompile(`(ing|Paused|Suspended|Disabled|Cordoned|Frozen|Hibernated|Finished|Expired|Deprecated|Pressure|Warnings?)$`)
)

func (c Condition) isBad() bool {
	if badIfTrue.MatchString(c.Type) {
		return c.Status == "True"
	}
	return c.Status == "False" && !neverBad.MatchString(c.Type)
}
