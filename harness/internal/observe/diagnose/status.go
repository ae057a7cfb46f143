package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Readiness is what an object's status says of itself.
type Readiness int

const (
	// Unstated is for a status that has none of the usual signs.
	Unstated Readiness = iota
	Ready
	NotReady
)

var (
	readyPhase   = regexp.MustCompile(`(?i)^(running|ready|active|available|healthy|ok|success|successful|deployed|synced|provisioned|up)$`)
	unreadyPhase = regexp.MustCompile(
		`(?i)pending|waiting|progress|not.?ready|^(creat|start|initiali[sz]|provision|deploy|updat|reconcil)ing$`)
	finishedPhase = regexp.MustCompile(`(?i)^(completed?|succeeded|finished|done)$`)
)

// phaseOf is status.phase, or one of the other usual fields that hold a single word.
func phaseOf(o *unstructured.Unstructured) string {
	return cmp.Or(statusText(o, "phase"), statusText(o, "state"), statusText(o, "status"), statusText(o, "stage"), ownPhase(o))
}

// wholePhase matches a field such as clusterStatus or currentPhase. One for a part, such as backupStatus, says nothing of the whole.
var wholePhase = regexp.MustCompile(`(?i)(cluster|current)(status|state|phase)$`)

func ownPhase(o *unstructured.Unstructured) string {
	status, _ := o.Object["status"].(map[string]any)
	for _, field := range slices.Sorted(maps.Keys(status)) {
		if text := statusText(o, field); text != "" && wholePhase.MatchString(field) {
			return text
		}
	}
	return ""
}

func statusText(o *unstructured.Unstructured, field string) string {
	text, _, _ := unstructured.NestedString(o.Object, "status", field)
	return text
}

// ReadinessOf reads an object's status, and quotes the part that has decided.
func ReadinessOf(o *unstructured.Unstructured) (_ Readiness, quote string) {
	readiness := map[bool]Readiness{true: Ready, false: NotReady}
	conditions := Conditions(o)
	// A condition for the whole goes before those for its parts, such as AllReplicasReady.
	for _, matches := range []func(string, string) bool{strings.EqualFold, strings.HasSuffix} {
		for _, word := range []string{"Ready", "Available"} {
			i := slices.IndexFunc(conditions, func(c Condition) bool { return matches(c.Type, word) && !badIfTrue.MatchString(c.Type) })
			if i >= 0 {
				return readiness[conditions[i].Status == "True"], conditions[i].String()
			}
		}
	}
	isUnderWay := func(c Condition) bool {
		return (c.Type == "Progressing" || c.Type == "Reconciling") && c.Status == "True"
	}
	if i := slices.IndexFunc(conditions, isUnderWay); i >= 0 {
		return NotReady, conditions[i].String()
	}
	if ready, found, _ := unstructured.NestedBool(o.Object, "status", "ready"); found {
		return readiness[ready], fmt.Sprint("ready: ", ready)
	}
	phase := phaseOf(o)
	quote = strings.TrimSuffix(fmt.Sprintf("phase %s: %s", phase, statusText(o, "message")), ": ")
	switch {
	case readyPhase.MatchString(phase):
		return Ready, quote
	case unreadyPhase.MatchString(phase), failure.MatchString(phase):
		return NotReady, quote
	}
	return Unstated, ""
}

// SaysFinished reports whether an object's status says that it has run to its end.
func SaysFinished(o *unstructured.Unstructured) bool {
	return finishedPhase.MatchString(phaseOf(o)) || slices.ContainsFunc(Conditions(o), func(c Condition) bool {
		return c.Status == "True" && finishedPhase.MatchString(c.Type)
	})
}

// statusComplaint finds a failure in a status that is older than conditions: in its phase, or in its message.
func statusComplaint(o *unstructured.Unstructured) (Complaint, bool) {
	phase := phaseOf(o)
	problem := cmp.Or(statusText(o, "error"), statusText(o, "errorMessage"), statusText(o, "lastError"), statusText(o, "failureMessage"))
	message := cmp.Or(problem, statusText(o, "message"), statusText(o, "reason"))
	c := Complaint{Source: BadStatus, Kind: o.GetKind(), Name: o.GetName(), what: strings.TrimSpace("status " + phase), message: message}
	return c, problem != "" || failure.MatchString(phase) || failure.MatchString(message)
}
