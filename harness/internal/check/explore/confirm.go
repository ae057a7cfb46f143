package explore

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/reports"
)

const (
	// slowTimerFactor makes the default patience outlast a timer of two minutes.
	slowTimerFactor = 11
)

// shrinkTries bounds the runs that are spent on making one finding smaller.
var shrinkTries = map[reports.FindingLevel]int{reports.Bug: 4, reports.Advice: 1}

// confirm repeats a suspicion with nothing remembered, shrinks it, and repeats it once more on a restarted
// operator and with patience. What is left is a finding. path is the field that its history has varied.
func (e *explorer) confirm(ctx context.Context, k *kind, path string, suspected history.Suspicion) {
	erred := false
	defer func() { e.ledger.release(k, suspected.Problem, ctx.Err() != nil, erred) }()
	// A repetition that has ended in an error refutes nothing.
	decide := func(h history.History, cause string, run history.Run) (history.Suspicion, bool) {
		s, found, ended := e.repeat(ctx, k, path, h, cause, run)
		erred = erred || !ended && ctx.Err() == nil
		return s, found
	}
	if e.ledger.isRefuted(k, suspected.Problem) {
		return
	}
	steady := k.pace()
	steady.Quiet = max(steady.Quiet, limits.Time.ThrottledQuiet)
	seen, ok := decide(suspected.History.Essence(), suspected.Cause, history.Run{Pace: steady, Hasty: true})
	if !ok && suspected.Level == reports.Bug {
		k.slowDown() // The likeliest reason is that the history looked too early.
	}
	if !ok || e.ledger.joinFinding(k, path, suspected.Problem, seen.Problem) {
		return
	}
	candidates := []history.History{seen.History.Shrink(shrinkTries[seen.Level], func(h history.History) bool {
		s, ok, _ := e.repeat(ctx, k, path, h, seen.Cause, history.Run{Pace: steady, Hasty: true})
		return ok && s.Cause == seen.Cause && s.Level == seen.Level
	})}
	// An operator that is only slow would be waited for twice, so the whole history is tried again only where little waiting is involved.
	if seen.History.Steps[len(seen.History.Steps)-1].Check.Passive {
		candidates = append(candidates, seen.History)
	}
	patient := probe.Pace{Quiet: max(2*k.pace().Quiet, limits.Time.ConfirmQuiet), Patience: e.Patience}
	longest := patient
	awaitsTimer := seen.Level == reports.Bug && e.checks[seen.Check].AwaitsTimer()
	if awaitsTimer {
		// What the budget has left goes to outlasting a slower timer. The written case does not wait so long.
		wait := slowTimerFactor * e.Patience
		if !k.hasTimer.Load() {
			wait = min(wait, time.Until(e.deadline))
		}
		longest.Patience = max(e.Patience, wait/checks.TimerFactor).Round(time.Second / 10)
	}
	for _, h := range candidates {
		if found, ok := decide(h, seen.Cause, history.Run{Pace: longest, Restart: true}); ok {
			// The restart may have brought the problem forward, and the written case begins with none.
			found.History.Steps = append(slices.Clone(h.Steps[:len(h.Steps)-1]), found.History.Steps[len(found.History.Steps)-1])
			e.record(k, path, suspected.Problem, found, patient)
			return
		}
	}
	k.hasTimer.CompareAndSwap(false, awaitsTimer && !erred)
}

// repeat runs a history that ends in a check, and returns that check's problem: the one with the given cause, or else its first.
func (e *explorer) repeat(ctx context.Context, k *kind, path string, h history.History, cause string, run history.Run) (_ history.Suspicion, found, ended bool) {
	check := h.Steps[len(h.Steps)-1].Check
	if run.History, run.Children = h, k.expectedChildren(h); check.Passive {
		run.Passive = []checks.Check{check}
	}
	if !e.attempt(ctx, k.name()+" "+check.Name+" "+cause, &run) {
		return history.Suspicion{}, false, false
	}
	own := slices.DeleteFunc(run.Suspicions, func(s history.Suspicion) bool { return s.Check != check.Name })
	if i := slices.IndexFunc(own, func(s history.Suspicion) bool { return s.Cause == cause }); i >= 0 {
		return k.weigh(path, own[i]), true, true
	} else if len(own) > 0 && !check.Passive {
		return k.weigh(path, own[0]), true, true
	}
	return history.Suspicion{}, false, true
}

var notInID = regexp.MustCompile(`[^a-z0-9]+`)

// idOf is the same from run to run. A panic and a missing rule are the operator's, whichever kind has shown them.
func idOf(k *kind, p finding.Problem) string {
	kind := k.name()
	if p.Check == "panic" || p.Check == "permissions" {
		kind = ""
	}
	cause := strings.NewReplacer(" spec.template.spec.", " ", " spec.template.metadata.", " pod ", " metadata.", " ", " spec.", " ").Replace(" " + p.Cause)
	return strings.Trim(fmt.Sprintf("%.80s", notInID.ReplaceAllString(strings.ToLower(p.Check+" "+kind+cause), "-")), "-")
}

func (e *explorer) record(k *kind, path string, suspected finding.Problem, s history.Suspicion, pace probe.Pace) {
	id := idOf(k, s.Problem)
	f := reports.CheckFinding{
		ID: id, Check: s.Check, Level: s.Level, Summary: k.name() + ": " + s.Summary, Case: reports.CasesDir + "/" + id, Kind: k.name(),
		Steps: s.History.Story(k.sampleFiles(e.Project.Dir)), Details: s.Details, Log: s.Log, Command: e.Command(id),
	}
	// The details of any other check name the field already.
	if path != "" && e.checks[s.Check].Passive {
		f.Details = append(slices.Clip(f.Details), "found by varying "+path)
	}
	if i := slices.IndexFunc(e.Project.File.KnownFindings, func(known project.KnownFinding) bool { return known.ID == id }); i >= 0 {
		f.Known = e.Project.File.KnownFindings[i].Reason
	}
	added, err := e.ledger.addFinding(k, path, suspected, s.Problem, f, func() error {
		_, err := s.Case(pace).Write(e.Out, id)
		return err
	})
	if err != nil {
		e.ledger.noteFatal(fmt.Errorf("writing the case of %s: %w", id, err))
		e.stop(err)
	} else if added {
		if e.Found(f); e.FailFast && f.Fails() {
			e.stop(errFailFast)
		}
	}
}
