package passive

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/reports"
)

// cacheLag is how long an operator may go on seeing the status from before its own last write.
const cacheLag = 300 * time.Millisecond

// StatusFlaws finds that the instance's status lags, flickers or hides a failure.
func StatusFlaws(p *probe.Probe) []finding.Problem {
	quietFrom := 0
	if p.Memory == nil {
		// A transition time counts whole seconds, so only a reconcile in a later second can move it.
		p.Observe(time.Second)
		quietFrom = p.Sandbox.Trace.Len()
		p.Nudge(p.Instance)
		p.Settle()
	}
	problems := movedTimes(p.Sandbox.Trace.Writes(), quietFrom, p.IsInstance)
	look := func() []finding.Problem {
		live := p.Get(p.Instance)
		if live == nil || live.GetDeletionTimestamp() != nil {
			return nil
		}
		// An operator that is in trouble may rightly not have got to the end of this generation.
		if lag := laggingGeneration(live); lag != nil && !p.Outcome().InTrouble() {
			return lag
		}
		return silentRejection(live, p.SinceInput())
	}
	if look() != nil {
		problems = append(problems, probe.Await(p, look)...)
	}
	return problems
}

// movedTimes looks at each two writes to the instance. Before the write at quietFrom, the operator may
// have begun a slow reconcile with a status that it has itself replaced since, and that is no bug.
func movedTimes(writes []trace.Write, quietFrom int, isInstance func(tap.Ref) bool) (problems []finding.Problem) {
	var last trace.Write
	for i, w := range writes {
		if !isInstance(w.Ref) || !w.Changed || w.Object() == nil {
			continue
		}
		if problems == nil && last.Changed && (!last.BySubject() || i >= quietFrom && w.Time.Sub(last.Time) > cacheLag) {
			problems = needlessTransitions(last.Object(), w.Object())
		}
		last = w
	}
	return problems
}

func laggingGeneration(o *unstructured.Unstructured) []finding.Problem {
	observed, _, _ := unstructured.NestedInt64(o.Object, "status", "observedGeneration")
	for _, condition := range diagnose.Conditions(o) {
		observed = max(observed, condition.ObservedGeneration)
	}
	if observed == 0 || observed >= o.GetGeneration() {
		return nil
	}
	return []finding.Problem{{
		Cause: "observedGeneration", Summary: "observedGeneration does not catch up",
		Details: []string{fmt.Sprintf("the generation is %d, and the status has observed %d", o.GetGeneration(), observed)},
	}}
}

func needlessTransitions(before, after *unstructured.Unstructured) []finding.Problem {
	for _, old := range diagnose.Conditions(before) {
		for _, now := range diagnose.Conditions(after) {
			same := old.Type == now.Type && old.Status == now.Status && old.Reason == now.Reason && old.Message == now.Message
			// An operator that keeps a history of conditions adds a like one, and leaves the old one as it is.
			if same && !slices.Contains(diagnose.Conditions(after), old) && before.GetUID() == after.GetUID() && old.LastTransitionTime != now.LastTransitionTime {
				return []finding.Problem{{
					Cause: "lastTransitionTime", Summary: "a condition's lastTransitionTime moves although the condition stays as it was",
					Details: []string{fmt.Sprintf("%s stayed %s, and its time went from %s to %s", now.Type, now.Status, old.LastTransitionTime, now.LastTransitionTime)},
				}}
			}
		}
	}
	return nil
}

// mentionsTrouble matches a status that tells of a failure in words.
var mentionsTrouble = regexp.MustCompile(`(?i)invalid|fail|error|reject|degraded`)

// silentRejection is given the writes since the test's last one.
func silentRejection(instance *unstructured.Unstructured, writes []trace.Write) []finding.Problem {
	rejected := map[tap.Ref]trace.Write{}
	for _, w := range writes {
		switch {
		case w.IsEvent() && w.BySubject() && !isNormalEvent(w):
			return nil
		case w.BySubject() && w.Code == http.StatusUnprocessableEntity && w.Subresource == "":
			rejected[w.Ref] = w
		case w.BySubject() && w.Code < http.StatusMultipleChoices:
			delete(rejected, w.Ref)
		}
	}
	var complaints diagnose.Complaints
	complaints.Object(instance)
	if len(rejected) == 0 || len(complaints.Ranked()) > 0 || mentionsTrouble.MatchString(fmt.Sprint(withoutConditions(instance))) {
		return nil
	}
	w := slices.MinFunc(slices.Collect(maps.Values(rejected)), func(a, b trace.Write) int { return a.Time.Compare(b.Time) })
	return []finding.Problem{{
		Level: reports.Advice, Cause: "silent rejection", Summary: "Kubernetes rejects a child, and neither the status nor an Event says so",
		Details: []string{fmt.Sprintf("%s of %s: %.300s", w.Verb, w.Ref, w.Refusal)},
	}}
}

func isNormalEvent(w trace.Write) bool {
	event := w.Object()
	return event == nil || event.Object["type"] == corev1.EventTypeNormal
}

func withoutConditions(o *unstructured.Unstructured) map[string]any {
	status, _, _ := unstructured.NestedMap(o.Object, "status")
	delete(status, "conditions")
	return status
}
