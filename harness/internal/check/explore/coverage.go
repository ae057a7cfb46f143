package explore

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"

	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/reports"
)

// coverage says what was tried, of how much. The workers have ended.
func (e *explorer) coverage(kinds []*kind, stopped string) *reports.Coverage {
	c := &reports.Coverage{Seed: e.Seed, Granted: granted(e.Project), Errors: slices.Clone(e.ledger.errors)}
	for _, k := range kinds {
		t, unlock := e.ledger.lock(k)
		one := reports.KindCoverage{Kind: k.name(), Planned: t.planned, Ran: t.ran, StopsShort: len(k.baseOutcome().Complaints) > 0, Note: k.note}
		for _, path := range k.generator(*cmp.Or(k.base, &k.samples[0])).Paths() {
			one.Fields = append(one.Fields, reports.FieldCoverage{Path: path, Tried: t.tried.Has(path), Findings: t.findings[path]})
		}
		// A panic that needs a race is no finding, as its case would pass, but the user should hear of it.
		for _, id := range slices.Sorted(maps.Keys(t.panics)) {
			if e.ledger.found[id] == nil {
				one.Note = strings.TrimPrefix(one.Note+"; seen, but not confirmed: "+t.panics[id], "; ")
			}
		}
		unlock()
		c.Planned, c.Ran, c.Kinds = c.Planned+one.Planned, c.Ran+one.Ran, append(c.Kinds, one)
	}
	if c.Ran < c.Planned {
		c.Stopped = stopped
		if n := len(e.ledger.errors); stopped == "" && n > 0 {
			c.Stopped = fmt.Sprintf("%d ended in an error", n)
		}
	}
	for _, check := range checks.All() {
		one := reports.Check{Name: check.Name, Requirement: check.Requirement, Histories: e.ledger.judged[check.Name]}
		switch {
		case one.Histories > 0:
		case e.checks[check.Name].Name == "":
			one.Skipped = "it was not selected"
		case check.Name == "upgrade" && e.Project.Older == nil:
			one.Skipped = "it needs --upgrade-from"
		case check.Name == "conversion" && !slices.ContainsFunc(kinds, (*kind).hasVersions):
			one.Skipped = "no kind has two versions"
		case check.Name == "order" && c.Stopped == "":
			one.Skipped = "no input refers to another object"
		default:
			one.Skipped = e.ledger.skipped[check.Name]
		}
		c.Checks = append(c.Checks, one)
	}
	return c
}

// whyIncomplete says why the run has decided nothing, with the operator's log, or is empty. A bug that was found is a decision.
func (e *explorer) whyIncomplete(kinds []*kind) (reason string, log []string) {
	l := e.ledger
	ran, unconfirmed, undecided := 0, []string(nil), []string(nil)
	for _, t := range l.kinds {
		ran += t.ran
	}
	for key, c := range l.causes {
		id := strings.TrimPrefix(key, string(reports.Bug)+" ")
		if c.erred && c.finding == "" {
			undecided = append(undecided, id)
		} else if c.cutShort && c.finding == "" {
			unconfirmed = append(unconfirmed, id)
		}
	}
	switch {
	case l.fatal != nil:
		return l.fatal.Error(), nil
	case slices.ContainsFunc(l.findings(), reports.CheckFinding.Fails):
		return "", nil
	case e.lost != nil:
		return e.lost.Error(), nil
	case undecided != nil:
		return fmt.Sprintf("the suspected bug %s was neither confirmed nor refuted, because of an error: %s", slices.Min(undecided), l.errors[0]), nil
	case len(l.errors) > ran/10:
		return fmt.Sprintf("%d histories ended in an error, the first: %s", len(l.errors), l.errors[0]), nil
	case !slices.ContainsFunc(kinds, func(k *kind) bool { return k.isActive }):
		reason = "no sample makes the operator do anything; give one with --sample, or what it needs with --env or --arg"
		for _, k := range kinds {
			if reason += "\n" + k.name() + ": " + k.note; k.log != nil {
				log = k.log
			}
		}
		return reason, log
	case unconfirmed != nil:
		return "the time ran out while a suspected bug was being confirmed; give it a larger --budget: " + slices.Min(unconfirmed), nil
	case ran == 0 && e.Shards < 2:
		return fmt.Sprintf("no history ran within the budget of %s", e.Budget), nil
	}
	return "", nil
}

// granted lists the rules of the roles that the manifests bind to the operator's ServiceAccount.
func granted(p *project.Project) (rules []reports.Permission) {
	bound := sets.New[string]()
	for _, o := range p.Manifests {
		var binding rbacv1.RoleBinding // A ClusterRoleBinding has the same fields.
		if strings.HasSuffix(o.GetKind(), "RoleBinding") && runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, &binding) == nil &&
			slices.ContainsFunc(binding.Subjects, func(s rbacv1.Subject) bool {
				return serviceaccount.MakeUsername(cmp.Or(s.Namespace, o.GetNamespace()), s.Name) == p.User()
			}) {
			bound.Insert(binding.RoleRef.Kind + " " + binding.RoleRef.Name)
		}
	}
	for _, o := range p.Manifests {
		var role rbacv1.ClusterRole
		if !bound.Has(o.GetKind()+" "+o.GetName()) || runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, &role) != nil {
			continue
		}
		for _, rule := range role.Rules {
			for _, group := range rule.APIGroups {
				for _, resource := range rule.Resources {
					rules = append(rules, reports.Permission{Group: group, Resource: resource, Verbs: slices.Clone(rule.Verbs)})
				}
			}
		}
	}
	return rules
}
