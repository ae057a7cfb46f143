package checks

import (
	"net/http"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/check/checks/difference"
	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/reports"
)

var updateCheck = Check{
	Name:        "update",
	Requirement: "Updating to a spec gives the same objects as creating it, and so does going back.",
	judge: func(p *probe.Probe, _ string) []finding.Problem {
		p.NeedUnfinished()
		current, previous, updated := p.Current(), p.Previous(), p.Outcome()
		fresh := p.Fresh(current)
		differences, usual := p.ChildDifferences(fresh, updated), fresh[0]
		if differences != nil && p.Memory == nil {
			// The updated objects are gone by now, so they are made again in order to give the operator its time.
			differences, updated = p.Compare(fresh, func() {
				// A complaint that the previous spec did not bring is a refusal, even if a fresh create brings it too.
				before := p.Recreate(previous)
				usual.Complaints = slices.DeleteFunc(slices.Clone(usual.Complaints), func(c diagnose.Complaint) bool { return !slices.Contains(before.Complaints, c) })
				p.Update(previous, current)
			})
		}
		problems := comparison{"after the update", fresh, updated}.problems(differences)
		if refusals := updated.ComplaintsBeyond(usual); problems != nil && refusals != nil {
			if problems[0].Details = append(append(problems[0].Details, "the operator reported, or was told:"), quoted(refusals)...); saysSo(refusals) || isHeldUp(differences, refusals) {
				problems[0].Level = reports.Advice
			}
		}
		return problems
	},
}

// saysSo reports whether any complaint reaches the user. A write that the apiserver rejects does not.
func saysSo(complaints []diagnose.Complaint) bool {
	return slices.ContainsFunc(complaints, func(c diagnose.Complaint) bool { return c.Source != diagnose.RejectedWrite })
}

// isHeldUp reports whether Kubernetes has rejected a change to an immutable field. What else that write had in it is then missing too.
func isHeldUp(differences []snapshot.Difference, complaints []diagnose.Complaint) bool {
	return slices.ContainsFunc(differences, func(d snapshot.Difference) bool {
		resource, _, _ := strings.Cut(d.Key.Kind, ".")
		return difference.IsFixed(d) && slices.ContainsFunc(complaints, func(c diagnose.Complaint) bool { return c.Code == http.StatusUnprocessableEntity && c.Kind == resource })
	})
}
