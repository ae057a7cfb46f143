package reports

import (
	"cmp"
	"html/template"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// A page is a report arranged for index.html.
type page struct {
	*Report
	Style  template.CSS
	Script template.JS
	// Policy lets the page run its own script and style, and load nothing.
	Policy string

	Found   []checkEntry
	Filters findingFilters
	Replays []replayEntry
	Causes  []FailureGroup
	Rows    []profileRow
	Results []resultCount
	// Entries holds the scenarios, worst first.
	Entries []entry
	Kinds   []kindRow
	Tables  []requirementTable
}

// withFindings is how the page shows a scenario that passed, but failed under a fault.
const withFindings Result = "finding"

var (
	worstFirst = []Result{Error, Fail, KnownFailure, Skip, Pass}
	pageOrder  = []Result{Error, Fail, withFindings, KnownFailure, Skip, Pass}
)

// openEntries is how many failures, and how many findings, are unfolded when the page loads.
const openEntries = 3

func newPage(r *Report) page {
	p := page{Report: r, Entries: entries(r), Kinds: kindRows(r), Filters: newFindingFilters(r.Findings)}
	for i, f := range r.Findings {
		p.Found = append(p.Found, checkEntry{f, i < openEntries && f.Known == "" && f.Origin != Existing})
	}
	for i, f := range r.replayFindings() {
		p.Replays = append(p.Replays, newReplayEntry(r, f, i < openEntries))
	}
	p.Causes = slices.DeleteFunc(r.FailureGroups(), func(g FailureGroup) bool { return len(g.Scenarios) == 1 })
	p.Results = countResults(standings(p.Entries, func(entry) bool { return true }))
	for _, profile := range r.Profiles {
		p.Rows = append(p.Rows, newProfileRow(r, profile, p.Entries))
		if rows := requirements(r, profile, p.Entries); len(rows) > 0 {
			p.Tables = append(p.Tables, requirementTable{profile.Name, rows})
		}
	}
	return p
}

// Totals is the headline without the subject and the verdict, which stand above it.
func (p page) Totals() string { return p.totals() }

// Unreached counts the planned replays that did not run for another reason than the budget.
func (p page) Unreached() int {
	return p.Perturbation.Planned - p.Perturbation.Ran - p.Perturbation.OverBudget
}

type replayEntry struct {
	Finding
	Open bool
	// Description and Steps are the scenario's, as far as the replay got.
	Description string
	Steps       []string
}

func newReplayEntry(r *Report, f Finding, open bool) replayEntry {
	e := replayEntry{Finding: f, Open: open}
	if i := slices.IndexFunc(r.Scenarios, f.isOf); i >= 0 {
		e.Description = r.Scenarios[i].Description
	}
	for _, m := range f.Failure.Timeline {
		if m.Kind == MomentStep {
			e.Steps = append(e.Steps, m.Text)
		}
	}
	return e
}

func (f Finding) isOf(s Scenario) bool { return f.Profile == s.Profile && f.Scenario == s.Name }

type entry struct {
	Scenario
	Anchor   string
	Standing Result
	Open     bool
	// Asks holds the scenario's requirements, without their links.
	Asks     []requirement
	Findings []Finding
}

func entries(r *Report) []entry {
	list := make([]entry, len(r.Scenarios))
	for i, s := range r.Scenarios {
		e := entry{Scenario: s, Anchor: s.id(), Standing: s.Result}
		for _, id := range s.Requirements {
			e.Asks = append(e.Asks, requirement{ID: id, Text: r.profile(s.Profile).Requirements[id]})
		}
		for _, f := range r.replayFindings() {
			if f.isOf(s) {
				e.Findings = append(e.Findings, f)
			}
		}
		if s.Result == Pass && e.Findings != nil {
			e.Standing = withFindings
		}
		list[i] = e
	}
	slices.SortStableFunc(list, func(a, b entry) int {
		return cmp.Compare(slices.Index(pageOrder, a.Standing), slices.Index(pageOrder, b.Standing))
	})
	for i := range min(len(list), openEntries) {
		list[i].Open = list[i].Result == Fail || list[i].Result == Error
	}
	return list
}

func standings(all []entry, keep func(entry) bool) (results []Result) {
	for _, e := range all {
		if keep(e) {
			results = append(results, e.Standing)
		}
	}
	return results
}

// A resultCount is also a part of a bar, which begins at X.
type resultCount struct {
	Result Result
	N, X   int
}

// countResults gives the worst first, and places the best at the left of a bar.
func countResults(results []Result) (counts []resultCount) {
	x := len(results)
	for _, result := range pageOrder {
		if n := len(slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r != result })); n > 0 {
			x -= n
			counts = append(counts, resultCount{result, n, x})
		}
	}
	return counts
}

type profileRow struct {
	Profile
	CoreBar, ExtendedBar bar
}

type bar struct {
	Text         string
	Width, Found int
	Parts        []resultCount
}

func newProfileRow(r *Report, p Profile, all []entry) profileRow {
	newBar := func(text string, level Level, results []Result) bar {
		results = append(results, standings(all, func(e entry) bool { return e.Profile == p.Name && e.Level == level })...)
		b := bar{Text: text, Width: len(results), Parts: countResults(results)}
		if i := slices.IndexFunc(b.Parts, func(part resultCount) bool { return part.Result == withFindings }); i >= 0 {
			b.Found = b.Parts[i].N
		}
		return b
	}
	var checks []Result
	if p.Name == CheckProfile {
		checks = r.checkResults()
	}
	return profileRow{p, newBar(p.CoreText(), Core, checks), newBar(p.Extended.String(), Extended, nil)}
}

type requirementTable struct {
	Profile string
	Rows    []requirement
}

type requirement struct {
	ID, Text string
	// Standing is empty if nothing was run for it.
	Standing Result
	Note     string
	// Links lead to its scenarios or findings, worst first.
	Links []link
}

type link struct{ Anchor, Name, Standing string }

// requirements lists also those that no scenario of this run names.
func requirements(r *Report, p Profile, all []entry) []requirement {
	byID := map[string]requirement{}
	for id := range p.Requirements {
		byID[id] = requirement{}
	}
	if p.Name == CheckProfile && r.Coverage != nil {
		for _, check := range r.Coverage.Checks {
			byID[check.Name] = checkRequirement(r, check)
		}
	}
	for _, e := range all {
		for _, id := range e.Requirements {
			if row := byID[id]; e.Profile == p.Name {
				row.Standing, row.Links = cmp.Or(row.Standing, e.Standing), append(row.Links, link{e.Anchor, e.Name, string(e.Standing)})
				byID[id] = row
			}
		}
	}
	var rows []requirement
	for _, id := range slices.SortedFunc(maps.Keys(byID), compareIDs) {
		row := byID[id]
		row.ID, row.Text = id, p.Requirements[id]
		rows = append(rows, row)
	}
	return rows
}

func checkRequirement(r *Report, check Check) requirement {
	row := requirement{Standing: r.checkResult(check), Note: check.Skipped}
	found := r.findingsOf(check)
	for _, f := range found {
		row.Links = append(row.Links, findingLink(f))
	}
	switch {
	case row.Standing == Skip && slices.ContainsFunc(found, CheckFinding.isUnproven):
		row.Standing = Result(Unproven)
	case row.Standing == Skip && r.judgedNoKind():
		row.Note = cmp.Or(row.Note, "no kind was judged")
	}
	return row
}

func findingLink(f CheckFinding) link { return link{"finding:" + f.ID, f.ID, f.Standing()} }

// compareIDs puts FE-2 before FE-10.
func compareIDs(a, b string) int {
	stem := func(id string) string { return strings.TrimRightFunc(id, unicode.IsDigit) }
	return cmp.Or(cmp.Compare(stem(a), stem(b)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}
