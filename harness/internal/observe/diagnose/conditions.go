package diagnose

import (
	"fmt"
	"regexp"
	"strings"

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

func (c Condition) String() string {
	return strings.TrimSuffix(c.what()+": "+c.Message, ": ")
}

func (c Condition) what() string {
	return strings.TrimSpace(fmt.Sprintf("condition %s=%s %s", c.Type, c.Status, c.Reason))
}

var (
	// badIfTrue matches the types of condition that name a problem.
	badIfTrue = regexp.MustCompile(
		`^(Not[A-Z]|Un(healthy|available|ready))|(Degraded|Errors?|Failed|Failure|Stalled|Invalid|Conflict(ed)?|Rejected|Blocked|Denied)$`)
	// badIfFalse matches those that name a success.
	badIfFalse = regexp.MustCompile(`(Ready|Available|Healthy|Synced|Reconciled|Accepted|Valid|Validated|Programmed|Success|Resolved(Refs)?)$`)
	// negated matches the types that turn a word round, such as NoErrors.
	negated = regexp.MustCompile(`^No[A-Z]`)
	// failure matches a reason or a message that tells of one.
	failure = regexp.MustCompile(
		`(?i)invalid|fail(ed|ure)|error|reject|refus|denied|forbidden|degraded|exceeded|immutable|` +
			`unsupported|not ?(supported|allowed)|cannot|can't`)
	// absence matches the reasons with which a condition says that there is no failure.
	absence = regexp.MustCompile(`(?i)^no ?(error|fail)|without|not ?(degraded|failed|exceeded)`)
)

// isBad goes by the polarity of the known types. Any other may have either, so only its reason can tell.
func (c Condition) isBad() bool {
	switch {
	case negated.MatchString(c.Type):
		return c.Status == "False" && badIfTrue.MatchString(c.Type)
	case badIfTrue.MatchString(c.Type):
		return c.Status == "True"
	case badIfFalse.MatchString(c.Type):
		return c.Status == "False"
	}
	text := c.Reason + " " + c.Message
	return failure.MatchString(text) && !absence.MatchString(c.Reason) && !absence.MatchString(c.Message)
}

// TellsOfFailure reports whether a reason or a message does, as opposed to telling of work that is under way.
func TellsOfFailure(text string) bool { return failure.MatchString(text) }
