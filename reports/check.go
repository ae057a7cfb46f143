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
	findingStandings = []string{string(Bug), string(Unproven), string(Advice), string(Existing), "known"}
)

// Origin says whether a change has brought a finding.
type Origin string

// The origins of a finding. It has none if it was not run on a base.
const (
	// New findings do not show on the base.
	New Origin = "new"
	// Existing findings show there too, and do not fail the run.
	Existing Origin = "existing"
)

// Location is a place in the project's source.
type Location struct {
	// File is relative to the top of the git repository or, without one, to the project.
	File string `json:"file"`
	Line int    `json:"line"`
}

func (l Location) String() string { return fmt.Sprint(l.File, ":", l.Line) }

// The files that a finding of `reconform check` has beside its kuttl case.
const (
	ScriptName = "reproduce.sh"
	IssueName  = "issue.md"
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
	// Writes and Log are the operator's, in the step that went wrong.
	Writes []string `json:"writes,omitempty"`
	Log    []string `json:"log,omitempty"`
	// Field is the one that was varied in the history that showed it, if any.
	Field string `json:"field,omitempty"`
	// Location is the line of a panic, or else the definition of the field or of the kind.
	Location *Location `json:"location,omitempty"`
	// Origin is set by --base.
	Origin Origin `json:"origin,omitempty"`
	// Occurrences counts the histories that showed it.
	Occurrences int `json:"occurrences,omitempty"`
	// Known is the reason that the project gives for accepting it.
	Known string `json:"known,omitempty"`
	// Command runs the case.
	Command string `json:"command,omitempty"`
	// Script is the path of its reproduce.sh, relative to the reports' directory. Earlier releases wrote none.
	Script string `json:"script,omitempty"`
}

// Fails reports whether the finding makes the run a failure: it is a bug that is neither known nor in the base.
func (f CheckFinding) Fails() bool { return f.Known == "" && f.Origin != Existing && f.isBug() }

// isBug takes a level that it does not know for a bug, so that it is never a pass.
func (f CheckFinding) isBug() bool { return f.Level != Unproven && f.Level != Advice }

func (f CheckFinding) isUnproven() bool { return f.Level == Unproven }

// Standing is "bug", "unproven", "advice", "existing" or "known".
func (f CheckFinding) Standing() string {
	switch {
	case f.Fails():
		return string(Bug)
	case f.Known != "":
		return "known"
	case f.Origin == Existing:
		return string(Existing)
	}
	return string(f.Level)
}

// Explain says, as lines of plain text, what was done, what went wrong and where
// the case is under out. It shows at most logLines of the operator's log.
func (f CheckFinding) Explain(out string, logLines int) string {
	var e explanation
	for _, detail := range slices.Concat(Numbered(f.Steps), f.Details) {
		fmt.Fprintln(&e, Printable(detail))
	}
	if f.Known != "" {
		fmt.Fprintf(&e, "known %s: %s\n", f.Level, oneLine(f.Known))
	}
	switch f.Origin {
	case New:
		e.WriteString("the base does not have it\n")
	case Existing:
		fmt.Fprintf(&e, "the base has this %s too\n", f.Level)
	}
	if f.Case != "" {
		fmt.Fprintf(&e, "test: %s\n", oneLineKeepingSpaces(filepath.Join(out, f.Case)))
	}
	e.log("the operator's writes in the last step", f.Writes, logLines)
	e.log("its log in the last step", f.Log, logLines)
	return e.String()
}

// Numbered makes a line of each step.
func Numbered(steps []string) (lines []string) {
	for i, step := range steps {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, oneLineKeepingSpaces(step)))
	}
	return lines
}

func (f CheckFinding) rank() int { return slices.Index(findingStandings, f.Standing()) }

func (f CheckFinding) urgency() int {
	if f.Check == "panic" {
		return 0
	}
	return 1
}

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
	case slices.ContainsFunc(found, CheckFinding.isUnproven), check.Histories == 0 && len(found) == 0, r.judgedNoKind():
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
	c.Stale = slices.DeleteFunc(c.Stale, func(stale KnownFinding) bool {
		return slices.ContainsFunc(r.Findings, func(f CheckFinding) bool { return f.ID == stale.ID })
	})
	if c.Statements != nil {
		c.Statements.tally()
	}
	c.Granted = joinPermissions(c.Granted)
	c.Unused = nil
	if !r.judgedNoKind() {
		c.Unused = unusedPermissions(c.Granted, r.Permissions)
	}
	profile := r.profile(CheckProfile)
	for _, check := range c.Checks {
		if profile.Requirements == nil {
			profile.Requirements = map[string]string{}
		}
		profile.Requirements[check.Name] = check.Requirement
	}
}

// joinFindings keeps one finding for each ID, the worst and then the shortest. It puts bugs first, and panics first among those.
func joinFindings(findings []CheckFinding) []CheckFinding {
	sorted := slices.SortedStableFunc(slices.Values(findings), func(a, b CheckFinding) int {
		byLevel := slices.Index(findingLevels, a.Level) - slices.Index(findingLevels, b.Level)
		return cmp.Or(a.rank()-b.rank(), a.urgency()-b.urgency(), cmp.Compare(a.ID, b.ID), byLevel, len(a.Steps)-len(b.Steps))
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
