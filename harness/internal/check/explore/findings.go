package explore

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/object"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/reports"
)

// findings is what has become of the suspicions. Its zero value is empty, and it is safe for concurrent use.
type findings struct {
	mu sync.Mutex
	// confirmed has the findings by their IDs, and ids the ID of each confirmed cause.
	confirmed map[string]confirmed
	ids       map[cause]string
	// occurrences has each sighting of a cause, without its record.
	occurrences map[cause][]suspicion
	// open has the suspicion that is being confirmed for each cause, and parked those that have shown the cause meanwhile.
	open   map[cause]suspicion
	parked map[cause][]suspicion
	// unproven has the bugs that were seen, and could not be confirmed.
	unproven map[cause]unproven
	// fatal is set if a case could not be written.
	fatal error
}

type confirmed struct {
	reports.CheckFinding
	suspicion suspicion
	written   object.Finding
}

func (f *findings) addOccurrence(s suspicion) {
	s.Record, s.Symptom = execute.Record{}, checks.Symptom{}
	f.occurrences[s.cause] = append(f.occurrences[s.cause], s)
}

type unproven struct {
	suspicion
	// err is set if it was not even tried again.
	err error
}

func (f *findings) init() {
	if f.confirmed == nil {
		f.confirmed, f.ids, f.occurrences = map[string]confirmed{}, map[cause]string{}, map[cause][]suspicion{}
		f.open, f.parked, f.unproven = map[cause]suspicion{}, map[cause][]suspicion{}, map[cause]unproven{}
	}
}

func (f *findings) count() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.confirmed)
}

// claim reports whether a suspicion is to be confirmed now.
func (f *findings) claim(ledger *finding.Ledger[cause], s suspicion) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.init()
	if ledger.Claim(s.cause) {
		f.open[s.cause] = s
		return true
	}
	if _, isOpen := f.open[s.cause]; isOpen {
		f.parked[s.cause] = append(f.parked[s.cause], s)
	} else {
		f.addOccurrence(s)
	}
	return false
}

// settle returns the suspicions that are still to be confirmed.
func (f *findings) settle(ledger *finding.Ledger[cause], s suspicion, standing finding.Standing, err error) []suspicion {
	f.mu.Lock()
	defer f.mu.Unlock()
	ledger.Settle(s.cause, standing)
	parked := f.parked[s.cause]
	delete(f.open, s.cause)
	delete(f.parked, s.cause)
	switch {
	case standing == finding.Confirmed:
		for _, seen := range append(parked, s) {
			f.addOccurrence(seen)
		}
		return nil
	case standing == finding.Undecided && s.Level == reports.Bug:
		f.unproven[s.cause] = unproven{s, err}
	case standing == finding.Unconfirmed && s.isEvidence():
		f.unproven[s.cause] = unproven{suspicion: s}
	}
	return parked
}

// idFor gives two places with one name two IDs, so that accepting one does not accept the other. It is called under the lock.
func (f *findings) idFor(c cause) string {
	id := c.id
	for n := 2; f.confirmed[id].ID != "" && f.confirmed[id].suspicion.Place != c.place; n++ {
		id = fmt.Sprint(c.id, "-", n)
	}
	return id
}

// record makes a finding of a suspicion that has recurred. A bug is published at once, unless it has to be run on the base.
// Advice waits for the end, since a bug with the same ID may take its place, or a later history may refute it.
func (e *explorer) record(s suspicion, quiet time.Duration) {
	f := &e.findings
	f.mu.Lock()
	defer f.mu.Unlock()
	id := f.idFor(s.cause)
	f.ids[s.cause] = id
	if f.confirmed[id].Level == reports.Bug {
		return
	}
	f.confirmed[id] = e.newFinding(s, id, quiet)
	if !e.isHeldBack(s.Level) {
		e.publish(f.confirmed[id])
	}
}

func (e *explorer) isHeldBack(level reports.FindingLevel) bool {
	return level != reports.Bug || e.Base != nil
}

func (e *explorer) newFinding(s suspicion, id string, quiet time.Duration) confirmed {
	found := e.describe(s, id)
	found.Case, found.Command = reports.CasesDir+"/"+id, e.Command(id)
	found.Script = found.Case + "/" + reports.ScriptName
	if s.Scrutiny.Patience > 0 {
		found.Details = append(found.Details, fmt.Sprintf("the operator was given %s to put it right", history.Span(s.Waited)))
	}
	written := object.Finding{
		Check: e.check(s.Check), Cause: s.Cause, History: s.History, Field: s.from.field(), Quiet: quiet, Patience: e.Patience,
	}
	if fitnessOf(s.kind.baseRun) >= troubled {
		written.Control = s.kind.baseRun.Objects[history.Instance]
	}
	return confirmed{found, s, written}
}

// publish writes a finding's case, and tells of it.
func (e *explorer) publish(found confirmed) {
	if err := e.writeFolder(found); err != nil {
		e.findings.fatal = cmp.Or(e.findings.fatal, fmt.Errorf("writing the case of %s: %w", found.ID, err))
		e.stop(err)
		return
	}
	e.Found(found.CheckFinding)
	if e.FailFast && found.Fails() {
		e.stop(errFailFast)
	}
}

func (k *kind) addOmission(s suspicion) {
	// The operand works with the sample and not with this input. Its field is reported as not reached, with the reason.
	if s.WaitsFromBirth && k.baseRun.Now().HasOperands && k.waits() == "" {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if !slices.ContainsFunc(k.omissions, func(other suspicion) bool { return other.cause == s.cause }) {
		k.omissions = append(k.omissions, s)
	}
}

// maxOmissions bounds the details of the finding about an operator that waits.
const maxOmissions = 50

// describeWaiting makes one finding of all that an operator has failed to do while it was waiting.
func (e *explorer) describeWaiting(k *kind) reports.CheckFinding {
	omissions := slices.SortedFunc(slices.Values(k.omissions), func(a, b suspicion) int {
		return cmp.Or(strings.Compare(b.Check, a.Check), strings.Compare(a.Cause, b.Cause))
	})
	s := suspicion{Sighting: omissions[0].Sighting, kind: k}
	s.Summary = "the operator waits for " + cmp.Or(k.waits(), s.Waits)
	s.Details = []string{"so it cannot be told whether these are bugs:"}
	for _, o := range omissions[:min(len(omissions), maxOmissions)] {
		detail := fmt.Sprintf("  %s: %s", o.Check, o.Summary)
		if field := o.from.field(); field != "" {
			detail += " (" + field + ")"
		}
		s.Details = append(s.Details, detail)
	}
	if more := len(omissions) - maxOmissions; more > 0 {
		s.Details = append(s.Details, fmt.Sprintf("  and %d more", more))
	}
	s.Details = append(s.Details, suggestOperands(k.baseRun.Now(), s.Record.Now())...)
	return e.describe(s, idOf("waits "+k.name()))
}
