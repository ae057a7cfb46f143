package reports

import (
	"cmp"
	"fmt"
	"slices"
)

// FailureGroup is the scenarios that failed for one cause.
type FailureGroup struct {
	// Cause is empty if it is not known, and the group then has one scenario.
	Cause     string
	Scenarios []Scenario
}

// FailureGroups returns the scenarios that failed or ended in an error, the largest group first.
func (r *Report) FailureGroups() []FailureGroup {
	var groups []FailureGroup
	byCause := map[string]int{}
	for _, s := range r.Scenarios {
		if s.NotRun() || s.Result == Pass || s.Result == Skip || s.Result == KnownFailure {
			continue
		}
		cause := cmp.Or(s.Failure, &Failure{}).Cause
		i, seen := byCause[cause]
		if !seen || cause == "" {
			i, byCause[cause] = len(groups), len(groups)
			groups = append(groups, FailureGroup{Cause: cause})
		}
		groups[i].Scenarios = append(groups[i].Scenarios, s)
	}
	slices.SortStableFunc(groups, func(a, b FailureGroup) int { return len(b.Scenarios) - len(a.Scenarios) })
	return groups
}

// WarningGroup is a warning with the scenarios that gave it.
type WarningGroup struct {
	Warning
	// Scenarios holds each as "profile/name". It is empty for a warning about the run.
	Scenarios []string
}

// AllWarnings returns the warnings of the run and then of its scenarios, each distinct one once.
func (r *Report) AllWarnings() []WarningGroup {
	var groups []WarningGroup
	index := map[Warning]int{}
	add := func(warnings []Warning, scenario ...string) {
		for _, w := range warnings {
			if _, seen := index[w]; !seen {
				index[w] = len(groups)
				groups = append(groups, WarningGroup{Warning: w})
			}
			group := &groups[index[w]]
			group.Scenarios = appendNew(group.Scenarios, scenario...)
		}
	}
	add(r.Warnings)
	for _, s := range r.Scenarios {
		add(s.Warnings, s.id())
	}
	return groups
}

// Title reads as "panic in e2e/scale and 2 more".
func (g WarningGroup) Title() string {
	switch len(g.Scenarios) {
	case 0:
		return g.Kind
	case 1:
		return g.Kind + " in " + g.Scenarios[0]
	}
	return fmt.Sprintf("%s in %s and %d more", g.Kind, g.Scenarios[0], len(g.Scenarios)-1)
}

func (s Scenario) id() string { return s.Profile + "/" + s.Name }
