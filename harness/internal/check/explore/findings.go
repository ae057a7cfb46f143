package explore

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/object"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/reports"
)

// findings is what has become of the suspicions. Its zero value is empty, and it is safe for concurrent use.
type findings struct {
	mu sync.Mutex
	// confirmed has the findings by their IDs, and ids the ID of each confirmed cause.
	confirmed map[string]confirmed
	ids       map[cause]string
	// occurrences has the varied field of each history that has shown a cause.
	occurrences map[cause][]occurrence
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

type occurrence struct {
	kind  *kind
	field string
}

type unproven struct {
	suspicion
	// err is set if it was not even tried again.
	err error
}

func (f *findings) init() {
	if f.confirmed == nil {
		f.confirmed, f.ids, f.occurrences = map[string]confirmed{}, map[cause]string{}, map[cause][]occurrence{}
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
		f.occurrences[s.cause] = append(f.occurrences[s.cause], occurrence{s.kind, s.from.field()})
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
			f.occurrences[s.cause] = append(f.occurrences[s.cause], occurrence{seen.kind, seen.from.field()})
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

// record makes a finding of a suspicion that has recurred. A bug is published at once. Advice waits for the end,
// since a bug with the same ID may take its place, or a later history may refute it.
func (e *explorer) record(s suspicion, quiet time.Duration) {
	f := &e.findings
	f.mu.Lock()
	defer f.mu.Unlock()
	id := f.idFor(s.cause)
	f.ids[s.cause] = id
	if f.confirmed[id].Level == reports.Bug {
		return
	}
	found := e.describe(s, id)
	found.Case, found.Command = reports.CasesDir+"/"+id, e.Command(id)
	if s.Scrutiny.Patience > 0 {
		found.Details = append(found.Details, fmt.Sprintf("the operator was given %s to put it right", history.Span(s.Waited)))
	}
	written := object.Finding{
		Check: e.check(s.Check), Cause: s.Cause, History: s.History, Field: s.from.field(), Quiet: quiet, Patience: e.Patience,
	}
	if fitnessOf(s.kind.baseRun) >= troubled {
		written.Control = s.kind.baseRun.Objects[history.Instance]
	}
	f.confirmed[id] = confirmed{found, s, written}
	if found.Level == reports.Bug {
		e.publish(f.confirmed[id])
	}
}

// publish writes a finding's case, and tells of it.
func (e *explorer) publish(found confirmed) {
	if _, err := found.written.Case().Write(e.Out, found.ID); err != nil {
		e.findings.fatal = cmp.Or(e.findings.fatal, fmt.Errorf("writing the case of %s: %w", found.ID, err))
		e.stop(err)
		return
	}
	e.Found(found.CheckFinding)
	if e.FailFast && found.Fails() {
		e.stop(errFailFast)
	}
}

// padding matches what makes a name as long as it may be.
var padding = regexp.MustCompile(`x{20,}`)

func shortened(lines []string) (short []string) {
	for _, line := range lines {
		short = append(short, padding.ReplaceAllString(line, "xxx…"))
	}
	return short
}

func (e *explorer) describe(s suspicion, id string) reports.CheckFinding {
	k := s.kind
	f := reports.CheckFinding{
		ID: id, Check: s.Check, Level: s.Level, Summary: k.name() + ": " + s.Summary, Kind: k.name(),
		Steps: shortened(s.History.Story(k.sampleFiles(e.Project.Dir))), Details: shortened(s.Details), Log: shortened(s.Log),
	}
	// The steps of any other check name the field already.
	if field := s.from.field(); field != "" && e.check(s.Check).Passive {
		f.Details = append(f.Details, "found by varying "+field)
	}
	if i := slices.IndexFunc(e.Project.File.KnownFindings, func(known project.KnownFinding) bool { return known.ID == id }); i >= 0 {
		f.Known = e.Project.File.KnownFindings[i].Reason
	}
	return f
}

func (k *kind) addOmission(s suspicion) {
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
	return e.describe(s, idOf("waits "+k.name()))
}
