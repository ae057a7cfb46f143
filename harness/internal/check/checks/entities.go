package checks

import (
	"fmt"
	"slices"

	"github.com/reconform/reconform/harness/internal/base/article"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/engine/noise"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

// This file judges what the operator's dependency holds, where no twin is compared.

// leftEntities finds what the instance has put into the dependency, and is still there after its deletion.
func leftEntities(r execute.Record, deleted string) []Problem {
	now := r.Now()
	// An entity may serve several objects, and nothing says which.
	isAboutAnother := func(s history.Step) bool { return s.Target != "" && s.Target != history.Instance }
	hasOthers := slices.ContainsFunc(r.Steps[r.Birth():], isAboutAnother)
	if now.Instance() != nil || now.IsBlocked() || hasOthers || r.Birth() > 0 && r.Steps[r.Birth()-1].Hurry {
		return nil
	}
	var details []string
	for _, key := range now.Entities {
		// An entity that comes only with the deletion is a stand-in, such as the one that answers for a missing backend.
		if r.HeldBeforeBirth()[key] == nil && r.Before().Now().Held[key] != nil {
			details = append(details, key.String()+" is still there")
		}
	}
	if details == nil {
		return nil
	}
	summary := "deleting " + deleted + " leaves entities behind in the operator's dependency"
	return []Problem{newProblem("entities stay", summary, firstFew(details)...).asOmission()}
}

// changedEntities finds what a step that has asked for nothing has changed in the dependency.
func (c *Case) changedEntities(r execute.Record) (problems []Problem) {
	before, now := r.Before().Now(), r.Now()
	if before.State == nil || now.State == nil || before.IsBlocked() || now.IsBlocked() {
		return nil
	}
	found := slices.DeleteFunc(snapshot.Baseline{before.State}.Differences(now.State), func(d snapshot.Difference) bool {
		return before.Held[d.Key] == nil && now.Held[d.Key] == nil
	})
	for _, d := range c.noise(now).Weigh(found) {
		if d.Weight != noise.Advice {
			summary := fmt.Sprintf("%s changes %s", article.A(d.Key.Kind), whenOf(r.Last()))
			problems = append(problems, newProblem(d.Key.Kind+" changes", summary, d.Describe(d.Key.String(), "the step before")))
		}
	}
	return joined(problems)
}
