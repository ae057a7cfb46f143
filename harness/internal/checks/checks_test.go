package checks

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/reconform/reconform/harness/internal/apiclient"
	"github.com/reconform/reconform/harness/internal/diagnose"
	"github.com/reconform/reconform/harness/internal/probe"
	"github.com/reconform/reconform/harness/internal/snapshot"
	"github.com/reconform/reconform/harness/internal/subject"
	"github.com/reconform/reconform/harness/internal/tap"
	"github.com/reconform/reconform/harness/internal/trace"
	"github.com/reconform/reconform/reports"
)

// These tests give the checks' judgements what they would read. `make defects-check` runs each whole check on a real operator.

func parse(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	objects, err := apiclient.Parse([]byte("{apiVersion: v1, " + text + "}"))
	if err != nil {
		t.Fatal(err)
	}
	return objects[0]
}

func refOf(resource, name string) tap.Ref {
	return tap.Ref{Resource: schema.GroupVersionResource{Resource: resource}, Name: name}
}

func child(t *testing.T, text string) snapshot.Object {
	o := parse(t, text)
	return snapshot.Object{Entry: trace.Entry{Ref: refOf(strings.ToLower(o.GetKind())+"s", o.GetName()), Created: true, Tested: true}, Content: o}
}

// wrote is the operator's write that leaves an object as given.
func wrote(t *testing.T, verb, text string) trace.Write {
	o := child(t, text)
	body, _ := o.Content.MarshalJSON()
	x := &tap.Exchange{Sender: &tap.Sender{Role: tap.Subject}, RequestInfo: &request.RequestInfo{Verb: "get", Resource: o.Resource.Resource, Name: o.Name}}
	w := trace.NewWrite(x, &tap.Answer{Code: http.StatusOK, Changed: true, Body: body})
	w.Verb, w.Created, w.Gone = verb, verb == "create", verb == "delete"
	return w
}

// expect takes "level: cause", or nothing for no problem.
func expect(t *testing.T, name string, problems []Problem, want string) {
	t.Helper()
	var got []string
	for _, p := range problems {
		got = append(got, fmt.Sprintf("%s: %s", cmp.Or(p.Level, reports.Bug), p.Cause))
	}
	if strings.Join(got, "; ") != want {
		t.Errorf("%s: got %q, want %q", name, got, want)
	}
}

func TestPanic(t *testing.T) {
	stack := func(message string) []subject.Panic {
		return []subject.Panic{{Lines: []string{message, "", "goroutine 1 [running]:", "example.com/op/controllers.(*R).size(0x0)", "\t/src/controllers/r.go:41 +0x1d"}}}
	}
	expect(t, "one site, whatever the index", panicProblems(stack("panic: index 3 out of range"), nil, nil), "bug: size r.go:41")
	inClosure := stack("panic: no")
	inClosure[0].Lines[3] = "example.com/op/controllers.(*R).size.func2.1(0x0)"
	expect(t, "a function literal", panicProblems(inClosure, nil, nil), "bug: size r.go:41")
	expect(t, "an exit", panicProblems(nil, &subject.Error{Message: "exit status 1"}, nil), "bug: exit")
	expect(t, "neither", panicProblems(nil, nil, nil), "")
}

func TestSettles(t *testing.T) {
	var changing []trace.Write
	for i := range 10 {
		changing = append(changing, wrote(t, "update", fmt.Sprintf("kind: ConfigMap, metadata: {name: a}, data: {n: '%d'}", i)))
	}
	futile := slices.Repeat([]trace.Write{{Ref: refOf("services", "a"), Role: tap.Subject}}, 10)
	expect(t, "a hot loop", loopProblems(changing, 0, 2*time.Second), "bug: configmaps data")
	expect(t, "a change each second", loopProblems(changing, 0, 10*time.Second), "")
	spread := func(format string) (writes []trace.Write) {
		for i := range 12 {
			writes = append(writes, wrote(t, "update", fmt.Sprintf("kind: ConfigMap, metadata: {name: a%d}, data: {n: '"+format+"'}", i%4, i)))
		}
		return writes
	}
	expect(t, "a loop over several objects", loopProblems(spread("%d"), 0, 2*time.Second), "bug: configmaps data")
	expect(t, "a timestamp on several objects", loopProblems(spread("2030-01-02T03:04:%02dZ"), 0, 2*time.Second), "")
	expect(t, "writes in vain", loopProblems(futile, 0, 2*time.Second), "advice: services futile")
}

func TestOnlyALostPartOfTheStatusCountsAfterAFault(t *testing.T) {
	outcome := func(status string) probe.Outcome {
		return probe.Outcome{State: snapshot.New("rc-x", []snapshot.Object{child(t, "kind: Cache, metadata: {name: a}, status: "+status)})}
	}
	fresh := probe.Fresh{outcome("{tries: 1, made: {config: a}, conditions: [{type: Ready}]}")}
	for status, want := range map[string]string{
		"{tries: 1, conditions: [{type: Ready}]}":                    "bug: status.made",
		"{tries: 2, made: {config: a}, conditions: [{type: Ready}]}": "",
		"{tries: 1, made: {config: a}}":                              "",
	} {
		expect(t, status, lostStatus(refOf("caches", "a"), fresh, outcome(status)), want)
	}
}

func TestUpdate(t *testing.T) {
	outcome := func(objects ...string) probe.Outcome {
		var all []snapshot.Object
		for _, text := range objects {
			all = append(all, child(t, text))
		}
		return probe.Outcome{State: snapshot.New("rc-x", all), Children: len(all)}
	}
	const service, role, claim = "kind: Service, metadata: {name: a}", "kind: Role, metadata: {name: a}", "kind: PersistentVolumeClaim, metadata: {name: a}"
	troubled := outcome(service)
	troubled.LoggedError = true
	for name, c := range map[string]struct {
		fresh, updated probe.Outcome
		want           string
	}{
		"the same":                        {outcome(service), outcome(service), ""},
		"a key stays":                     {outcome(service), outcome("kind: Service, metadata: {name: a, annotations: {a.b/c: d}}"), "bug: services metadata.annotations"},
		"an object stays":                 {outcome(service), outcome(service, role), "bug: roles stays"},
		"a fresh create stopped short":    {troubled, outcome(service, role), ""},
		"a fresh create made nothing":     {outcome(), outcome(service), ""},
		"a volume is retained":            {outcome(service), outcome(service, claim), "advice: persistentvolumeclaims stays"},
		"only an immutable field differs": {outcome(service + ", spec: {ipFamilies: [IPv4]}"), outcome(service + ", spec: {ipFamilies: [IPv6]}"), "advice: services spec.ipFamilies"},
	} {
		fresh := probe.Fresh{c.fresh}
		expect(t, name, comparison{"", fresh, c.updated}.problems(fresh.Differences(c.updated)), c.want)
	}
	rejected := func(code int, resource string) []diagnose.Complaint {
		return []diagnose.Complaint{{Source: diagnose.RejectedWrite, Code: code, Kind: resource}}
	}
	if saysSo(rejected(http.StatusForbidden, "roles")) || !saysSo([]diagnose.Complaint{{Source: diagnose.BadCondition}}) {
		t.Error("only the operator's own words are a refusal")
	}
	claims := []snapshot.Difference{{Key: snapshot.Key{Kind: "statefulsets.apps"}, Path: "spec.volumeClaimTemplates[0].metadata.name"}}
	if !isHeldUp(claims, rejected(http.StatusUnprocessableEntity, "statefulsets")) || isHeldUp(claims, rejected(http.StatusUnprocessableEntity, "services")) {
		t.Error("only the rejection of the object with the immutable field holds up the rest")
	}

	fresh := probe.Fresh{outcome(service + ", spec: {ipFamilies: [IPv4]}")}
	upgraded := outcome(service + ", spec: {ipFamilies: [IPv6]}")
	for want, complaints := range map[string][]diagnose.Complaint{"bug": rejected(http.StatusUnprocessableEntity, "services"), "advice": {{Source: diagnose.WarningEvent}}} {
		upgraded.Complaints = complaints
		expect(t, "an immutable field after an upgrade", upgradeDifferences(fresh, upgraded, fresh.Differences(upgraded)), want+": services spec.ipFamilies")
	}
}

func TestRestart(t *testing.T) {
	const a = "kind: Secret, metadata: {name: a"
	created := wrote(t, "create", a+"}, data: {password: one}")
	for name, c := range map[string]struct {
		later trace.Write
		want  string
	}{
		"a new password":      {wrote(t, "update", a+"}, data: {password: two}"), "bug: secrets data"},
		"a deletion":          {wrote(t, "delete", a+"}"), "bug: secrets deletes"},
		"a note of the time":  {wrote(t, "update", a+", annotations: {seen: '2030-01-02T03:04:05Z'}}, data: {password: one}"), ""},
		"what is not a child": {wrote(t, "update", "kind: Secret, metadata: {name: webhook}"), ""},
	} {
		problems := unaskedChanges([]trace.Write{created, c.later}, 1, func(tap.Ref) bool { return false }, "")
		if expect(t, name, problems, c.want); strings.Contains(fmt.Sprint(problems), "two") {
			t.Errorf("%s: it shows the Secret's value", name)
		}
	}
}

func TestDriftCanBeNarrowedToNewChildren(t *testing.T) {
	resources := []schema.GroupResource{{Resource: "secrets"}, {Group: "apps", Resource: "deployments"}}
	for want, got := range map[string]string{
		"delete secrets,deployments.apps": driftCheck.Narrow("delete", resources), "edit": driftCheck.Narrow("edit", nil), "stale": faultsCheck.Narrow("stale", resources),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCleanup(t *testing.T) {
	left := []snapshot.Object{child(t, "kind: Role, metadata: {name: a}"), child(t, "kind: RoleBinding, metadata: {name: a}"), child(t, "kind: PersistentVolumeClaim, metadata: {name: a}")}
	expect(t, "children and a claim", leftoverChildren(left, "it"), "bug: Role stays; advice: PersistentVolumeClaim stays")
	expect(t, "nothing", leftoverChildren(nil, "it"), "")
}

func TestNeighbours(t *testing.T) {
	binding := func(subjects string) []snapshot.Object {
		return []snapshot.Object{child(t, "kind: Binding, metadata: {name: shared}, subjects: "+subjects)}
	}
	first := binding("[{namespace: shop}]")
	expect(t, "both are listed", losses(first, binding("[{namespace: bank}, {namespace: shop}]"), "shop", ""), "")
	expect(t, "the first is evicted", losses(first, binding("[{namespace: bank}]"), "shop", ""), "bug: Binding subjects.namespace")
	expect(t, "it is deleted", losses(first, nil, "shop", ""), "bug: Binding gone")
}

func TestPermissions(t *testing.T) {
	denied := []reports.Permission{{Resource: "secrets", Verbs: []string{"create"}, Denied: true}}
	events := []reports.Permission{{Resource: "events", Verbs: []string{"create"}}}
	event := []trace.Write{wrote(t, "create", "kind: Event, metadata: {name: a}")}
	expect(t, "an Event about the instance", denials(events, event, ""), "bug: events")
	expect(t, "an Event elsewhere", denials(events, event, "rc-x"), "advice: events")
	expect(t, "a denial", denials(denied, nil, ""), "bug: secrets")
	expect(t, "while its namespace goes", denials(denied, []trace.Write{{Verb: "delete", Ref: refOf("namespaces", "a")}}, ""), "")
	expect(t, "an escalation", denials(nil, []trace.Write{{Ref: refOf("roles", "a"), Role: tap.Subject, Refusal: "user is attempting to grant RBAC permissions not currently held"}}, ""), "bug: roles escalation")
}

func TestStatus(t *testing.T) {
	with := func(status string) *unstructured.Unstructured {
		return parse(t, "kind: A, metadata: {generation: 2}, status: "+status)
	}
	expect(t, "it lags", laggingGeneration(with("{observedGeneration: 1}")), "bug: observedGeneration")
	expect(t, "a condition has caught up", laggingGeneration(with("{conditions: [{type: A, observedGeneration: 1}, {type: B, observedGeneration: 2}]}")), "")
	expect(t, "it has none", laggingGeneration(with("{}")), "")

	ready := func(status, at string) *unstructured.Unstructured {
		return with(fmt.Sprintf("{conditions: [{type: Ready, status: '%s', lastTransitionTime: %s}]}", status, at))
	}
	expect(t, "the time moves alone", needlessTransitions(ready("True", "a"), ready("True", "b")), "bug: lastTransitionTime")
	expect(t, "with a transition", needlessTransitions(ready("False", "a"), ready("True", "b")), "")
	history := with("{conditions: [{type: A, status: 'True', lastTransitionTime: a}, {type: A, status: 'False'}, {type: A, status: 'True', lastTransitionTime: b}]}")
	expect(t, "a history of conditions", needlessTransitions(history, history), "")
	const readyAt = "kind: A, metadata: {name: a}, status: {conditions: [{type: Ready, lastTransitionTime: %s}]}"
	twice, all := []trace.Write{wrote(t, "update", fmt.Sprintf(readyAt, "a")), wrote(t, "update", fmt.Sprintf(readyAt, "b"))}, func(tap.Ref) bool { return true }
	twice[1].Time = twice[0].Time.Add(time.Minute)
	expect(t, "in a slow reconcile that began with the old status", movedTimes(twice, 2, all), "")
	expect(t, "after the operator has been quiet", movedTimes(twice, 1, all), "bug: lastTransitionTime")

	rejected := []trace.Write{{Ref: refOf("services", "a"), Role: tap.Subject, Code: http.StatusUnprocessableEntity}}
	expect(t, "a silent rejection", silentRejection(ready("True", "a"), rejected), "advice: silent rejection")
	expect(t, "a condition tells", silentRejection(ready("False", "a"), rejected), "")
	expect(t, "a phase tells", silentRejection(with("{phase: Failed}"), rejected), "")
}

func TestConversion(t *testing.T) {
	spec := func(text string) *unstructured.Unstructured { return parse(t, "kind: A, spec: "+text) }
	expect(t, "a loss", conversionLosses(spec("{tls: {mode: strict}}"), spec("{}"), "v1"), "bug: v1 spec.tls.mode")
	expect(t, "other spellings", conversionLosses(spec("{cpu: 1000m, wait: 90s, paused: false}"), spec("{cpu: '1', wait: 1m30s, added: a}"), "v1"), "")
}

func TestUpgrade(t *testing.T) {
	const set = "kind: Deployment, metadata: {name: a}, spec: {template: {spec: {serviceAccountName: "
	old, wanted := wrote(t, "create", set+"a}}}"), map[string]string{"deployments": "Deployment"}
	expect(t, "a rollout", upgradeDamage([]trace.Write{old, wrote(t, "update", set+"b}}}")}, 1, wanted), "advice: Deployment rollout")
	expect(t, "a deletion on the way", upgradeDamage([]trace.Write{old, wrote(t, "delete", set+"a}}}"), old}, 1, wanted), "bug: Deployment deleted")
	expect(t, "what the newer has no use for", upgradeDamage([]trace.Write{old, wrote(t, "delete", set+"a}}}")}, 1, nil), "")
}
