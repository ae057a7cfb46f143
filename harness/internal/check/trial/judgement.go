package trial

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
)

// judgement is what the checks have made of one step.
type judgement struct {
	record   execute.Record
	checks   []checks.Check
	verdicts []checks.Verdict
	// scrutiny has what each problem has withstood, by its check and cause.
	scrutiny map[[2]string]Scrutiny
	// waited is the time that the operator has had for the problems that it was given any for.
	waited time.Duration
}

func keyOf(p checks.Problem) [2]string { return [2]string{p.Check, p.Cause} }

func (j *judgement) problems() (all []checks.Problem) {
	for _, v := range j.verdicts {
		all = append(all, v.Problems...)
	}
	return all
}

// judge replaces a judgement's verdicts, and notes the problems that have gone as explained.
func (t *Trial) judge(j *judgement, record execute.Record) {
	earlier := j.problems()
	c := &checks.Case{Record: record, Field: t.Field, Knowledge: t.Knowledge, Invariants: t.executor.Invariants()}
	c.Twin = func(h history.History) []execute.Record { return t.twinRecords(h, record) }
	j.record, j.verdicts = record, nil
	for _, check := range j.checks {
		j.verdicts = append(j.verdicts, check.Judge(c))
	}
	for _, p := range earlier {
		stands := slices.ContainsFunc(j.problems(), func(now checks.Problem) bool { return now.Check == p.Check && now.HasCause(p.Cause) })
		if !stands && !record.Now().Crashed() {
			t.Explained = append(t.Explained, p)
		}
	}
}

// await gives the operator its time to put the problems of a step right. A problem that an earlier step has shown is not waited for again.
func (t *Trial) await(ctx context.Context, j *judgement, earlier []*judgement) error {
	if t.Scrutiny == nil {
		return nil
	}
	var patience time.Duration
	awaited := sets.New[[2]string]()
	for _, p := range j.problems() {
		isOld := slices.ContainsFunc(earlier, func(e *judgement) bool {
			return slices.ContainsFunc(e.problems(), func(old checks.Problem) bool { return keyOf(old) == keyOf(p) && old.Level == p.Level })
		})
		if isOld {
			continue
		}
		scrutiny := t.Scrutiny(p)
		if p.Lasting || p.Tentative {
			scrutiny.Patience = 0
		}
		j.scrutiny[keyOf(p)] = scrutiny
		if scrutiny.Patience > 0 {
			patience = max(patience, scrutiny.Patience)
			awaited.Insert(keyOf(p))
		}
	}
	if patience == 0 {
		return nil
	}
	var err error
	j.waited, err = t.executor.Await(ctx, patience, func(record execute.Record) bool {
		t.judge(j, record)
		// An operator that seems to wait may be in the middle of a rollout. Where an hour costs no time, it gets all of that.
		stands := func(p checks.Problem) bool { return awaited.Has(keyOf(p)) && (p.Waits == "" || t.executor.SkipsTime()) }
		return !slices.ContainsFunc(j.problems(), stands)
	})
	if ctx.Err() != nil {
		t.judge(j, t.executor.Record())
	}
	return err
}

// lacksPatience reports whether a step has a problem that the operator has not had its time to put right.
func (t *Trial) lacksPatience(j *judgement) bool {
	return t.Scrutiny != nil && slices.ContainsFunc(j.problems(), func(p checks.Problem) bool {
		return !p.Lasting && !p.Tentative && j.scrutiny[keyOf(p)].Patience < t.Scrutiny(p).Patience
	})
}

// note adds a step's verdicts to the Result. Of a problem that several steps show, the first counts.
func (t *Trial) note(j *judgement) {
	for i, verdict := range j.verdicts {
		name := j.checks[i].Name
		t.Verdicts[name] = append(t.Verdicts[name], verdict)
		for _, p := range verdict.Problems {
			t.exitReported = t.exitReported || j.record.Now().Exit != nil
			isKnown := slices.ContainsFunc(t.Sightings, func(s Sighting) bool {
				return keyOf(s.Problem) == keyOf(p) && s.Place == p.Place && s.Level == p.Level
			})
			if !isKnown {
				t.Sightings = append(t.Sightings, Sighting{p, j.record.History, j.scrutiny[keyOf(p)], j.waited, j.record})
			}
		}
	}
}
