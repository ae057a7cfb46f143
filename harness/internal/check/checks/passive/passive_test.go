package passive

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/check/checks/internal/checktest"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

func TestPanic(t *testing.T) {
	stack := func(message string) []subject.Panic {
		return []subject.Panic{{Lines: []string{message, "", "goroutine 1 [running]:", "example.com/op/controllers.(*R).size(0x0)", "\t/src/controllers/r.go:41 +0x1d"}}}
	}
	checktest.Expect(t, "one site, whatever the index", panicProblems(stack("panic: index 3 out of range"), nil, nil), "bug: size r.go:41")
	inClosure := stack("panic: no")
	inClosure[0].Lines[3] = "example.com/op/controllers.(*R).size.func2.1(0x0)"
	checktest.Expect(t, "a function literal", panicProblems(inClosure, nil, nil), "bug: size r.go:41")
	checktest.Expect(t, "an exit", panicProblems(nil, &subject.Error{Message: "exit status 1"}, nil), "bug: exit")
	checktest.Expect(t, "neither", panicProblems(nil, nil, nil), "")
}

func TestSettles(t *testing.T) {
	var changing []trace.Write
	for i := range 10 {
		changing = append(changing, checktest.Wrote(t, "update", fmt.Sprintf("kind: ConfigMap, metadata: {name: a}, data: {n: '%d'}", i)))
	}
	futile := slices.Repeat([]trace.Write{{Ref: checktest.RefOf("services", "a"), Role: tap.Subject}}, 10)
	checktest.Expect(t, "a hot loop", loopProblems(changing, 0, 2*time.Second), "bug: configmaps data")
	checktest.Expect(t, "a change each second", loopProblems(changing, 0, 10*time.Second), "")
	spread := func(format string) (writes []trace.Write) {
		for i := range 12 {
			writes = append(writes, checktest.Wrote(t, "update", fmt.Sprintf("kind: ConfigMap, metadata: {name: a%d}, data: {n: '"+format+"'}", i%4, i)))
		}
		return writes
	}
	checktest.Expect(t, "a loop over several objects", loopProblems(spread("%d"), 0, 2*time.Second), "bug: configmaps data")
	checktest.Expect(t, "a timestamp on several objects", loopProblems(spread("2030-01-02T03:04:%02dZ"), 0, 2*time.Second), "")
	checktest.Expect(t, "writes in vain", loopProblems(futile, 0, 2*time.Second), "advice: services futile")
}

func TestPermissions(t *testing.T) {
	denied := []reports.Permission{{Resource: "secrets", Verbs: []string{"create"}, Denied: true}}
	events := []reports.Permission{{Resource: "events", Verbs: []string{"create"}}}
	event := []trace.Write{checktest.Wrote(t, "create", "kind: Event, metadata: {name: a}")}
	checktest.Expect(t, "an Event about the instance", denials(events, event, ""), "bug: events")
	checktest.Expect(t, "an Event elsewhere", denials(events, event, "rc-x"), "advice: events")
	checktest.Expect(t, "a denial", denials(denied, nil, ""), "bug: secrets")
	checktest.Expect(t, "while its namespace goes", denials(denied, []trace.Write{{Verb: "delete", Ref: checktest.RefOf("namespaces", "a")}}, ""), "")
	checktest.Expect(t, "an escalation", denials(nil, []trace.Write{{Ref: checktest.RefOf("roles", "a"), Role: tap.Subject, Refusal: "user is attempting to grant RBAC permissions not currently held"}}, ""), "bug: roles escalation")
}

func TestStatus(t *testing.T) {
	with := func(status string) *unstructured.Unstructured {
		return checktest.Parse(t, "kind: A, metadata: {generation: 2}, status: "+status)
	}
	checktest.Expect(t, "it lags", laggingGeneration(with("{observedGeneration: 1}")), "bug: observedGeneration")
	checktest.Expect(t, "a condition has caught up", laggingGeneration(with("{conditions: [{type: A, observedGeneration: 1}, {type: B, observedGeneration: 2}]}")), "")
	checktest.Expect(t, "it has none", laggingGeneration(with("{}")), "")

	ready := func(status, at string) *unstructured.Unstructured {
		return with(fmt.Sprintf("{conditions: [{type: Ready, status: '%s', lastTransitionTime: %s}]}", status, at))
	}
	checktest.Expect(t, "the time moves alone", needlessTransitions(ready("True", "a"), ready("True", "b")), "bug: lastTransitionTime")
	checktest.Expect(t, "with a transition", needlessTransitions(ready("False", "a"), ready("True", "b")), "")
	history := with("{conditions: [{type: A, status: 'True', lastTransitionTime: a}, {type: A, status: 'False'}, {type: A, status: 'True', lastTransitionTime: b}]}")
	checktest.Expect(t, "a history of conditions", needlessTransitions(history, history), "")
	const readyAt = "kind: A, metadata: {name: a}, status: {conditions: [{type: Ready, lastTransitionTime: %s}]}"
	twice, all := []trace.Write{checktest.Wrote(t, "update", fmt.Sprintf(readyAt, "a")), checktest.Wrote(t, "update", fmt.Sprintf(readyAt, "b"))}, func(tap.Ref) bool { return true }
	twice[1].Time = twice[0].Time.Add(time.Minute)
	checktest.Expect(t, "in a slow reconcile that began with the old status", movedTimes(twice, 2, all), "")
	checktest.Expect(t, "after the operator has been quiet", movedTimes(twice, 1, all), "bug: lastTransitionTime")

	rejected := []trace.Write{{Ref: checktest.RefOf("services", "a"), Role: tap.Subject, Code: http.StatusUnprocessableEntity}}
	checktest.Expect(t, "a silent rejection", silentRejection(ready("True", "a"), rejected), "advice: silent rejection")
	checktest.Expect(t, "a condition tells", silentRejection(ready("False", "a"), rejected), "")
	checktest.Expect(t, "a phase tells", silentRejection(with("{phase: Failed}"), rejected), "")
}
