package explore

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/trial"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/reports"
)

// This file finds out which findings a change has brought. Each is run on the base, and so is each other input that has shown its cause:
// the change may have brought the same fault to another field. The budget does not bound that, so a slow machine gives the same answer.

// baseRuns is how often a finding must fail to show on the base before it is new. A bug there may need a race.
var baseRuns = map[reports.FindingLevel]int{reports.Bug: 8, reports.Advice: 2}

// inquiry is into one finding.
type inquiry struct {
	confirmed
	// absent has the other inputs that do not show it on the base.
	absent []suspicion
	err    error
}

func (e *explorer) findOrigins(ctx context.Context) {
	var all []*inquiry
	for _, found := range e.findings.confirmed {
		if found.Known == "" && !e.isWithdrawn(found) {
			all = append(all, &inquiry{confirmed: found})
		}
	}
	if all == nil || ctx.Err() != nil {
		return
	}
	e.Status(fmt.Sprintf("running %d findings on %s", len(all), e.Base.Name))
	err := e.Base.Build(ctx)
	if err == nil {
		e.announce("the base")
		_, err = e.on(ctx, e.Base.Project, func() { sideBySide(e, all, func(q *inquiry) { e.askBase(ctx, q) }) })
	}
	if err == nil && slices.ContainsFunc(all, func(q *inquiry) bool { return q.absent != nil }) {
		e.announce("the change")
		_, err = e.on(ctx, e.Project, func() { sideBySide(e, all, func(q *inquiry) { e.askAgain(ctx, q) }) })
	}
	for _, q := range all {
		if cause := cmp.Or(err, q.err); cause != nil && (q.Origin == "" || q.absent != nil) {
			q.Origin = ""
			q.Details = append(slices.Clip(q.Details), "it counts as new, since it could not be compared with the base")
			e.notes.addError(fmt.Sprintf("comparing with the base: %.2000s", cause))
		}
		e.findings.confirmed[q.ID] = q.confirmed
	}
}

// askBase sets the origin by the finding's own history. If that exists, it goes on to the other inputs.
func (e *explorer) askBase(ctx context.Context, q *inquiry) {
	inputs := e.inputsOf(q.confirmed)
	isThere, err := e.showsOnBase(ctx, inputs[0])
	if q.err = err; err != nil {
		return
	}
	if q.Origin = reports.New; !isThere {
		return
	}
	q.Origin = reports.Existing
	for _, s := range inputs[1:] {
		t := s.kind.quickTrial(e.forBase(s.witness()), max(s.kind.quietPeriod(), limits.Time.ThrottledQuiet))
		t.Checks, t.LastOnly, t.Memory = []checks.Check{e.check(s.Check)}, true, &trial.Memory{}
		s.from.inform(s.kind, t)
		if e.cluster.run(ctx, q.ID, t) == nil && slices.ContainsFunc(t.Sightings, s.isAlike) {
			continue
		}
		s.History = s.witness()
		if isThere, q.err = e.showsOnBase(ctx, s); !isThere {
			q.absent = append(q.absent, s)
		}
		if q.err != nil {
			return
		}
	}
}

// inputsOf lists a finding's own history and then, for a bug, one other for each field that has led to it.
func (e *explorer) inputsOf(found confirmed) []suspicion {
	own := found.suspicion
	inputs, seen := []suspicion{own}, sets.New[string]()
	for _, s := range e.findings.occurrences[own.cause] {
		if id := s.kind.name() + " " + s.from.origin(); found.Level == reports.Bug && !s.Tentative && !seen.Has(id) {
			seen.Insert(id)
			inputs = append(inputs, s)
		}
	}
	// A passive check's cause is one place in the code. That a new field leads there too does not make it new.
	isNew := func(s suspicion) bool { return e.forBase(s.History).Digest() != s.History.Digest() }
	if old := slices.DeleteFunc(slices.Clone(inputs), isNew); e.check(own.Check).Passive && len(old) > 0 {
		return old
	}
	return inputs
}

// isAlike is true of a sighting on another version, where the place may have moved. A milder one does not count.
func (s suspicion) isAlike(seen trial.Sighting) bool {
	return seen.Check == s.Check && seen.HasCause(s.Cause) && !seen.Tentative && (seen.Level == reports.Bug || seen.Level == s.Level)
}

func (e *explorer) showsOnBase(ctx context.Context, s suspicion) (bool, error) {
	standings, err := finding.Confirm(ctx, []cause{s.cause}, baseRuns[s.Level], func(int, []cause) (map[cause]finding.Outcome, error) {
		t := e.carefulTrial(s, e.forBase(s.History), nil)
		scrutiny := trial.Scrutiny{Patience: e.check(s.Check).Patience(e.Patience), FreshTwins: !e.check(s.Check).AnyInput}
		t.Scrutiny = func(p checks.Problem) trial.Scrutiny {
			return map[bool]trial.Scrutiny{true: scrutiny}[p.HasCause(s.Cause)]
		}
		if err := e.cluster.run(ctx, s.cause.id, t); err != nil {
			return nil, err
		}
		// A run that explains the problem away, or whose input is refused, is only one run without it. The next may show it.
		outcome := finding.Absent
		if slices.ContainsFunc(t.Sightings, s.isAlike) {
			outcome = finding.Recurred
		}
		return map[cause]finding.Outcome{s.cause: outcome}, nil
	})
	return standings[s.cause] == finding.Confirmed, err
}

// forBase takes the fields out of a history that the base does not have. They may be in it only because a sample has them now.
func (e *explorer) forBase(h history.History) history.History {
	pruned := h.First(0)
	for i, step := range h.Steps {
		k := slices.IndexFunc(e.others, func(k *kind) bool { return step.Target != "" && k.defines(h.Objects[step.Target]) })
		if k < 0 || !step.Is(history.Create, step.Target) && !step.Is(history.Patch, step.Target) {
			pruned = pruned.With(step)
			continue
		}
		content := h.First(i + 1).Content(step.Target).DeepCopy()
		isWhole := len(e.others[k].prune(content)) == 0
		switch {
		case step.Verb == history.Create && !slices.ContainsFunc(pruned.Steps, func(s history.Step) bool { return s.Target == step.Target }):
			pruned = pruned.WithObject(step.Target, content).With(step)
		case step.Verb == history.Create || isWhole && reflect.DeepEqual(pruned.Content(step.Target), h.First(i).Content(step.Target)):
			pruned = pruned.With(step)
		default:
			pruned = pruned.Updating(step.Target, content)
			pruned.Steps[i].Hurry = step.Hurry
		}
	}
	return pruned
}

// askAgain confirms the inputs that do not show a finding on the base, as they have had only a quick look. The first that recurs takes its place.
func (e *explorer) askAgain(ctx context.Context, q *inquiry) {
	for _, s := range q.absent {
		standings, err := finding.Confirm(ctx, []cause{s.cause}, confirmRuns, func(_ int, open []cause) (map[cause]finding.Outcome, error) {
			t := e.carefulTrial(s, s.History, open)
			if err := e.cluster.run(ctx, q.ID, t); err != nil {
				return nil, err
			}
			i := slices.IndexFunc(t.Sightings, func(seen trial.Sighting) bool { return e.causeOf(s.kind, seen.Problem) == s.cause && !seen.Tentative })
			if i < 0 {
				return nil, nil
			}
			s.Sighting = t.Sightings[i]
			q.confirmed = e.newFinding(s, q.ID, t.Pace.Quiet)
			q.Origin, q.Details = reports.New, append(q.Details, "the base has the same fault, but not for this input")
			return map[cause]finding.Outcome{s.cause: finding.Recurred}, nil
		})
		if q.err = cmp.Or(q.err, err); standings[s.cause] == finding.Confirmed {
			q.absent = nil
			return
		}
	}
}
