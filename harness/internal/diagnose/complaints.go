package diagnose

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Complaints collects the errors that a controller met or reported, and that still
// stand. They are added in the order in which they happened. The zero value is empty.
type Complaints struct{ list []complaint }

// A source is where a complaint was found. The earlier ones tend to be nearer to the root of a problem.
type source int

const (
	rejectedWrite source = iota
	warningEvent
	badCondition
)

type complaint struct {
	source source
	// kind and name are of the object that it concerns.
	kind, name string
	// what reads as "Warning Event Failed", and message is the controller's or the apiserver's text.
	what, message string
}

func (c complaint) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s, on %s %s: %s", c.what, c.kind, c.name, c.message), ": ")
}

func (c *Complaints) withdraw(from source, kind, name string) {
	c.list = slices.DeleteFunc(c.list, func(old complaint) bool { return old.source == from && old.kind == kind && old.name == name })
}

// Answer takes the apiserver's answer to a write. It withdraws an earlier rejection for that object.
func (c *Complaints) Answer(verb, resource, name string, code int, message string) {
	// Controllers meet these all the time, and get over them.
	if code == http.StatusConflict || code == http.StatusNotFound && verb != "create" || strings.Contains(message, "because it is being terminated") {
		return
	}
	c.withdraw(rejectedWrite, resource, name)
	if code >= http.StatusBadRequest {
		c.list = append(c.list, complaint{rejectedWrite, resource, name, fmt.Sprintf("its %s was rejected with %d", verb, code), message})
	}
}

// Event takes an Event that the controller has recorded.
func (c *Complaints) Event(e *corev1.Event) {
	if e.Type != corev1.EventTypeWarning {
		return
	}
	added := complaint{warningEvent, e.InvolvedObject.Kind, e.InvolvedObject.Name, "Warning Event " + e.Reason, e.Message}
	c.list = append(slices.DeleteFunc(c.list, func(old complaint) bool { return old == added }), added)
}

var (
	// badIfTrue matches the types of condition that name a problem.
	badIfTrue = regexp.MustCompile(`Degraded|Error|Fail|Stalled|Invalid|Conflict|Rejected|Exhausted|Exceeded|Blocked|Denied|Unavailable`)
	// neverBad matches those that name a phase, and are False when all is well.
	neverBad = regexp.MustCompile(`(ing|Paused|Suspended|Disabled|Cordoned|Frozen|Hibernated|Finished|Expired|Deprecated|Pressure|Warnings?)$`)
)

// Object takes an object as the controller has written it. Its conditions replace its earlier ones.
func (c *Complaints) Object(o *unstructured.Unstructured) {
	c.withdraw(badCondition, o.GetKind(), o.GetName())
	conditions, _, _ := unstructured.NestedFieldNoCopy(o.Object, "status", "conditions")
	list, _ := conditions.([]any)
	for _, item := range list {
		fields, _ := item.(map[string]any)
		field := func(name string) string { text, _ := fields[name].(string); return text }
		bad := field("status") == "False" && !neverBad.MatchString(field("type"))
		if badIfTrue.MatchString(field("type")) {
			bad = field("status") == "True"
		}
		if bad {
			what := strings.TrimSpace(fmt.Sprintf("condition %s=%s %s", field("type"), field("status"), field("reason")))
			c.list = append(c.list, complaint{badCondition, o.GetKind(), o.GetName(), what, field("message")})
		}
	}
}

// ranked puts the latest of each source first.
func (c *Complaints) ranked() []complaint {
	list := slices.Clone(c.list)
	slices.Reverse(list)
	slices.SortStableFunc(list, func(a, b complaint) int { return cmp.Compare(a.source, b.source) })
	return list
}

// shownComplaints is how many are listed under a failure. The timeline has the rest.
const shownComplaints = 6

// Lines gives the text that follows a failed assert. It is nil if there are no complaints.
func (c *Complaints) Lines() []string {
	if len(c.list) == 0 {
		return nil
	}
	lines := []string{"the controller reported:"}
	for _, one := range c.ranked()[:min(len(c.list), shownComplaints)] {
		lines = append(lines, "  "+strings.ReplaceAll(one.String(), "\n", "\n    "))
	}
	if more := len(c.list) - shownComplaints; more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more", more))
	}
	return lines
}

var uid = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// Cause gives the first complaint that has a message, without its namespace and its
// object's name, so that it is the same in each case that it makes fail. It may be empty.
func (c *Complaints) Cause(namespace string) string {
	for _, one := range c.ranked() {
		if one.message == "" {
			continue
		}
		text := uid.ReplaceAllString(one.message, "<uid>")
		for _, known := range [][2]string{{namespace, "<namespace>"}, {one.name, "<name>"}} {
			if len(known[0]) >= shortestName {
				text = regexp.MustCompile(`\b`+regexp.QuoteMeta(known[0])+`\b`).ReplaceAllString(text, known[1])
			} else if known[0] != "" {
				text = regexp.MustCompile(`(["/])`+regexp.QuoteMeta(known[0])+`\b`).ReplaceAllString(text, "$1"+known[1])
			}
		}
		return fmt.Sprintf("%s, on %s: %s", one.what, one.kind, text)
	}
	return ""
}
