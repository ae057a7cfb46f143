package checks

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/check/checks/internal/checktest"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// These tests give the checks' judgements what they would read. `make defects-check` runs each whole check on a real operator.

func TestOnlyALostPartOfTheStatusCountsAfterAFault(t *testing.T) {
	outcome := func(status string) probe.Outcome {
		return probe.Outcome{State: snapshot.New("rc-x", []snapshot.Object{checktest.Child(t, "kind: Cache, metadata: {name: a}, status: "+status)})}
	}
	fresh := probe.Fresh{outcome("{tries: 1, made: {config: a}, conditions: [{type: Ready}]}")}
	for status, want := range map[string]string{
		"{tries: 1, conditions: [{type: Ready}]}":                    "bug: status.made",
		"{tries: 2, made: {config: a}, conditions: [{type: Ready}]}": "",
		"{tries: 1, made: {config: a}}":                              "",
	} {
		checktest.Expect(t, status, lostStatus(checktest.RefOf("caches", "a"), fresh, outcome(status)), want)
	}
}

func TestUpdate(t *testing.T) {
	outcome := func(objects ...string) probe.Outcome {
		var all []snapshot.Object
		for _, text := range objects {
			all = append(all, checktest.Child(t, text))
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
		checktest.Expect(t, name, comparison{"", fresh, c.updated}.problems(fresh.Differences(c.updated)), c.want)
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
		checktest.Expect(t, "an immutable field after an upgrade", upgradeDifferences(fresh, upgraded, fresh.Differences(upgraded)), want+": services spec.ipFamilies")
	}
}

func TestRestart(t *testing.T) {
	const a = "kind: Secret, metadata: {name: a"
	created := checktest.Wrote(t, "create", a+"}, data: {password: one}")
	for name, c := range map[string]struct {
		later trace.Write
		want  string
	}{
		"a new password":      {checktest.Wrote(t, "update", a+"}, data: {password: two}"), "bug: secrets data"},
		"a deletion":          {checktest.Wrote(t, "delete", a+"}"), "bug: secrets deletes"},
		"a note of the time":  {checktest.Wrote(t, "update", a+", annotations: {seen: '2030-01-02T03:04:05Z'}}, data: {password: one}"), ""},
		"what is not a child": {checktest.Wrote(t, "update", "kind: Secret, metadata: {name: webhook}"), ""},
	} {
		problems := unaskedChanges([]trace.Write{created, c.later}, 1, func(tap.Ref) bool { return false }, "")
		if checktest.Expect(t, name, problems, c.want); strings.Contains(fmt.Sprint(problems), "two") {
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
	left := []snapshot.Object{checktest.Child(t, "kind: Role, metadata: {name: a}"), checktest.Child(t, "kind: RoleBinding, metadata: {name: a}"), checktest.Child(t, "kind: PersistentVolumeClaim, metadata: {name: a}")}
	checktest.Expect(t, "children and a claim", leftoverChildren(left, "it"), "bug: Role stays; advice: PersistentVolumeClaim stays")
	checktest.Expect(t, "nothing", leftoverChildren(nil, "it"), "")
}

func TestNeighbours(t *testing.T) {
	binding := func(subjects string) []snapshot.Object {
		return []snapshot.Object{checktest.Child(t, "kind: Binding, metadata: {name: shared}, subjects: "+subjects)}
	}
	first := binding("[{namespace: shop}]")
	checktest.Expect(t, "both are listed", losses(first, binding("[{namespace: bank}, {namespace: shop}]"), "shop", ""), "")
	checktest.Expect(t, "the first is evicted", losses(first, binding("[{namespace: bank}]"), "shop", ""), "bug: Binding subjects.namespace")
	checktest.Expect(t, "it is deleted", losses(first, nil, "shop", ""), "bug: Binding gone")
}

func TestConversion(t *testing.T) {
	spec := func(text string) *unstructured.Unstructured { return checktest.Parse(t, "kind: A, spec: "+text) }
	checktest.Expect(t, "a loss", conversionLosses(spec("{tls: {mode: strict}}"), spec("{}"), "v1"), "bug: v1 spec.tls.mode")
	checktest.Expect(t, "other spellings", conversionLosses(spec("{cpu: 1000m, wait: 90s, paused: false}"), spec("{cpu: '1', wait: 1m30s, added: a}"), "v1"), "")
}

func TestUpgrade(t *testing.T) {
	const set = "kind: Deployment, metadata: {name: a}, spec: {template: {spec: {serviceAccountName: "
	old, wanted := checktest.Wrote(t, "create", set+"a}}}"), map[string]string{"deployments": "Deployment"}
	checktest.Expect(t, "a rollout", upgradeDamage([]trace.Write{old, checktest.Wrote(t, "update", set+"b}}}")}, 1, wanted), "advice: Deployment rollout")
	checktest.Expect(t, "a deletion on the way", upgradeDamage([]trace.Write{old, checktest.Wrote(t, "delete", set+"a}}}"), old}, 1, wanted), "bug: Deployment deleted")
	checktest.Expect(t, "what the newer has no use for", upgradeDamage([]trace.Write{old, checktest.Wrote(t, "delete", set+"a}}}")}, 1, nil), "")
}
