package explore

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/check/trial"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/engine/schedule"
	"github.com/reconform/reconform/reports"
)

// cause identifies what is confirmed once, however many histories show it.
type cause struct {
	id    string
	level reports.FindingLevel
	place string
}

var notInID = regexp.MustCompile(`[^a-z0-9]+`)

const maxID = 80

// causeOf gives a problem an ID that is the same from run to run.
func (e *explorer) causeOf(k *kind, p checks.Problem) cause {
	kind := k.name()
	if e.check(p.Check).OfOperator {
		kind = ""
	}
	short := strings.NewReplacer(" spec.template.spec.", " ", " spec.template.metadata.", " pod ", " metadata.", " ", " spec.", " ")
	return cause{id: idOf(p.Check + " " + kind + short.Replace(" "+p.Cause)), level: p.Level, place: p.Place}
}

// idOf ends a long ID in a digest, so that two of them do not become one.
func idOf(text string) string {
	id := strings.Trim(notInID.ReplaceAllString(strings.ToLower(text), "-"), "-")
	if len(id) > maxID {
		return fmt.Sprintf("%.*s-%.3x", maxID-7, id, sha256.Sum256([]byte(id)))
	}
	return id
}

// suspicion is a sighting that awaits its confirmation.
type suspicion struct {
	trial.Sighting
	cause cause
	kind  *kind
	// from is the history of the plan that has led to it.
	from planned
	// isSecondHand says that it was seen during the confirmation of another.
	isSecondHand bool
}

// isExplainedBy reports whether another check has found a bug that the suspicion follows from.
func (s suspicion) isExplainedBy(other trial.Sighting) bool {
	return other.Check != s.Check && other.Level == reports.Bug && slices.Contains(other.Explains, s.Cause)
}

// isEvidence reports whether the sighting is worth reporting even if it never comes again.
func (s suspicion) isEvidence() bool {
	return s.Level == reports.Bug && (s.Certain || s.Scrutiny.Patience > 0)
}

// doubtedAfter is how many confirmations of a cause may fail before its further suspicions have to take turns with the plan.
const doubtedAfter = 2

// scrutiny is what a history of the plan does about a problem at once. A bug that needs a race may never show again,
// so the operator gets some time there and then. That is spared if the cause has been looked into already.
func (e *explorer) scrutiny(k *kind, p checks.Problem) trial.Scrutiny {
	standing, failures := e.ledger.Standing(e.causeOf(k, p))
	switch {
	case standing == finding.Suspected || standing == finding.Confirmed || p.Waits != "" || e.check(p.Check).AnyInput:
		return trial.Scrutiny{}
	case failures > 0 || p.Level != reports.Bug:
		return trial.Scrutiny{FreshTwins: true}
	}
	return trial.Scrutiny{Patience: min(e.Patience, limits.Time.Patience), FreshTwins: true}
}

// suspect sorts out the sightings of a trial.
func (e *explorer) suspect(k *kind, from planned, sightings []trial.Sighting) {
	var all []suspicion
	for _, sighting := range sightings {
		s := suspicion{Sighting: sighting, cause: e.causeOf(k, sighting.Problem), kind: k, from: from}
		e.seeKnown(s.cause)
		switch {
		case s.Waits != "":
			k.addOmission(s)
		case s.Level == reports.Advice && slices.ContainsFunc(sightings, s.isExplainedBy):
		case e.check(s.Check).AnyInput:
			e.suspectOnce(s)
		default:
			all = append(all, s)
		}
		// What the operator says of this update is no refusal if it also says it of one that it carries out.
		if s.Excuses != nil && from.build != nil {
			k.postpone(func() bool {
				isRoutine := k.knowledge().Routine.HasAll(s.Excuses...)
				if isRoutine {
					e.schedule(k, []planned{from})
				}
				return isRoutine
			})
		}
	}
	e.claim(all)
}

// suspectOnce is for a problem that any other input may refute.
// One value may be the operator's built-in default, so another is tried first.
func (e *explorer) suspectOnce(s suspicion) {
	k := s.kind
	if v := s.from.variant; v.Alternative != nil {
		v.To, v.Alternative, v.Rank, v.mayRepair = v.Alternative, nil, v.Rank+1, false
		if k.isNew("input " + inputs.Show(v.To)) {
			e.schedule(k, []planned{e.planVariant(k, v)})
		}
		return
	}
	k.postpone(func() bool {
		stands := k.lacksEffect(s.Cause)
		if stands {
			e.claim([]suspicion{s})
		}
		return stands
	})
}

// lacksEffect reports whether a setting that has changed nothing is to blame for that. An operator that waits may
// not have got to it. There it takes a setting of the same name elsewhere, which does have an effect, to show that it has.
func (k *kind) lacksEffect(setting string) bool {
	waits := k.waits() != "" || checks.ReachesOperand(k.baseRun.Now())
	k.mu.Lock()
	defer k.mu.Unlock()
	waits = waits || k.omissions != nil
	// What an operator does at set times, it mostly does to objects that no sample has.
	if k.held.Has(setting) || !k.readsSpec() || k.baseRun.IsScheduled() {
		return false
	}
	name := fieldpath.Path(setting).Keys()
	return !waits || slices.ContainsFunc(k.held.UnsortedList(), func(other string) bool {
		keys := fieldpath.Path(other).Keys()
		return len(name) > 2 && len(keys) == len(name) && keys[len(keys)-1] == name[len(name)-1] && isAlike(keys[1], name[1])
	})
}

// readsSpec reports whether any field has had an effect. Until one has, nothing shows that the operator gets to the spec at all.
func (k *kind) readsSpec() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(k.fields)), func(f *reports.FieldCoverage) bool { return f.Evidence == reports.Judged })
}

// isAlike reports whether two fields read as two parts of one sort, as leaderSpec and followerSpec do.
func isAlike(a, b string) bool {
	const shared = 4
	return min(len(a), len(b)) > shared && (a[:shared] == b[:shared] || a[len(a)-shared:] == b[len(b)-shared:])
}

// claim has suspicions confirmed, unless their causes are being confirmed or have been. Those that one history shows share their runs.
func (e *explorer) claim(suspicions []suspicion) {
	type key struct {
		check   string
		level   reports.FindingLevel
		witness history.Digest
	}
	var order []key
	groups := map[key][]suspicion{}
	for _, s := range suspicions {
		if !e.findings.claim(&e.ledger, s) {
			continue
		}
		id := key{s.Check, s.Level, s.witness().Digest()}
		if groups[id] == nil {
			order = append(order, id)
		}
		groups[id] = append(groups[id], s)
	}
	for _, id := range order {
		e.queue.Push(e.confirmation(groups[id]))
	}
}

func (s suspicion) witness() history.History {
	if s.Witness.Steps != nil {
		return s.Witness
	}
	return s.History
}

func (e *explorer) confirmation(group []suspicion) schedule.Task {
	first := group[0]
	k := first.kind
	task := schedule.Task{Group: k.name(), Rank: confirmRank, Urgent: true, Run: func(ctx context.Context) { e.confirm(ctx, group) }}
	switch {
	case first.Level == reports.Advice:
		// The most promising inputs go first, and all advice together gets no more time than one kind.
		task.Rank, task.Urgent, task.Group = max(1, first.from.rank-1), false, string(reports.Advice)
	case !slices.ContainsFunc(group, func(s suspicion) bool { return !e.isDoubted(s) }):
		// It becomes a part of the plan, so that the run is no success without it.
		k.plan(1)
		_, failures := e.ledger.Standing(first.cause)
		task.Rank, task.Urgent = failures*doubtDelay, false
		task.Run = func(ctx context.Context) {
			e.confirm(ctx, group)
			if ctx.Err() == nil {
				k.plan(-1)
			}
		}
	case !first.Certain:
		task.Rank++ // What is evident is quicker to confirm.
	}
	return task
}

func (e *explorer) isDoubted(s suspicion) bool {
	_, failures := e.ledger.Standing(s.cause)
	return failures >= doubtedAfter
}
