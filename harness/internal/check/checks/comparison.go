package checks

import (
	"maps"
	"slices"

	"github.com/reconform/reconform/harness/internal/check/checks/difference"
	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/reports"
)

// nameOf reads as "Service demo".
func nameOf(o snapshot.Object) string { return o.Content.GetKind() + " " + o.Name }

// quoted makes details of the first few complaints.
func quoted(complaints []diagnose.Complaint) (details []string) {
	for _, c := range complaints[:min(len(complaints), finding.MaxDetails)] {
		details = append(details, "  "+c.String())
	}
	return details
}

// comparison is between what some action has led to and a fresh create.
type comparison struct {
	// after names the action, as in "after the update".
	after   string
	fresh   probe.Fresh
	reached probe.Outcome
}

func (c comparison) words() difference.Wording {
	kinds := map[string]string{}
	maps.Copy(kinds, c.fresh[0].Kinds)
	maps.Copy(kinds, c.reached.Kinds)
	return difference.Wording{After: c.after, Kinds: kinds}
}

// problems makes one of all the differences, led by the gravest. A fresh create that has stopped short gives nothing to compare with.
func (c comparison) problems(differences []snapshot.Difference) []finding.Problem {
	hasMore := slices.ContainsFunc(differences, func(d snapshot.Difference) bool {
		return d.Type == snapshot.Extra && d.Key.Kind != "persistentvolumeclaims" || d.Type == snapshot.Number
	})
	if len(differences) == 0 || hasMore && (c.fresh[0].InTrouble() || c.fresh[0].Children == 0) {
		return nil
	}
	// What Kubernetes does not let an operator change comes last.
	slices.SortStableFunc(differences, func(a, b snapshot.Difference) int { return rank(difference.IsFixed(a)) - rank(difference.IsFixed(b)) })
	first, words := differences[0], c.words()
	problem := finding.Problem{Cause: words.Cause(first), Summary: words.Summary(first)}
	if difference.IsFixed(first) {
		problem.Level = reports.Advice
	}
	for _, d := range differences {
		if cause := words.Cause(d); cause != problem.Cause && !slices.Contains(problem.Also, cause) {
			problem.Also = append(problem.Also, cause)
		}
		// Objects of one name in several namespaces read alike.
		if detail := words.Detail(d); len(problem.Details) < finding.MaxDetails && !slices.Contains(problem.Details, detail) {
			problem.Details = append(problem.Details, detail)
		}
	}
	return []finding.Problem{problem}
}

func rank(later bool) int {
	if later {
		return 1
	}
	return 0
}
