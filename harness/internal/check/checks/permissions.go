package checks

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/reports"
)

const escalation = "attempting to grant RBAC permissions not currently held"

var permissionsCheck = Check{
	Name:        "permissions",
	Requirement: "The operator's shipped roles allow all that it tries. The refusal of a terminating namespace is no denial.",
	Passive:     true, OfOperator: true, FixedByRefusal: true,
	judge: func(c *Case) Verdict {
		now := c.Now()
		// An operator's Role goes with its namespace, whenever Kubernetes gets to it.
		if slices.ContainsFunc(now.Writes, func(w trace.Write) bool { return w.Verb == "delete" && w.Is("namespaces") }) {
			return Verdict{}
		}
		// Events about a cluster-scoped object go to the default namespace.
		namespace := cmp.Or(now.Named[history.Instance].Namespace, c.Frames[c.Birth()].Target.Namespace, metav1.NamespaceDefault)
		tellsUser := slices.ContainsFunc(now.Writes, func(w trace.Write) bool { return w.BySubject() && w.IsEvent() && w.Namespace == namespace })
		var problems []Problem
		for _, rule := range now.Denied {
			p := newProblem(rule.Name(), fmt.Sprintf("the operator's roles do not let it %s %s", strings.Join(rule.Verbs, " or "), rule.Name()),
				fmt.Sprintf("it lacks the rule {apiGroups: [%q], resources: [%s], verbs: [%s]}",
					rule.Group, rule.Resource, strings.Join(rule.Verbs, ", ")))
			p.Symptom = denial(rule, namespace, now.StepLog)
			switch {
			// An Event about the operator itself, such as that of its election, tells a user nothing.
			case rule.Resource == "events" && !tellsUser:
				p = p.asAdvice().asLasting()
			case c.IsPromoted && allows(c.Granted, rule):
				p.Details = append(p.Details, "a Role has that rule, and holds in all namespaces only under the Operator Lifecycle Manager")
				p = p.asAdvice().asLasting()
			default:
				p = p.asCertain()
			}
			problems = append(problems, p)
		}
		for _, w := range now.StepWrites() {
			if w.BySubject() && strings.Contains(w.Refusal, escalation) {
				summary := fmt.Sprintf("the operator may not %s one of its %s, which grants more than it has itself", w.Verb, w.Resource.Resource)
				p := newProblem(w.Resource.Resource+" escalation", summary, strings.Split(w.Refusal, "\n")...)
				problems = append(problems, p.asCertain().seenAs(logged(escalation)))
			}
		}
		return Verdict{Judged: now.Refusal == nil, Problems: joined(problems)}
	},
}

// allows reports whether each verb of a permission is in one of the rules, in whichever namespace.
func allows(rules []reports.Permission, wanted reports.Permission) bool {
	verbs := sets.New[string]()
	for _, rule := range rules {
		if sets.New(wanted.Group, "*").Has(rule.Group) && sets.New(wanted.Resource, "*").Has(rule.Resource) {
			verbs.Insert(rule.Verbs...)
		}
	}
	return verbs.Has("*") || verbs.HasAll(wanted.Verbs...)
}

// denial goes by the log where it can, because that also shows a fix that no longer sends the request.
func denial(rule reports.Permission, namespace string, log []string) Symptom {
	text := `cannot [a-z]+ resource \\?"` + regexp.QuoteMeta(rule.Resource)
	if slices.ContainsFunc(log, regexp.MustCompile(text).MatchString) {
		return Symptom{Expect: NotLogged, Text: text}
	}
	resource, subresource, _ := strings.Cut(rule.Resource, "/")
	return Symptom{Expect: Allowed, Request: []string{
		rule.Verbs[0], strings.TrimSuffix(resource+"."+rule.Group, "."), "--subresource=" + subresource, "--namespace=" + namespace,
	}}
}
