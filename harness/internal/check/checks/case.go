package checks

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/sandbox/invariant"
	"github.com/reconform/reconform/reports"
)

// Case is what a check judges: the last step of a record, beside its twins.
type Case struct {
	execute.Record
	// Twin returns what came of another history, each time that it was run. If that is nil, the case is judged again once it has been.
	Twin func(history.History) []execute.Record
	// Field is the one that the history varies, if its value asks for something.
	Field string
	// Invariants are the user's own rules, for all kinds.
	Invariants []invariant.Rule
	Knowledge
}

// Knowledge is what other histories of the kind have shown. Its zero value knows nothing.
type Knowledge struct {
	// Sample has the states after the creations of the sample.
	Sample snapshot.Baseline
	// Polls says that the operator comes back by itself to an instance that is not ready.
	Polls bool
	// Failures has the shapes of the errors that the operator keeps logging even for the sample.
	Failures sets.Set[string]
	// Routine has the sorts of complaint that the operator has made of updates that it carried out.
	Routine sets.Set[string]
	// Caveat is the sentence in which the varied field's description says that a change to it is not carried out.
	Caveat string
	// IsInternal says that only the operator seems to be meant to create the kind.
	IsInternal bool
	// Granted has the rules of the operator's roles. It is nil if those are unknown.
	Granted []reports.Permission
	// IsPromoted says that the Operator Lifecycle Manager would make those rules hold in all namespaces.
	IsPromoted bool
}

// Verdict is a check's word on one step.
type Verdict struct {
	Problems []Problem
	// Judged says that the check could have failed. Otherwise Reason may say what kept it from that.
	Judged bool
	Reason string
	// Inapplicable says that the reason lies in the nature of the operator, so that nothing was missed.
	Inapplicable bool
	// Effect says whether the changed field makes a difference, if the check can tell.
	Effect reports.Evidence
	// Held has the causes for which a check with AnyInput has held.
	Held []string
	// Routine adds to Knowledge.Routine.
	Routine []string
}

// Problem is a finding.Problem, with what its confirmation needs to know.
type Problem struct {
	finding.Problem
	// Witness, if it has steps, is a better history to show the problem by.
	Witness history.History
	// Tentative says that the problem counts only if the Witness shows it too.
	Tentative bool
	// Lasting says that nothing the operator goes on to do can fix it. Certain adds that seeing it once is evidence, as of a panic.
	Lasting, Certain bool
	// Explains has the causes of the differences that follow from this problem.
	Explains []string
	// Masks says that the check cannot see its other problems as long as this one stands.
	Masks bool
	// Excuses are the sorts of complaint by which the operator has refused an update. If all turn out to be routine, it is a bug.
	Excuses []string
	// Waits says what the operator waits for, if that makes the problem unproven.
	Waits string
	// WaitsFromBirth adds that it also waits when one of the history's inputs is simply created.
	WaitsFromBirth bool
	Symptom        Symptom
	// Source, if set, is the file and the line of the operator's code at which it has happened, as the program names them.
	Source string
	// omission says that the operator has failed to do something, as opposed to doing something wrong.
	omission bool
}

func newProblem(cause, summary string, details ...string) Problem {
	return Problem{Problem: finding.Problem{Cause: cause, Summary: summary, Details: firstFew(details)}}
}

// HasCause reports whether the problem has a cause, or explains it.
func (p Problem) HasCause(cause string) bool {
	return p.Cause == cause || slices.Contains(p.Explains, cause)
}

// explaining makes a problem stand for others too, so that a case that was kept for one of them goes on failing.
func (p Problem) explaining(others ...Problem) Problem {
	for _, other := range others {
		p.Explains = slices.Concat(p.Explains, other.Explains, []string{other.Cause})
	}
	return p
}

func (p Problem) asMask() Problem {
	p.Masks = true
	return p
}

func (p Problem) asAdvice() Problem {
	p.Level = reports.Advice
	return p
}

func (p Problem) asOmission() Problem {
	p.omission = true
	return p
}

func (p Problem) asLasting() Problem {
	p.Lasting = true
	return p
}

func (p Problem) asCertain() Problem {
	p.Lasting, p.Certain = true, true
	return p
}

// joined makes one problem of those that share a cause.
func joined(problems []Problem) (all []Problem) {
	for _, p := range problems {
		i := slices.IndexFunc(all, func(other Problem) bool { return other.Cause == p.Cause })
		if i < 0 {
			all = append(all, p)
			continue
		}
		all[i].Explains = sets.List(sets.New(all[i].Explains...).Insert(p.Explains...))
		for _, detail := range p.Details {
			// Objects of one name in several namespaces read alike.
			if len(all[i].Details) < finding.MaxDetails && !slices.Contains(all[i].Details, detail) {
				all[i].Details = append(slices.Clip(all[i].Details), detail)
			}
		}
	}
	return all
}

func judged(problems ...Problem) Verdict { return Verdict{Judged: true, Problems: joined(problems)} }

func notJudged(reason string) Verdict { return Verdict{Reason: reason} }

func inapplicable(reason string) Verdict { return Verdict{Reason: reason, Inapplicable: true} }

func firstFew[T any](list []T) []T { return slices.Clip(list[:min(len(list), finding.MaxDetails)]) }

// nameOf reads as "Service demo".
func nameOf(o snapshot.Object) string { return o.Content.GetKind() + " " + o.Name }

// brief cuts a value or an error to fit into a line, and marks the cut.
func brief(value any) string { return reports.Clip(fmt.Sprint(value), maxValue) }

// quotation is brief for a message that has a line to itself.
func quotation(message any) string { return reports.Clip(fmt.Sprint(message), 2*maxValue) }

// quoted makes details of the first few complaints.
func quoted(complaints []diagnose.Complaint) (details []string) {
	for _, c := range firstFew(complaints) {
		details = append(details, "  "+quotation(c))
	}
	return details
}

// renamed gives a problem a more general cause, which then explains the particular one.
func (p Problem) renamed(cause, summary string) Problem {
	p.Explains = append(p.Explains, p.Cause)
	p.Cause, p.Summary = cause, summary
	return p
}
