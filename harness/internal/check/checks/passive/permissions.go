package passive

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/reports"
)

// Denials finds what the operator has tried, and its roles do not allow.
func Denials(p *probe.Probe) []finding.Problem {
	return denials(p.Sandbox.Denied(), p.Sandbox.Trace.Writes(), cmp.Or(p.Instance.Namespace, metav1.NamespaceDefault))
}

// denials is given the namespace to which Events about the instance go.
func denials(denied []reports.Permission, writes []trace.Write, namespace string) (problems []finding.Problem) {
	// An operator's Role goes with its namespace, whenever Kubernetes gets to it.
	if slices.ContainsFunc(writes, func(w trace.Write) bool { return w.Verb == "delete" && w.Resource.Resource == "namespaces" }) {
		return nil
	}
	for _, rule := range denied {
		level := reports.Bug
		// An Event about the operator itself, such as that of its election, tells a user nothing.
		if rule.Resource == "events" && !slices.ContainsFunc(writes, func(w trace.Write) bool { return w.BySubject() && w.IsEvent() && w.Namespace == namespace }) {
			level = reports.Advice
		}
		problems = append(problems, finding.Problem{
			Level: level, Cause: rule.Name(), Summary: fmt.Sprintf("the operator's roles do not let it %s %s", strings.Join(rule.Verbs, " or "), rule.Name()),
			Details: []string{fmt.Sprintf("it lacks the rule {apiGroups: [%q], resources: [%s], verbs: [%s]}", rule.Group, rule.Resource, strings.Join(rule.Verbs, ", "))},
		})
	}
	if i := slices.IndexFunc(writes, func(w trace.Write) bool {
		return w.BySubject() && strings.Contains(w.Refusal, "attempting to grant RBAC permissions not currently held")
	}); i >= 0 {
		w := writes[i]
		problems = append(problems, finding.Problem{
			Cause: w.Resource.Resource + " escalation", Summary: fmt.Sprintf("the operator may not %s one of its %s, which grants more than it has itself", w.Verb, w.Resource.Resource),
			Details: strings.SplitN(w.Refusal, "\n", finding.MaxDetails),
		})
	}
	return problems
}
