package object

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/trial"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/sandbox"
)

// runOnWritten judges an object that the case has written. A passive check looks at it as it is. For the histories that a check plans,
// the object is cleared away, and afterwards created again.
func (r *request) runOnWritten(ctx context.Context) error {
	if r.checks == nil && !r.Clear {
		r.sandbox.AwaitQuiet(ctx, sandbox.Pace{Silence: r.quiet(), GivesUp: true})
		return nil
	}
	present := r.newTrial(history.History{})
	present.Checks = slices.DeleteFunc(slices.Clone(r.checks), func(c checks.Check) bool { return !c.Passive })
	x, err := present.Adopt(ctx, r.sandbox, r.instance)
	if err != nil {
		return err
	}
	written := present.Record
	refusal := written.Now().Refusal
	present.Sightings = slices.DeleteFunc(present.Sightings, func(s trial.Sighting) bool { return s.Tentative })
	if err := r.take(ctx, present.Result); err != nil || r.problems != nil {
		return err
	}
	switch {
	case r.checks == nil:
	case errors.Is(refusal, execute.ErrNotWritten):
		return refusal
	case refusal != nil:
		// To refuse an input is one way to fix what it led to.
		r.judged = true
	case r.checks[0].Passive && (r.checks[0].Plan == nil || r.checks[0].NeedsSurvey || written.Now().Instance() == nil):
		r.judged = true
	default:
		if err := x.Clear(ctx); err != nil {
			return err
		}
		if err := r.runPlanned(ctx, written.History); err != nil || r.Clear || written.Now().Instance() == nil {
			return err
		}
		return restore(ctx, x, written.Afresh())
	}
	if r.Clear {
		return x.Clear(ctx)
	}
	return nil
}

func restore(ctx context.Context, x *execute.Executor, h history.History) error {
	err := x.Begin(ctx, h)
	for err == nil && !x.Done() {
		err = x.Next(ctx)
	}
	return err
}

// runPlanned tries the histories of the aspect that is asked for, until one shows a problem.
func (r *request) runPlanned(ctx context.Context, written history.History) error {
	if r.checks[0].Plan == nil {
		if written.Last().Verb != history.Patch {
			return errors.New("the test has not updated the object")
		}
		_, err := r.try(ctx, written.First(len(written.Steps)-1).Afresh().With(written.Last()), true)
		return err
	}
	created, err := r.prepare(ctx, written.Afresh())
	if err != nil {
		return err
	}
	if refusal := created.Now().Refusal; refusal != nil {
		return fmt.Errorf("the object cannot be created afresh: %w", refusal)
	}
	facts, err := r.facts(ctx, created.Now().Target)
	if err != nil {
		return err
	}
	plan := r.checks[0].Plan(checks.Input{Record: created, Aspect: r.Aspect, Facts: facts})
	for ; len(plan) > 0 && r.problems == nil && err == nil; plan = plan[1:] {
		switch next := plan[0]; {
		case !next.Matches(r.Aspect):
		case next.Then == nil:
			_, err = r.try(ctx, next.History, next.LastOnly)
		default:
			var clean execute.Record
			if clean, err = r.prepare(ctx, next.History); err == nil {
				plan = append(plan, next.Then(clean)...)
			}
		}
	}
	return err
}

// prepare runs a history that is not judged.
func (r *request) prepare(ctx context.Context, h history.History) (execute.Record, error) {
	t := r.newTrial(h)
	t.Checks = nil
	_, err := t.Drive(ctx, r.sandbox, nil)
	return t.Record, cmp.Or(err, r.sandbox.Err())
}

func (r *request) facts(ctx context.Context, instance tap.Ref) (checks.Facts, error) {
	crd, err := execute.DefinitionOf(ctx, r.sandbox.Host, instance)
	if err != nil {
		return checks.Facts{}, err
	}
	return checks.FactsOf(crd, r.sandbox.Processes()[0]), nil
}
