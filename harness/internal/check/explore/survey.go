package explore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reconform/reconform/harness/internal/base/article"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/check/trial"
	"github.com/reconform/reconform/harness/internal/engine/schedule"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/project/samples"
)

// maxSurveyed is how many of a kind's samples are tried in the search for one to start from, once one of them has made the operator work.
const maxSurveyed = 4

// survey finds a sample that makes the operator work, learns its pace and its noise from that, and plans the kind's histories.
func (e *explorer) survey(ctx context.Context, k *kind) {
	if !k.isWatched && (k.given == 0 || k.isForeign) {
		k.isIgnored, k.note = true, "the operator does not watch it"
		if k.given == 0 {
			k.note += ", and it has no sample"
		}
		return
	}
	k.setting = ownSetting(k.samples)
	if admitted := admittedSetting(e.Project.Manifests, k.crd); admitted.namespace != "" {
		// A second namespace would be one that the webhooks do not see.
		k.setting, k.facts.SeesAllNamespaces = admitted, false
	}
	best, tried := e.trySamples(ctx, k)
	if k.base != nil && fitnessOf(best) != working && fitnessOf(best) != fatal && !best.Now().Crashed() {
		if t := e.findSetting(ctx, k, fitnessOf(best)); t != nil {
			// What went wrong while something was missing is no fault of the input's.
			best, tried = t.Record, append(onlyEvident(tried), t)
			k.note = "it is tried" + k.setting.String()
		}
	}
	// Any example may have a Secret or a Namespace that the operator only reads.
	if k.isForeign && fitnessOf(best) <= ignored && !best.Now().Crashed() && ctx.Err() == nil {
		k.isIgnored, k.note = true, "the operator does nothing for its samples"
		return
	}
	e.noteUnusedInput(k)
	k.learnWhetherInternal(best)
	allowForTimers := func(ctx context.Context) {
		if !e.learnTimers(ctx, k, best) {
			return
		}
		if !k.hasBaseAmong(k.samples) {
			k.samples, k.given = slices.Insert(k.samples, 0, *k.base), k.given+1
		}
		k.base = nil
		best, tried = e.trySamples(ctx, k)
	}
	if k.base != nil && fitnessOf(best) > childless {
		allowForTimers(ctx)
	}
	begin := func(ctx context.Context) {
		e.begin(ctx, k, best)
		for _, t := range tried {
			e.review(k, planned{}, t)
		}
	}
	if k.base == nil || fitnessOf(best) > childless || !k.isWatched || k.isForeign || best.Now().Crashed() {
		begin(ctx)
		return
	}
	// The search is long and often in vain, so the kinds that work already get their best histories first.
	k.note = "the budget ran out before an input was found that makes the operator create anything"
	k.plan(1)
	e.queue.Push(schedule.Task{Group: k.name(), Rank: substituteRank, Run: func(ctx context.Context) {
		note := ""
		allowForTimers(ctx)
		if k.base != nil && fitnessOf(best) <= childless {
			if substitute, t, field := e.findSubstitute(ctx, k, *k.base); substitute != nil {
				k.base, best, tried = substitute, t.Record, append(tried, t)
				note = "no sample makes the operator create anything, so the histories start from one with " + field + " set"
			}
		}
		if ctx.Err() == nil {
			k.plan(-1)
			k.note = note
		}
		begin(ctx)
	}})
}

func (k *kind) hasBaseAmong(some []samples.Sample) bool {
	return k.base != nil && slices.ContainsFunc(some, func(s samples.Sample) bool { return s.Unstructured == k.base.Unstructured })
}

func onlyEvident(trials []*trial.Trial) []*trial.Trial {
	for _, t := range trials {
		t.Sightings = slices.DeleteFunc(t.Sightings, func(s trial.Sighting) bool { return !s.Certain })
	}
	return trials
}

// noteUnusedInput says what of the samples is left out.
func (e *explorer) noteUnusedInput(k *kind) {
	if k.unusedSamples > 0 {
		e.notes.addLimit(fmt.Sprintf("%s has %d samples, of which the first %d are used; --sample chooses others",
			k.name(), k.given+k.unusedSamples, k.given))
	}
	for _, sample := range k.samples[:k.given] {
		if unknown := k.prune(history.AsInput(sample.Unstructured)); len(unknown) > 0 {
			e.notes.addLimit(fmt.Sprintf("%s:%d: the schema of %s has no %s, so that is left out",
				sample.File, sample.Line, k.name(), strings.Join(unknown, ", ")))
		}
	}
}

// trySamples sets the kind's base, and returns what came of creating it.
func (e *explorer) trySamples(ctx context.Context, k *kind) (best execute.Record, tried []*trial.Trial) {
	for i, sample := range k.samples {
		if k.base != nil && fitnessOf(best) > childless && i >= maxSurveyed {
			break
		}
		// A kind that is linked with others more likely lacks one of them than a better sample.
		isLinked := (len(k.links) > 0 || len(k.referrers) > 0) && !best.Now().IsBlocked()
		if isLinked && k.base != nil && fitnessOf(best) <= childless && i > 0 && sample.Unstructured != k.model.Unstructured {
			continue
		}
		// The first sample shows how long the operator keeps trying.
		t, err := e.tryTwice(ctx, k.name(), func() *trial.Trial {
			t := k.quickTrial(k.creation(sample, sample.Object.Object), max(limits.Time.SurveyQuiet, k.leastQuiet))
			t.Checks, t.Pace.IgnoresRetries = e.chosen(isPassive), i > 0
			if i == 0 {
				t.Pace.FirstWrite = limits.Time.SurveyQuiet
			}
			return t
		})
		if err != nil {
			continue
		}
		tried = append(tried, t)
		fit, moreKinds := fitnessOf(t.Record), cmp.Compare(kindsMade(t.Record), kindsMade(best))
		// On a made-up object, the operator may seem untroubled only because it has stopped early, and in silence.
		stopsEarly := i >= k.given && moreKinds < 0 && fitnessOf(best) >= troubled
		// Lines that the log merely repeats are too weak a reason to give up a sample's fields.
		if i >= k.given && moreKinds == 0 && fitnessOf(best) == troubled && checks.Trouble(best.Now())+checks.WaitsFor(best, true) == "" {
			stopsEarly = true
		}
		if k.base == nil || !stopsEarly && cmp.Or(cmp.Compare(fit, fitnessOf(best)), moreKinds) > 0 {
			best, k.base = t.Record, &k.samples[i]
		}
		// A sample with an empty spec is mostly the scaffold's, and a later one may ask for more.
		spec, _ := sample.Object.Object["spec"].(inputs.Content)
		if fit == working && len(spec) > 0 {
			break
		}
	}
	return best, tried
}

// tryTwice gives a trial that has ended in an error a second run, as the error may have been its control plane's.
func (e *explorer) tryTwice(ctx context.Context, name string, build func() *trial.Trial) (*trial.Trial, error) {
	t := build()
	err := e.try(ctx, name, t)
	if err != nil && ctx.Err() == nil {
		t = build()
		err = e.try(ctx, name, t)
	}
	return t, err
}

// begin plans a kind's histories, given what came of creating its base.
func (e *explorer) begin(ctx context.Context, k *kind, base execute.Record) {
	k.baseRun, k.facts.ClockMoves = base, e.notes.realTime() == nil
	k.isActive = k.base != nil && fitnessOf(base) > ignored && base.Now().Exit == nil
	if !k.isActive {
		k.note = cmp.Or(k.note, whyIdle(k))
		// The project's own sample works in its authors' clusters, so what it fails on is something that this one lacks.
		if k.hasBaseAmong(k.samples[:k.given]) {
			k.mu.Lock()
			k.failures = base.Now().Retries
			k.mu.Unlock()
		}
		if k.base != nil && base.Now().Refusal == nil {
			e.schedule(k, e.share(e.planKind(k)))
		}
		return
	}
	k.memory.Keep(base)
	quiet, states := quietFor(base.Now().Writes), snapshot.Baseline{base.Now().State}
	again, err := e.tryTwice(ctx, k.name(), func() *trial.Trial {
		return k.quickTrial(base.History, max(quiet, k.leastQuiet, limits.Time.ThrottledQuiet))
	})
	if err == nil && again.Record.Now().State != nil && fitnessOf(again.Record) > ignored {
		k.memory.Keep(again.Record)
		// A pause that only one of the two has was the machine's.
		quiet, states = min(quiet, quietFor(again.Record.Now().Writes)), append(states, again.Record.Now().State)
	}
	k.mu.Lock()
	k.quiet, k.sample, k.failures = quiet, states, base.Now().Retries
	k.mu.Unlock()
	k.novelChildren(base.Now())
	e.learnSlim(ctx, k)
	if base.IsScheduled() {
		e.notes.addLimit("the operator acts on " + article.A(k.name()) + " only at set times, so the checks that compare two runs leave it out")
	}
	if checks.WaitsFor(base, true) != checks.WaitsFor(base, false) {
		e.queue.Push(schedule.Task{Group: k.name(), Rank: surveyRank, Run: func(ctx context.Context) { e.awaitReturn(ctx, k) }})
	}
	e.schedule(k, e.share(e.planKind(k)))
}

// awaitReturn finds out whether the operator comes back by itself to a base that it does not call ready.
func (e *explorer) awaitReturn(ctx context.Context, k *kind) {
	wait := limits.Time.Horizon
	if e.notes.realTime() != nil {
		wait = min(e.Patience, limits.Time.ConfirmPatience)
	}
	t := k.quickTrial(k.baseRun.With(history.WaitFor(wait)), max(k.quietPeriod(), limits.Time.ConfirmQuiet))
	if e.try(ctx, k.name(), t) == nil && checks.WaitsFor(t.Record, false) != "" {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.polls = true
	}
}

// quietFor is a period longer than any pause that the operator took before it created something.
func quietFor(writes []trace.Write) time.Duration {
	quiet := limits.Time.ExploreQuiet
	for i, w := range writes {
		if i > 0 && w.BySubject() && w.Created && !w.IsEvent() {
			if pause := w.Time.Sub(writes[i-1].Time); pause <= limits.Time.SurveyQuiet { // A longer one is what a history lingers for.
				quiet = max(quiet, pause*5/4)
			}
		}
	}
	return min(quiet, limits.Time.SurveyQuiet).Round(10 * time.Millisecond)
}
