package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

var upgradeCheck = Check{
	Name: "upgrade", Aspects: []string{"from-older"},
	Requirement: "What the older release created ends as the newer would create it, and nothing is deleted on the way.",
	judge: func(p *probe.Probe, _ string) []finding.Problem {
		operator, current := p.Operator(), p.Current()
		if !p.Need(operator.UseRelease != nil, "it needs --upgrade-from") {
			return nil
		}
		fresh := p.Fresh(current)
		var upgrade []trace.Write
		var mark int
		differences, reached := p.Compare(fresh, func() {
			p.Clear()
			p.Fail(operator.UseRelease(p.Context(), subject.Older))
			p.Create(current)
			p.Settle()
			mark = p.Sandbox.Trace.Len()
			// The newer one must run again whatever has happened, for the sake of the runs that follow.
			p.Fail(operator.UseRelease(p.Sandbox.Host.Context(), subject.Newer))
			p.Settle()
			upgrade = p.Sandbox.Trace.Writes()
		})
		return append(upgradeDifferences(fresh, reached, differences), upgradeDamage(upgrade, mark, fresh[0].Kinds)...)
	},
}

func upgradeDifferences(fresh probe.Fresh, reached probe.Outcome, differences []snapshot.Difference) []finding.Problem {
	problems, refusals := comparison{"after the upgrade", fresh, reached}.problems(differences), reached.ComplaintsBeyond(fresh[0])
	if problems == nil {
		return nil
	}
	// An immutable field is no excuse if the operator is stuck on trying to change it.
	if problems[0].Details = append(problems[0].Details, quoted(refusals)...); isHeldUp(differences, refusals) {
		problems[0].Level = reports.Bug
	}
	return problems
}

// upgradeDamage finds, among the writes from mark on, the deletion of a child that the newer release also makes, or else a rollout.
func upgradeDamage(writes []trace.Write, mark int, wanted map[string]string) (problems []finding.Problem) {
	for i := mark; i < len(writes); i++ {
		w := writes[i]
		kind := wanted[w.Resource.GroupResource().String()]
		if !w.BySubject() || !w.Changed || kind == "" {
			continue
		}
		remade := slices.ContainsFunc(writes[i:], func(later trace.Write) bool { return later.Created && later.Ref == w.Ref })
		if w.Verb == "delete" && (remade || probe.IsClaim(w.Ref)) {
			return []finding.Problem{{Cause: kind + " deleted", Summary: fmt.Sprintf("the upgrade deletes a %s", kind), Details: []string{"delete of " + w.String()}}}
		}
		for _, change := range trace.Changes(writes, i) {
			if problems == nil && strings.HasPrefix(change.Path, "spec.template.") {
				problems = []finding.Problem{{
					Level: reports.Advice, Cause: kind + " rollout", Summary: fmt.Sprintf("the upgrade restarts the Pods of a %s", kind),
					Details: []string{fmt.Sprintf("%s, %s: %.200s, then %.200s", w.Ref, change.Path, cmp.Or(change.From, snapshot.Absent), cmp.Or(change.To, snapshot.Absent))},
				}}
			}
		}
	}
	return problems
}
