package explore

import (
	"context"
	"slices"
	"time"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/trial"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/reports"
)

const (
	// confirmRuns is how often a problem may fail to show before it is left unconfirmed.
	confirmRuns = 3
	// slowTimerFactor makes the default patience outlast a timer of two minutes.
	slowTimerFactor = 11
)

// shrinkTries bounds the runs that are spent on making one finding smaller.
var shrinkTries = map[reports.FindingLevel]int{reports.Bug: 6, reports.Advice: 2}

// confirm shrinks the history of some suspicions, and runs it again on a restarted operator, with nothing remembered and with patience.
// If the shrunk history does not show them, the whole one gets its turn.
func (e *explorer) confirm(ctx context.Context, group []suspicion) {
	first := group[0]
	k, check := first.kind, e.check(first.Check)
	var causes []cause
	byCause := map[cause]suspicion{}
	for _, s := range group {
		if check.AnyInput && !k.lacksEffect(s.Cause) {
			e.settle(s, finding.Refuted, nil)
			continue
		}
		causes, byCause[s.cause] = append(causes, s.cause), s
	}
	if causes == nil {
		return
	}
	histories := []history.History{e.shrink(ctx, group), first.witness(), first.History}
	if first.Tentative {
		histories[2] = first.Witness
	}
	// A written case fails if one of its companions is refused, and would do so after a fix too.
	for i, h := range histories {
		histories[i] = h.Without(func(s history.Step) bool { return first.Record.HasRefused(s.Target) })
	}
	var others []trial.Sighting
	standings, err := finding.Confirm(ctx, causes, confirmRuns, func(completed int, open []cause) (map[cause]finding.Outcome, error) {
		t := e.carefulTrial(first, histories[completed], open)
		if err := e.try(ctx, k.name()+" "+first.cause.id, t); err != nil {
			return nil, err
		}
		if t.Exit != nil {
			return nil, t.Exit
		}
		// Shrinking may have taken away what the operator needs. That it then waits says nothing of the whole history.
		if completed == 0 && histories[0].Digest() != histories[1].Digest() {
			t.Sightings = slices.DeleteFunc(t.Sightings, func(s trial.Sighting) bool { return s.Waits != "" })
		}
		outcomes, further := e.outcomes(t, byCause, open)
		others = append(others, further...)
		return outcomes, nil
	})
	for _, c := range causes {
		e.settle(byCause[c], standings[c], err)
	}
	if !first.isSecondHand {
		e.suspectSecondHand(first, others)
	}
}

// outcomes says what a careful trial has shown of the open causes, and records those that have recurred.
// It also returns its other sightings.
func (e *explorer) outcomes(t *trial.Trial, byCause map[cause]suspicion, open []cause) (map[cause]finding.Outcome, []trial.Sighting) {
	outcomes := map[cause]finding.Outcome{}
	sightings := slices.DeleteFunc(slices.Clone(t.Sightings), func(s trial.Sighting) bool { return s.Tentative })
	for _, c := range open {
		s := byCause[c]
		isAbout := func(p checks.Problem) bool { return p.HasCause(s.Cause) && p.Place == s.Place }
		i := slices.IndexFunc(sightings, func(seen trial.Sighting) bool { return e.causeOf(s.kind, seen.Problem) == c })
		switch {
		case i >= 0:
			outcomes[c] = finding.Recurred
			s.Sighting = sightings[i]
			e.record(s, t.Pace.Quiet)
			sightings = slices.Delete(sightings, i, i+1)
		case slices.ContainsFunc(sightings, func(seen trial.Sighting) bool { return isAbout(seen.Problem) }):
			// It has turned out to follow from another problem, or to have another level. That one is followed up in its place.
			outcomes[c] = finding.Explained
		case slices.ContainsFunc(t.Explained, isAbout):
			outcomes[c] = finding.Explained
			s.kind.noteSlow(e.check(s.Check))
		}
	}
	return outcomes, sightings
}

func (k *kind) noteSlow(c checks.Check) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.hasTimer = k.hasTimer || c.AwaitsTimer
}

func (e *explorer) suspectSecondHand(first suspicion, sightings []trial.Sighting) {
	var all []suspicion
	for _, sighting := range sightings {
		s := suspicion{Sighting: sighting, cause: e.causeOf(first.kind, sighting.Problem), kind: first.kind, from: first.from, isSecondHand: true}
		if s.Waits != "" {
			s.kind.addOmission(s)
		} else {
			all = append(all, s)
		}
	}
	e.claim(all)
}

// settle ends a confirmation. If it has come to nothing, the other histories that have shown the cause meanwhile get their turn.
func (e *explorer) settle(s suspicion, standing finding.Standing, err error) {
	if standing == finding.Unconfirmed && s.Level == reports.Bug && !s.isEvidence() {
		s.kind.slowDown(limits.Time.ThrottledQuiet) // The likeliest reason is that the history looked too early.
	}
	e.claim(e.findings.settle(&e.ledger, s, standing, err))
}

// shrink returns the smallest history that it finds to show all of some suspicions at a quick look.
func (e *explorer) shrink(ctx context.Context, group []suspicion) history.History {
	first := group[0]
	k, witness := first.kind, first.witness()
	shows := func(h history.History) bool {
		t := k.quickTrial(h, max(k.quietPeriod(), limits.Time.ThrottledQuiet))
		t.Checks, t.LastOnly = []checks.Check{e.check(first.Check)}, true
		first.from.inform(k, t)
		// A smaller history may fail in any way, and that is no error of the run.
		if e.cluster.run(ctx, k.name()+" "+first.cause.id, t) != nil {
			return false
		}
		return !slices.ContainsFunc(group, func(s suspicion) bool {
			return !slices.ContainsFunc(t.Sightings, func(seen trial.Sighting) bool {
				return e.causeOf(k, seen.Problem) == s.cause && !seen.Tentative
			})
		})
	}
	// Whatever is taken from an input that changes nothing, it still changes nothing.
	if e.check(first.Check).AnyInput || !first.Certain && !shows(witness) {
		return witness
	}
	return witness.Shrink(shrinkTries[first.Level], shows)
}

func (e *explorer) carefulTrial(s suspicion, h history.History, open []cause) *trial.Trial {
	k, check := s.kind, e.check(s.Check)
	t := trial.Careful(h, max(2*k.quietPeriod(), limits.Time.ConfirmQuiet), e.Patience)
	t.Checks, t.Knowledge, t.Restart, t.Pace.Children = []checks.Check{check}, k.knowledge(), true, k.expectedChildren
	s.from.inform(k, t)
	patience := check.Patience(e.Patience)
	if check.AwaitsTimer && s.Level == reports.Bug {
		// What the budget has left goes to outlasting a slower timer. The written case does not wait so long.
		longest := slowTimerFactor * e.Patience
		k.mu.Lock()
		if !k.hasTimer {
			longest = min(longest, time.Until(e.deadline))
		}
		k.mu.Unlock()
		patience = max(patience, longest.Round(time.Second))
	}
	t.Scrutiny = func(p checks.Problem) trial.Scrutiny {
		if !slices.Contains(open, e.causeOf(k, p)) {
			return trial.Scrutiny{}
		}
		return trial.Scrutiny{Patience: patience, FreshTwins: !check.AnyInput}
	}
	return t
}
