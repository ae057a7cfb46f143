package reports

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// CheckProfile is the profile of `reconform check`. Tally makes it from the
// Coverage, with a requirement for each check, and counts checks as it would scenarios.
const CheckProfile = "operator"

// FindingLevel says how sure it is that a finding is a defect.
type FindingLevel string

// The levels of a finding.
const (
	// Bug is confirmed, on an operator that had finished its work.
	Bug FindingLevel = "bug"
	// Unproven was seen but did not come again, or the operator was waiting for something that is not there.
	// It makes the verdict of a check partial, even when it is known.
	Unproven FindingLevel = "unproven"
	// Advice is confirmed, and may be meant.
	Advice FindingLevel = "advice"
)

var (
	findingLevels = []FindingLevel{Bug, Unproven, Advice}
	// findingStandings gives the order in which findings are shown.
	findingStandings = []string{string(Bug), string(Unproven), string(Advice), "known"}
)

// CheckFinding is what `reconform check` found.
type CheckFinding struct {
	// ID is the same from run to run. Tally joins the findings that share one.
	ID    string       `json:"id"`
	Check string       `json:"check"`
	Level FindingLevel `json:"level"`
	// Summary is one line that stands alone, as "Cache: a removed key stays on the Service".
	Summary string `json:"summary"`
	// Case is the folder of its kuttl case, relative to the reports' directory. An unproven finding may have none.
	Case string `json:"case"`
	// Kind is the kind of the input.
	Kind string `json:"kind,omitempty"`
	// Steps says what was done, in sentences without numbers.
	Steps []string `json:"steps,omitempty"`
	// Details says what went wrong.
	Details []string `json:"details,omitempty"`
	// Log holds the operator's last lines.
	Log []string `json:"log,omitempty"`
	// Occurrences counts the histories that showed it.
	Occurrences int `json:"occurrences,omitempty"`
	// Known is the reason that the project gives for accepting it.
	Known string `json:"known,omitempty"`
	// Command runs the case.
	Command string `json:"command,omitempty"`
}

// Fails reports whether the finding makes the run a failure: it is a bug that is not known.
func (f CheckFinding) Fails() bool { return f.Known == "" && f.isBug() }

// isBug takes a level that it does not know for a bug, so that it is never a pass.
func (f CheckFinding) isBug() bool { return f.Level != Unproven && f.Level != Advice }

func (f CheckFinding) isUnproven() bool { return f.Level == Unproven }

// Standing is "bug", "unproven", "advice" or "known".
func (f CheckFinding) Standing() string {
	switch {
	case f.Fails():
		return string(Bug)
	case f.Known != "":
		return "known"
	}
	return string(f.Level)
}

// Explain says, as lines of plain text, what was done, what went wrong and where
// the case is under out. It shows at most logLines of the operator's log.
func (f CheckFinding) Explain(out string, logLines int) string {
	var e explanation
	for i, step := range f.Steps {
		fmt.Fprintf(&e, "%d. %s\n", i+1, oneLineKeepingSpaces(step))
	}
	for _, detail := range f.Details {
		fmt.Fprintln(&e, Printable(detail))
	}
	if f.Known != "" {
		fmt.Fprintf(&e, "known %s: %s\n", f.Level, oneLine(f.Known))
	}
	if f.Case != "" {
		fmt.Fprintf(&e, "test: %s\n", oneLineKeepingSpaces(filepath.Join(out, f.Case)))
	}
	e.log("the operator's last lines", f.Log, logLines)
	return e.String()
}

func (f CheckFinding) rank() int { return slices.Index(findingStandings, f.Standing()) }

func (r *Report) hasNewBug() bool { return slices.ContainsFunc(r.Findings, CheckFinding.Fails) }

func (r *Report) hasUnproven() bool { return slices.ContainsFunc(r.Findings, CheckFinding.isUnproven) }

func (r *Report) findingsOf(check Check) []CheckFinding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f CheckFinding) bool { return f.Check != check.Name })
}

// findingTotals reads as "2 bugs, 1 unproven, 1 advice, 1 known".
func (r *Report) findingTotals() string {
	count := map[string]int{}
	for _, f := range r.Findings {
		count[f.Standing()]++
	}
	parts := []string{plural(count["bug"], "bug")}
	for _, standing := range findingStandings[1:] {
		if count[standing] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count[standing], standing))
		}
	}
	return strings.Join(parts, ", ")
}

// checkResult is the result that a check would have as a scenario.
func (r *Report) checkResult(check Check) Result {
	found := r.findingsOf(check)
	switch {
	case slices.ContainsFunc(found, CheckFinding.Fails):
		return Fail
	case slices.ContainsFunc(found, CheckFinding.isBug):
		return KnownFailure
	case slices.ContainsFunc(found, CheckFinding.isUnproven), check.Histories == 0 && len(found) == 0:
		return Skip
	}
	return Pass
}

// checkResults leaves out the checks that do not apply, as those leave nothing unshown.
func (r *Report) checkResults() []Result {
	var results []Result
	for _, check := range cmp.Or(r.Coverage, &Coverage{}).Checks {
		if result := r.checkResult(check); result != Skip || check.Skipped == "" {
			results = append(results, result)
		}
	}
	return results
}

func (r *Report) tallyCheck() {
	if r.Coverage == nil && len(r.Findings) == 0 {
		return
	}
	r.Findings = joinFindings(r.Findings)
	if r.profile(CheckProfile) == nil {
		r.Profiles = append(r.Profiles, Profile{Name: CheckProfile, Title: "What holds for every operator"})
	}
	c := r.Coverage
	if c == nil {
		return
	}
	c.sort()
	if c.Statements != nil {
		c.Statements.tally()
	}
	c.Granted = joinPermissions(c.Granted)
	c.Unused = unusedPermissions(c.Granted, r.Permissions)
	profile := r.profile(CheckProfile)
	for _, check := range c.Checks {
		if profile.Requirements == nil {
			profile.Requirements = map[string]string{}
		}
		profile.Requirements[check.Name] = check.Requirement
	}
}

// joinFindings keeps one finding for each ID, the worst and then the shortest, and puts bugs first.
func joinFindings(findings []CheckFinding) []CheckFinding {
	sorted := slices.SortedStableFunc(slices.Values(findings), func(a, b CheckFinding) int {
		byLevel := slices.Index(findingLevels, a.Level) - slices.Index(findingLevels, b.Level)
		return cmp.Or(a.rank()-b.rank(), cmp.Compare(a.ID, b.ID), byLevel, len(a.Steps)-len(b.Steps))
	})
	joined, index := []CheckFinding{}, map[string]int{}
	for _, f := range sorted {
		f.Occurrences = max(f.Occurrences, 1)
		if i, seen := index[f.ID]; seen {
			joined[i].Occurrences += f.Occurrences
		} else {
			index[f.ID] = len(joined)
			joined = append(joined, f)
		}
	}
	return joined
}
