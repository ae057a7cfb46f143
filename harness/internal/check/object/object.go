// Package object is the harness object Check, by which a kuttl case runs one of the checks. It also writes findings as such cases.
package object

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/trial"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/objects"
	"github.com/reconform/reconform/reports"
)

// Kind is the harness object Check.
var Kind = objects.NewBackgroundKind("Check", prepare)

func prepare(s *sandbox.Sandbox, spec v1alpha1.CheckSpec) (objects.Work[v1alpha1.CheckStatus], error) {
	r, err := newRequest(s, spec)
	return func(ctx context.Context) v1alpha1.CheckStatus {
		problems, err := r.run(ctx)
		status := v1alpha1.CheckStatus{Done: true, Verdict: v1alpha1.Holds}
		switch {
		case len(problems) > 0:
			status.Verdict, status.Message = v1alpha1.Violated, finding.Text(problems...)
		case err != nil:
			status.Verdict, status.Message = v1alpha1.Error, err.Error()
		}
		status.Message = s.Redactor.String(status.Message)
		return status
	}, err
}

// request is one application of a Check.
type request struct {
	v1alpha1.CheckSpec
	sandbox *sandbox.Sandbox
	// checks has the one that is named, if any.
	checks   []checks.Check
	instance *unstructured.Unstructured
	history  history.History
	control  *unstructured.Unstructured

	problems []finding.Problem
	// judged says that the check could have failed, and reason why it could not.
	judged bool
	reason string
}

func newRequest(s *sandbox.Sandbox, spec v1alpha1.CheckSpec) (r *request, err error) {
	r = &request{CheckSpec: spec, sandbox: s, instance: &unstructured.Unstructured{}}
	r.instance.SetGroupVersionKind(schema.FromAPIVersionAndKind(spec.Object.APIVersion, spec.Object.Kind))
	r.instance.SetNamespace(spec.Object.Namespace)
	r.instance.SetName(spec.Object.Name)
	if spec.Name != "" || spec.History != nil {
		check, err := checks.Find(spec.Name)
		if err != nil {
			return nil, err
		}
		r.checks = []checks.Check{check}
	}
	if spec.History != nil {
		if r.history, err = history.Parse(spec.History.Raw); err != nil {
			return nil, fmt.Errorf("history: %w", err)
		}
	}
	if spec.Control != nil {
		r.control = &unstructured.Unstructured{}
		if err := r.control.UnmarshalJSON(spec.Control.Raw); err != nil {
			return nil, fmt.Errorf("control: %w", err)
		}
	}
	return r, nil
}

func (r *request) run(ctx context.Context) ([]finding.Problem, error) {
	var err error
	if r.History != nil {
		err = r.runHistory(ctx)
	} else {
		err = r.runOnWritten(ctx)
	}
	if err == nil && !r.judged && r.checks != nil {
		err = errors.New("the check could not be carried out: " + cmp.Or(r.reason, r.checks[0].Unplanned, "it has nothing to judge"))
	}
	return r.problems, err
}

// counts reports whether a problem is one that the Check is about.
func (r *request) counts(p checks.Problem) bool {
	return r.Cause == "" || p.HasCause(r.Cause) || p.Masks
}

func (r *request) quiet() time.Duration { return cmp.Or(r.Quiet.Duration, limits.Time.ConfirmQuiet) }

func (r *request) newTrial(h history.History) *trial.Trial {
	patience := cmp.Or(r.Patience.Duration, limits.Time.ConfirmPatience)
	t := trial.Careful(h, r.quiet(), patience)
	t.Checks, t.Field = r.checks, r.Aspect
	t.Scrutiny = func(p checks.Problem) trial.Scrutiny {
		if !r.counts(p) {
			return trial.Scrutiny{}
		}
		return trial.Scrutiny{Patience: r.checks[0].Patience(patience), FreshTwins: true}
	}
	return t
}

// try runs a history, and the witness of any problem that needs one.
func (r *request) try(ctx context.Context, h history.History, lastOnly bool) (execute.Record, error) {
	t := r.newTrial(h)
	t.LastOnly = lastOnly
	if _, err := t.Drive(ctx, r.sandbox, nil); err != nil {
		return t.Record, err
	}
	return t.Record, r.take(ctx, t.Result)
}

func (r *request) take(ctx context.Context, result trial.Result) error {
	if len(result.Errors) > 0 {
		return errors.New(result.Errors[0])
	}
	for _, verdict := range result.Verdicts[r.Name] {
		r.judged, r.reason = r.judged || verdict.Judged || verdict.Effect == reports.NoEffect, cmp.Or(verdict.Reason, r.reason)
	}
	for _, s := range result.Sightings {
		if r.counts(s.Problem) && !s.Tentative {
			r.problems = append(r.problems, told(s))
		}
	}
	i := slices.IndexFunc(result.Sightings, func(s trial.Sighting) bool { return r.counts(s.Problem) && s.Tentative })
	if i < 0 || r.problems != nil {
		return nil
	}
	witness := r.newTrial(result.Sightings[i].Witness)
	if _, err := witness.Drive(ctx, r.sandbox, nil); err != nil {
		return err
	}
	witness.Sightings = slices.DeleteFunc(witness.Sightings, func(s trial.Sighting) bool { return s.Tentative })
	return r.take(ctx, witness.Result)
}

// told puts the steps before a problem's details, as `reconform check` prints them.
func told(s trial.Sighting) finding.Problem {
	p := s.Problem.Problem
	p.Details = slices.Concat(reports.Numbered(s.History.Story(nil)), p.Details)
	return p
}

// raceRuns is how often a history must have run without a race before the Check holds.
const raceRuns = 8

// runHistory judges the history that the Check carries.
func (r *request) runHistory(ctx context.Context) error {
	record, err := r.try(ctx, r.history, true)
	for n := 1; r.checks[0].JudgesRaces && n < raceRuns && err == nil && r.problems == nil; n++ {
		record, err = r.try(ctx, r.history, true)
	}
	refusal := record.Now().Refusal
	// The check itself says whether the refusal of a deletion is a fix.
	if err != nil || refusal == nil || r.problems != nil || r.judged && record.Last().Is(history.Delete, history.Instance) {
		return err
	}
	if !record.Last().Target.IsInstance() || apiclient.IsUnknownField(refusal.Error()) || !r.checks[0].FixedByRefusal {
		return outOfDate(refusal)
	}
	// To refuse an input is one way to fix what it led to. A schema that has moved on refuses it too, and the control with it.
	if record.Last().Verb == history.Create && r.control != nil {
		x, err := execute.New(r.sandbox, execute.Options{})
		if err != nil {
			return err
		}
		controlRefusal, err := x.DryRun(ctx, r.control)
		if err != nil {
			return err
		}
		if controlRefusal != nil {
			return outOfDate(controlRefusal)
		}
	}
	r.judged = true
	return nil
}

func outOfDate(refusal error) error {
	return fmt.Errorf("the case is out of date, and no longer tests anything; bring its objects up to date: %w", refusal)
}
