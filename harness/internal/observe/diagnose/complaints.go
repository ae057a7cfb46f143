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
type Complaints struct{ list []Complaint }

// A Source is where a complaint was found. The earlier ones tend to be nearer to the root of a problem.
type Source int

// The sources. The user sees all but a RejectedWrite.
const (
	RejectedWrite Source = iota
	WarningEvent
	BadCondition
	BadStatus
)

// Complaint is one of them.
type Complaint struct {
	Source Source
	// Code is the HTTP status of a RejectedWrite.
	Code int
	// Kind and Name are of the object that it concerns. For a RejectedWrite, Kind is the resource.
	Kind, Name string
	// what reads as "Warning Event Failed", and message is the controller's or the apiserver's text.
	what, message string
}

func (c Complaint) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s, on %s %s: %s", c.what, c.Kind, c.Name, c.message), ": ")
}

// Sort is the same for complaints that differ only in their object's name and their message.
func (c Complaint) Sort() string {
	// A status has no reason to go by.
	if c.Source == BadStatus && c.what == "status" {
		return c.Kind + " " + c.message
	}
	return c.Kind + " " + c.what
}

// Message is the controller's or the apiserver's text.
func (c Complaint) Message() string { return c.message }

func (c *Complaints) withdraw(from Source, kind, name string) {
	c.list = slices.DeleteFunc(c.list, func(old Complaint) bool { return old.Source == from && old.Kind == kind && old.Name == name })
}

// Answer takes the apiserver's answer to a write. It withdraws an earlier rejection for that object.
func (c *Complaints) Answer(verb, resource, name string, code int, message string) {
	// Controllers meet these all the time, and get over them.
	isRace := code == http.StatusConflict || code == http.StatusNotFound && verb != "create"
	if isRace || strings.Contains(message, "because it is being terminated") {
		return
	}
	c.withdraw(RejectedWrite, resource, name)
	if code >= http.StatusBadRequest {
		c.list = append(c.list, Complaint{RejectedWrite, code, resource, name, fmt.Sprintf("its %s was rejected with %d", verb, code), message})
	}
}

// Event takes an Event that the controller has recorded.
func (c *Complaints) Event(e *corev1.Event) {
	if e.Type != corev1.EventTypeWarning {
		return
	}
	added := Complaint{WarningEvent, 0, e.InvolvedObject.Kind, e.InvolvedObject.Name, "Warning Event " + e.Reason, e.Message}
	c.list = append(slices.DeleteFunc(c.list, func(old Complaint) bool { return old == added }), added)
}

// Object takes an object as the controller has written it. Its status replaces the earlier one.
func (c *Complaints) Object(o *unstructured.Unstructured) {
	c.withdraw(BadCondition, o.GetKind(), o.GetName())
	for _, one := range Conditions(o) {
		if one.isBad() {
			c.list = append(c.list, Complaint{BadCondition, 0, o.GetKind(), o.GetName(), one.what(), one.Message})
		}
	}
	c.withdraw(BadStatus, o.GetKind(), o.GetName())
	if complaint, found := statusComplaint(o); found {
		c.list = append(c.list, complaint)
	}
}

// Ranked lists them by source, and the latest of each source first.
func (c *Complaints) Ranked() []Complaint {
	list := slices.Clone(c.list)
	slices.Reverse(list)
	slices.SortStableFunc(list, func(a, b Complaint) int { return cmp.Compare(a.Source, b.Source) })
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
	for _, one := range c.Ranked()[:min(len(c.list), shownComplaints)] {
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
	for _, one := range c.Ranked() {
		if one.message == "" {
			continue
		}
		text := uid.ReplaceAllString(one.message, "<uid>")
		for _, known := range [][2]string{{namespace, "<namespace>"}, {one.Name, "<name>"}} {
			if len(known[0]) >= shortestName {
				text = regexp.MustCompile(`\b`+regexp.QuoteMeta(known[0])+`\b`).ReplaceAllString(text, known[1])
			} else if known[0] != "" {
				text = regexp.MustCompile(`(["/])`+regexp.QuoteMeta(known[0])+`\b`).ReplaceAllString(text, "$1"+known[1])
			}
		}
		return fmt.Sprintf("%s, on %s: %s", one.what, one.Kind, text)
	}
	return ""
}
