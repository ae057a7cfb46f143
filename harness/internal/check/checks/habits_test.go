package checks

import (
	"net/http"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/engine/noise"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/reports"
)

func TestASingleRunHasOnlyPodsThatEnd(t *testing.T) {
	const once, always = "Pod a, spec: {restartPolicy: Never}", "Pod b, spec: {restartPolicy: Always}"
	for want, cases := range map[bool][][]string{
		true:  {{once}, {once, "Service a"}},
		false: {{}, {"Service a"}, {always}, {once, always}},
	} {
		for _, children := range cases {
			if isSingleRun(seen{children: children}.frame(t)) != want {
				t.Errorf("%v: want %t", children, want)
			}
		}
	}
}

func TestWhichChildrenServeTheNamespace(t *testing.T) {
	for name, c := range map[string]struct {
		child string
		edit  func(instance, child *execute.Product)
		want  bool
	}{
		"nothing links the two": {child: "ServiceAccount servers", want: true},
		"it is named after one": {child: "ServiceAccount demo-servers"},
		"its content names one": {child: "RoleBinding servers, subjects: [{name: demo}]"},
		"it is in no namespace": {child: "ClusterRole servers", edit: func(_, child *execute.Product) { child.Namespace = "" }},
		"the instance has asked for it": {child: "ServiceAccount servers", edit: func(instance, _ *execute.Product) {
			instance.Content.Object["spec"] = map[string]any{"account": "servers"}
		}},
		"it has an owner": {child: "ServiceAccount servers", edit: func(_, child *execute.Product) {
			child.Content.SetOwnerReferences([]metav1.OwnerReference{{UID: "another"}})
		}},
	} {
		born := seen{children: []string{c.child}}.frame(t)
		instance, child := execute.Product{Object: born.Named[history.Instance]}, born.Products[0]
		instance.Content.SetNamespace("shop")
		child.Namespace = "shop"
		if c.edit != nil {
			c.edit(&instance, &child)
		}
		if servesNamespace(child, born) != c.want {
			t.Errorf("%s: want %t", name, c.want)
		}
	}
}

func TestADowngradeAsksForALowerVersionThanRuns(t *testing.T) {
	for _, c := range []struct {
		field, asked, running string
		want                  bool
	}{
		{"version", "v1.9.0", "v1.14.1", true},
		{"serverVersion", "4.0", "4.1", true},
		{"version", "v1.14.1", "v1.9.0", false},
		{"version", "v1.9.0", "latest", false},
		{"image", "v1.9.0", "v1.14.1", false},
	} {
		update := history.Step{Patch: map[string]any{"spec": map[string]any{c.field: c.asked}}}
		image := noise.Labelled{Difference: snapshot.Difference{Got: `"db:` + c.running + `"`, Want: `"db:` + c.asked + `"`}}
		if isDowngrade(update, []noise.Labelled{image}) != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestAJobThatIsNotRunAgain(t *testing.T) {
	const job, servers = "Job a, spec: {template: {spec: {restartPolicy: Never}}}", "Pod a, spec: {restartPolicy: Always}"
	for name, c := range map[string]struct {
		first, again []string
		want         string
	}{
		"it has prepared the servers": {[]string{job, servers}, []string{servers}, "advice: early recreation"},
		"it is all the work":          {[]string{job, "Role a"}, []string{"Role a"}, "bug: early recreation"},
		"more is missing":             {[]string{job, servers, "Role a"}, []string{servers}, "bug: early recreation"},
	} {
		creation := history.New(cache(t, ""))
		r := recordOf(t, creation.With(impair(history.SlowGarbage), deleteIt, createIt, healIt), seen{children: c.again})
		expect(t, name, cleanupCheck.Judge(caseOf(r, recordOf(t, creation, seen{children: c.first}))), c.want)
	}
}

func TestWhichConditionsSpeakOfThePods(t *testing.T) {
	for condition, want := range map[string]string{"Ready": "bug", "Available": "bug", "ConfigReady": "advice"} {
		unready := seen{children: []string{"Deployment a, spec: {replicas: 1}"}, status: `conditions: [{status: "True", type: ` + condition + "}]"}
		r := recordOf(t, history.New(cache(t, "")).With(impair(history.CrashingPods)), unready)
		expect(t, condition, readinessCheck.Judge(caseOf(r)), want+": stays ready")
	}
}

func TestAConflictThatOutlastsItsCause(t *testing.T) {
	for rejected, want := range map[string]string{"": "bug", "services": "advice"} {
		foreign := parse(t, "kind: Service, metadata: {name: a}")
		owner, name := history.CompanionName(stranger), history.CompanionName(foreign)
		h := history.New(cache(t, "")).First(0).Creating(owner, stranger).WithObject(name, foreign)
		h = h.With(history.Step{Verb: history.Create, Target: name, Owner: owner}, createIt, history.Step{Verb: history.Delete, Target: name})
		r := recordOf(t, h, seen{warning: "Conflict", rejected: rejected}, seen{warning: "Conflict"})
		expect(t, rejected, ownershipCheck.Judge(caseOf(r)), want+": Service conflict stays")
	}
}

func TestWhatAStaleDeletionCosts(t *testing.T) {
	deletion := func(group string) trace.Write {
		ref := tap.Ref{Resource: schema.GroupVersionResource{Group: group, Resource: "notes"}}
		return trace.Write{Ref: ref, Role: tap.Subject, Verb: "delete", Changed: true, Gone: true, UID: "note"}
	}
	collected := trace.Write{Role: tap.Bystander, Gone: true, Owners: []metav1.OwnerReference{{UID: "note", Controller: new(true)}}}
	for name, c := range map[string]struct {
		writes []trace.Write
		want   string
	}{
		"a note of its own":      {[]trace.Write{deletion("example.com")}, "advice"},
		"one that owns more":     {[]trace.Write{deletion("example.com"), collected}, "bug"},
		"another operator's too": {[]trace.Write{deletion("example.com"), deletion("db.example.org")}, "bug"},
	} {
		creation := history.New(cache(t, ""))
		h := creation.Inserting(0, history.Step{Verb: history.Inject, Fault: "stale:caches:2"}).With(recoverFromIt)
		r, clean := recordOf(t, h, seen{fault: "it struck"}), recordOf(t, creation, seen{})
		instance := r.Now().Named[history.Instance]
		instance.Resource.Group = "example.com"
		r.Now().Named[history.Instance], r.Now().Writes = instance, c.writes
		expect(t, name, faultsCheck.Judge(caseOf(r, clean)), c.want+": stale deletion")
	}
}

func TestADeletionThatWaitsForAPart(t *testing.T) {
	const operand = "the host demo.shop.svc"
	for name, c := range map[string]struct{ group, ready, reaches, want string }{
		"a part that lacks its operand":  {"parts.example.com", "False", operand, "unproven"},
		"a part that is ready":           {"parts.example.com", "True", operand, "bug"},
		"an operator with no operand":    {"parts.example.com", "False", "", "bug"},
		"a child that Kubernetes serves": {"apps", "False", operand, "bug"},
	} {
		held := seen{finalizer: "a", children: []string{`Worker a, status: {conditions: [{type: Ready, status: "` + c.ready + `"}]}`}}
		created := held
		created.reaches = c.reaches
		r := recordOf(t, history.New(cache(t, "")).With(deleteIt), created, held)
		instance := r.Now().Named[history.Instance]
		instance.Resource.Group, r.Now().Products[0].Resource.Group = "example.com", c.group
		r.Now().Named[history.Instance] = instance
		expect(t, name, cleanupCheck.Judge(caseOf(r)), c.want+": stuck")
	}
}

func TestARuleThatOnlyABundleGrantsEverywhere(t *testing.T) {
	may := func(verbs ...string) []reports.Permission {
		return []reports.Permission{{Resource: "secrets", Verbs: verbs}}
	}
	for name, c := range map[string]struct {
		known Knowledge
		want  string
	}{
		"a Role has it":        {Knowledge{Granted: may("get", "create"), IsPromoted: true}, "advice"},
		"no role has the verb": {Knowledge{Granted: may("get"), IsPromoted: true}, "bug"},
		"there is no bundle":   {Knowledge{Granted: may("create")}, "bug"},
	} {
		in := caseOf(recordOf(t, history.New(cache(t, "")), seen{}))
		in.Now().Denied, in.Knowledge = may("create"), c.known
		expect(t, name, permissionsCheck.Judge(in), c.want+": secrets")
	}
}

func TestANamelessObjectIsStrayUnlessTheOperatorKeepsFailing(t *testing.T) {
	var complaints diagnose.Complaints
	complaints.Answer("create", "services", "", http.StatusUnprocessableEntity, `Service "" is invalid: metadata.name: Required value`)
	rejection, f := complaints.Ranked()[0], seen{children: []string{"Service a"}, retries: "it is ready"}.frame(t)
	if !isStray(rejection, f) {
		t.Error("a repeated line that tells of no error counts as a failure")
	}
	if f.Failures = []string{"ERROR no name"}; isStray(rejection, f) {
		t.Error("it is stray although the operator keeps failing")
	}
}
