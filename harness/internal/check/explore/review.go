package explore

import (
	"context"
	"fmt"
	"slices"

	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/check/trial"
	"github.com/reconform/reconform/harness/internal/engine/schedule"
)

func (k *kind) plan(histories int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.planned += histories
}

func (e *explorer) schedule(k *kind, plan []planned) {
	k.plan(len(plan))
	tasks := make([]schedule.Task, len(plan))
	for i, p := range plan {
		tasks[i] = schedule.Task{Group: k.name(), Rank: e.rankOf(k, p), Run: func(ctx context.Context) { e.take(ctx, k, p) }}
		e.countKnown(k, p, 1)
	}
	e.queue.Push(tasks...)
}

// explore runs a planned history, and takes account of it.
func (e *explorer) explore(ctx context.Context, k *kind, p planned) {
	t, err := e.tryTwice(ctx, k.name()+" "+p.field(), func() *trial.Trial {
		t := k.quickTrial(p.build(), k.quietPeriod())
		t.Checks = e.chosen(func(c checks.Check) bool {
			return c.Passive || p.then == nil && p.isJudgedBy(c.Name)
		})
		t.LastOnly, t.Scrutiny = p.lastOnly, func(problem checks.Problem) trial.Scrutiny { return e.scrutiny(k, problem) }
		p.inform(k, t)
		return t
	})
	if err != nil {
		// What it has seen before the error is still worth a confirmation, although it has not been looked into.
		for i := range t.Sightings {
			t.Sightings[i].Scrutiny = trial.Scrutiny{}
		}
		e.suspect(k, p, t.Sightings)
		return
	}
	defer e.countKnown(k, p, -1)
	defer k.countRun()
	if p.variant.isSlim && t.Record.Birth() >= 0 && e.enlarge(k, p, t) {
		return
	}
	e.review(k, p, t)
	if refusal := t.Record.Now().Refusal; refusal != nil && t.Record.Last().Is(history.Create, history.Instance) {
		if p.variant.mayRepair {
			e.repair(ctx, k, p.variant)
		}
		if p.given != "" {
			e.notes.addLimit(fmt.Sprintf("%s: the sample was refused: %.300s", p.given, refusal))
		}
	}
	further := e.followUps(k, p, t)
	for i := range further {
		further[i].ledBy = p.origin()
	}
	e.schedule(k, further)
}

// rankOf puts first what tests a known finding, and then what tries a field that the change has added.
func (e *explorer) rankOf(k *kind, p planned) int {
	switch {
	case slices.ContainsFunc(e.known, func(known *known) bool { return known.favours(k, p) }):
		return knownRank
	case e.Base != nil && p.variant.Path.Under("spec") && !e.counterpart(k).hasField(p.field()):
		return min(p.rank, 0) + changedRank
	}
	return p.rank
}

// counterpart returns a kind as the project's other version has it. It has no fields if that lacks it.
func (e *explorer) counterpart(k *kind) *kind {
	i := slices.IndexFunc(e.others, func(other *kind) bool { return other.name() == k.name() && other.crd.Spec.Group == k.crd.Spec.Group })
	if i < 0 {
		return &kind{}
	}
	return e.others[i]
}

func (k *kind) countRun() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.ran++
}

// enlarge plans a slim variant at full size, if that is needed. It reports whether the slim one's verdicts are void.
func (e *explorer) enlarge(k *kind, p planned, t *trial.Trial) (isVoid bool) {
	v := p.variant
	isVoid, isNew := k.needsFullSize(v, t)
	v.isSlim = false
	if isNew {
		v.Rank, v.mayRepair = v.Rank+followUpDelay, false
	}
	if isVoid || isNew {
		e.schedule(k, []planned{e.planVariant(k, v)})
	}
	if isVoid {
		e.suspect(k, p, slices.DeleteFunc(t.Sightings, func(s trial.Sighting) bool { return !s.Certain }))
	}
	return isVoid
}

// inform tells a trial of the field that its history varies.
func (p planned) inform(k *kind, t *trial.Trial) {
	if p.field() == "" {
		return
	}
	t.Knowledge.Caveat = k.generator(p.variant.sample).Caveat(p.field())
	if p.variant.Meaningful {
		t.Field = p.field()
	}
}

// review takes account of what a trial has judged, and has what it has seen confirmed.
func (e *explorer) review(k *kind, p planned, t *trial.Trial) {
	if t.Exit != nil {
		e.notes.addError("the operator failed, and no check has judged that: " + t.Exit.Message)
	}
	e.notes.addVerdicts(t.Verdicts)
	field := p.field()
	// The labels and annotations of a custom resource are none of its fields.
	if p.variant.Path.Under("metadata") && !k.isForeign {
		field = ""
	}
	k.addEvidence(field, t.Result)
	e.suspect(k, p, t.Sightings)
	k.resume()
}

// followUps looks closer at an input that has made the operator do something new, and tries what a history did not get to.
func (e *explorer) followUps(k *kind, p planned, t *trial.Trial) (plan []planned) {
	r := t.Record
	if r.Birth() < 0 {
		return nil
	}
	if p.then != nil {
		return e.adopt(p.checks[0], p.then(r), max(0, p.rank-followUpDelay))
	}
	if v := p.variant; p.isInput && p.field() != "" && missedForward(t) {
		v.isForward, v.mayRepair = true, false
		plan = append(plan, e.planVariant(k, v))
	}
	if !p.isInput && !p.variant.isForward || p.variant.comesBack || fitnessOf(r.First(r.Birth()+1)) < troubled {
		return plan
	}
	in := checks.Input{Record: r, Field: p.field(), Unordered: p.variant.Unordered && p.isInput, IsNew: k.isNew, Facts: k.facts}
	if whole := p.variant; p.field() != "" {
		whole.isSlim = false
		in.Update = k.forward(whole)
	}
	rank := max(1, p.rank)
	applies := func(c checks.Check) bool {
		return c.Follow != nil && c.AppliesTo(r.History) && (c.OfParts || !r.IsPart())
	}
	for _, c := range e.chosen(applies) {
		plan = append(plan, e.adopt(c, c.Follow(in), rank+1)...)
	}
	if in.Novel = k.novelChildren(r.Frames[r.Birth()]); in.Novel != nil {
		plan = append(plan, e.planChecks(k, in, rank)...)
	}
	if p.field() != "" && p.isInput && k.isNew("further "+inputs.Show(p.variant.To)) {
		plan = append(plan, e.planFurther(k, p.variant, r.Frames[r.Birth()], in.Novel != nil)...)
	}
	return plan
}

// missedForward reports whether a variant's way to the sample was refused, so that the way from the sample has not been tried.
// A rule such as self >= oldSelf allows only one of the two.
func missedForward(t *trial.Trial) bool {
	r := t.Record
	back := r.Birth() + 1
	if len(r.Frames) <= back {
		return false
	}
	isExcused := func(s trial.Sighting) bool { return s.Excuses != nil && len(s.History.Steps) == back+1 }
	return r.Frames[back].Refusal != nil || slices.ContainsFunc(t.Sightings, isExcused)
}
