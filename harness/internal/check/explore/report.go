package explore

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/reports"
)

// conclude fills in the report. The workers have ended.
func (e *explorer) conclude(report *reports.Report, stopped error) {
	undecided := e.closeOpenSuspicions(stopped)
	report.Findings = e.allFindings()
	report.Coverage, report.Clock = e.coverage(stopped), reports.ClockOf(e.notes.realTime())
	if report.Incomplete, report.Log = e.whyIncomplete(report, undecided); report.Incomplete == "" {
		report.Coverage.Stale = e.stale(report.Coverage)
	}
}

// closeOpenSuspicions accounts for what the run has not got round to confirming, and returns the bugs that are left undecided.
func (e *explorer) closeOpenSuspicions(stopped error) (undecided []unproven) {
	f := &e.findings
	f.init()
	advice := 0
	for c, s := range f.open {
		if s.Level == reports.Advice {
			advice++
		} else {
			f.unproven[c] = unproven{s, stopped}
		}
	}
	if advice > 0 && !errors.Is(stopped, errFailFast) {
		e.notes.addLimit(fmt.Sprintf("suspicions that could at most be advice were not confirmed, as %s: %d", stopped, advice))
	}
	for c, u := range f.unproven {
		_, isConfirmed := f.ids[c]
		// A cause that has twice come to nothing counts as a history that did not run. Whoever asks for the first bug wants no other.
		isUnreached := stopped != nil && errors.Is(u.err, stopped) && e.isDoubted(u.suspicion) && !u.isEvidence()
		if isConfirmed || isUnreached || errors.Is(u.err, errFailFast) {
			delete(f.unproven, c)
		} else if u.err != nil {
			undecided = append(undecided, u)
		}
	}
	slices.SortFunc(undecided, func(a, b unproven) int { return strings.Compare(a.cause.id, b.cause.id) })
	return undecided
}

func (e *explorer) allFindings() (all []reports.CheckFinding) {
	f := &e.findings
	for c, id := range f.ids {
		found := f.confirmed[id]
		found.Occurrences += len(f.occurrences[c])
		f.confirmed[id] = found
	}
	for _, found := range f.confirmed {
		if e.isWithdrawn(found) {
			continue
		}
		if field := found.suspicion.kind.fields[found.suspicion.neededField()]; field != nil {
			field.Findings = append(field.Findings, found.ID)
			found.Details = append(slices.Clip(found.Details), alsoShownBy(f.occurrences[found.suspicion.cause], field.Path)...)
		}
		if e.isHeldBack(found.Level) {
			e.publish(found)
		}
		all = append(all, found.CheckFinding)
	}
	for c, u := range f.unproven {
		id := f.idFor(c)
		u.Level, u.Details = reports.Unproven, append(slices.Clip(u.Details), "it was seen once, and did not come again")
		if u.err != nil {
			u.Details[len(u.Details)-1] = fmt.Sprintf("it could not be tried again: %.300s", u.err)
		}
		all = append(all, e.describe(u.suspicion, id))
		f.confirmed[id] = confirmed{CheckFinding: all[len(all)-1], suspicion: u.suspicion}
	}
	for _, k := range e.kinds {
		if k.omissions != nil {
			all = append(all, e.describeWaiting(k))
		}
	}
	return all
}

// alsoShownBy names the other fields whose histories have shown a finding, in one line or none.
func alsoShownBy(occurrences []suspicion, field string) []string {
	fields := sets.New[string]()
	for _, o := range occurrences {
		fields.Insert(o.from.origin())
	}
	others := sets.List(fields.Delete("", field))
	if len(others) == 0 {
		return nil
	}
	if more := len(others) - finding.MaxDetails; more > 0 {
		others = append(others[:finding.MaxDetails], fmt.Sprintf("and %d more", more))
	}
	return []string{"also seen with " + strings.Join(others, ", ")}
}

// isWithdrawn is true of advice that later histories have shown to be wrong.
func (e *explorer) isWithdrawn(found confirmed) bool {
	s := found.suspicion
	return e.check(s.Check).AnyInput && !s.kind.lacksEffect(s.Cause) || s.Excuses != nil && s.kind.routine.HasAll(s.Excuses...)
}

// coverage says what was judged, of how much.
func (e *explorer) coverage(stopped error) *reports.Coverage {
	c := &reports.Coverage{Seed: e.Seed, Granted: granted(e.Project)}
	if e.Base != nil {
		c.Base = e.Base.Name
	}
	c.Planned, c.Ran = e.counts()
	if c.Ran < c.Planned {
		c.Stopped = cmp.Or(stopped, fmt.Errorf("%d ended in an error", c.Planned-c.Ran)).Error()
	}
	for _, k := range e.kinds {
		// An idle foreign kind is worth a line only if the user expects something of it.
		isExpected := len(e.Project.CRDs) == 0 || e.Kinds != nil || e.Project.File.Project.Samples != nil
		if !k.isForeign || !k.isIgnored || isExpected {
			c.Kinds = append(c.Kinds, k.coverage(c.Stopped))
		}
	}
	for _, check := range checks.All() {
		own := e.notes.of(check.Name)
		one := reports.Check{Name: check.Name, Requirement: check.Requirement, Histories: own.judged}
		switch {
		case own.judged > 0:
		case !slices.ContainsFunc(e.checks, func(chosen checks.Check) bool { return chosen.Name == check.Name }):
			one.Skipped = "it was not selected"
		case !own.planned && check.Unplanned != "":
			one.Skipped = check.Unplanned
		default:
			one.Skipped = own.inapplicable
		}
		c.Checks = append(c.Checks, one)
		for _, reason := range slices.Sorted(maps.Keys(own.missed)) {
			e.notes.addLimit(fmt.Sprintf("%s could not judge %d of its histories: %s", check.Name, own.missed[reason], reason))
		}
	}
	c.Errors, c.Limits = e.notes.errors, e.notes.limits
	return c
}

// whyIncomplete says why the run has decided nothing, with the operator's log, or is empty. A bug that was found is a decision.
func (e *explorer) whyIncomplete(report *reports.Report, undecided []unproven) (reason string, log []string) {
	c := report.Coverage
	switch {
	case e.findings.fatal != nil:
		return e.findings.fatal.Error(), nil
	case slices.ContainsFunc(report.Findings, reports.CheckFinding.Fails):
		return "", nil
	case e.lost != nil:
		return e.lost.Error(), nil
	case undecided != nil:
		return fmt.Sprintf("the suspected bug %s was neither confirmed nor refuted: %s", undecided[0].cause.id, undecided[0].err), nil
	case !slices.ContainsFunc(e.kinds, func(k *kind) bool { return k.isActive }):
		reason = "no sample makes the operator do anything; give one with --sample, or what it needs with --install, --env or --arg"
		for _, k := range e.kinds {
			reason += "\n" + k.name() + ": " + k.note
			if waits := whatIdleAwaits(k.baseRun); waits != "" {
				reason += "; it waits for " + waits
			}
			if last := k.baseRun.Now().Log; last != nil {
				log = last
			}
		}
		return reason, log
	case e.notes.failures > c.Ran && len(c.Errors) > 0:
		return "more histories ended in an error than ran, the first: " + c.Errors[0], nil
	case c.Ran == 0 && e.Shards < 2:
		return fmt.Sprintf("no history ran within the budget of %s", e.Budget), nil
	}
	return "", nil
}
