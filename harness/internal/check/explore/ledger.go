package explore

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/reports"
)

// maxRefutations is how often a suspicion with one cause is followed up in vain before the cause is left alone.
const maxRefutations = 2

// ledger is what an exploration has done and found. It is safe for concurrent use.
type ledger struct {
	mu sync.Mutex
	// causes is by the level and the ID that a problem would have as a finding.
	causes map[string]*cause
	found  map[string]*reports.CheckFinding
	kinds  map[*kind]*tally
	// judged counts histories by check, and skipped says why a check has not applied.
	judged  map[string]int
	skipped map[string]string
	errors  []string
	fatal   error
}

// cause is what has become of the suspicions with one cause.
type cause struct {
	pending bool
	refuted int
	// cutShort says that the run ended while a bug was being confirmed.
	cutShort bool
	// erred says that an error kept a bug from being confirmed or refuted.
	erred bool
	// finding is the ID of the one that explains it.
	finding string
}

// tally is one kind's part of the ledger.
type tally struct {
	planned, ran int
	// behaviours are those that the operator has shown, and effective the settings that have changed something.
	behaviours, tried, effective sets.Set[string]
	// findings has the IDs for each field.
	findings map[string][]string
	// panics has the summary of each that was seen, by the ID that it would have as a finding.
	panics map[string]string
}

func newLedger() *ledger {
	return &ledger{causes: map[string]*cause{}, found: map[string]*reports.CheckFinding{}, kinds: map[*kind]*tally{}, judged: map[string]int{}, skipped: map[string]string{}}
}

// lock returns a kind's tally, and the function that unlocks the ledger.
func (l *ledger) lock(k *kind) (*tally, func()) {
	l.mu.Lock()
	if l.kinds[k] == nil {
		l.kinds[k] = &tally{behaviours: sets.New[string](), tried: sets.New[string](), effective: sets.New[string](), findings: map[string][]string{}, panics: map[string]string{}}
	}
	return l.kinds[k], l.mu.Unlock
}

// causesOf returns the entries of a problem's causes, the main one first.
func (l *ledger) causesOf(k *kind, p finding.Problem) (all []*cause) {
	for _, p.Cause = range append([]string{p.Cause}, p.Also...) {
		key := string(p.Level) + " " + idOf(k, p)
		if l.causes[key] == nil {
			l.causes[key] = &cause{}
		}
		all = append(all, l.causes[key])
	}
	return all
}

func (l *ledger) notePlanned(k *kind, n int) {
	t, unlock := l.lock(k)
	defer unlock()
	t.planned += n
}

func (l *ledger) noteRan(k *kind, path string) {
	t, unlock := l.lock(k)
	defer unlock()
	t.ran++
	t.tried.Insert(path)
}

func (l *ledger) noteJudged(k *kind, path string, run *history.Run) {
	t, unlock := l.lock(k)
	defer unlock()
	for name := range run.Judged {
		l.judged[name]++
	}
	maps.Copy(l.skipped, run.Skipped)
	if run.Judged.Has("effect") && !slices.ContainsFunc(run.Suspicions, func(s history.Suspicion) bool { return s.Check == "effect" }) {
		t.effective.Insert(checks.EffectCause(path))
	}
}

func (l *ledger) noteError(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.errors = append(l.errors, text)
}

func (l *ledger) noteFatal(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.fatal = cmp.Or(l.fatal, err)
}

// isNew notes behaviours, and reports whether any of them has not been seen before.
func (l *ledger) isNew(k *kind, behaviours ...string) bool {
	t, unlock := l.lock(k)
	defer unlock()
	before := t.behaviours.Len()
	return t.behaviours.Insert(behaviours...).Len() > before
}

// claim reports whether a problem is worth confirming: one of its causes is not explained, not being confirmed, and not given up.
// A problem that a finding explains is counted there.
func (l *ledger) claim(k *kind, path string, p finding.Problem) bool {
	t, unlock := l.lock(k)
	defer unlock()
	if p.Check == "panic" {
		t.panics[idOf(k, p)] = p.Summary
	}
	causes := l.causesOf(k, p)
	if id := causes[0].finding; id != "" {
		l.count(t, path, id)
		return false
	}
	if causes[0].pending || !slices.ContainsFunc(causes, func(c *cause) bool { return c.finding == "" && !c.pending && c.refuted < maxRefutations }) {
		return false
	}
	causes[0].pending, causes[0].cutShort = true, p.Level == reports.Bug
	return true
}

func (l *ledger) count(t *tally, path, id string) {
	l.found[id].Occurrences++
	if !slices.Contains(t.findings[path], id) {
		t.findings[path] = append(t.findings[path], id)
	}
}

// isRefuted reports whether something that has run since a setting was suspected of having no effect has shown one.
// If the operator is in trouble and no setting has any effect, the trouble is the cause.
func (l *ledger) isRefuted(k *kind, p finding.Problem) bool {
	t, unlock := l.lock(k)
	defer unlock()
	return p.Check == "effect" && (t.effective.Has(p.Cause) || k.baseOutcome().InTrouble() && t.effective.Len() == 0)
}

// release ends the confirmation of a problem.
func (l *ledger) release(k *kind, p finding.Problem, cutShort, erred bool) {
	_, unlock := l.lock(k)
	defer unlock()
	causes := l.causesOf(k, p)
	causes[0].pending, causes[0].cutShort = false, causes[0].cutShort && cutShort
	causes[0].erred = causes[0].erred || erred && p.Level == reports.Bug
	for _, c := range causes {
		if causes[0].finding == "" && !erred {
			c.refuted++
		}
	}
}

// joinFinding reports whether what a suspicion has turned out to be is a finding already, and counts it there.
func (l *ledger) joinFinding(k *kind, path string, suspected, seen finding.Problem) bool {
	t, unlock := l.lock(k)
	defer unlock()
	id := l.causesOf(k, seen)[0].finding
	if id != "" {
		l.causesOf(k, suspected)[0].finding = id
		l.count(t, path, id)
	}
	return id != ""
}

// addFinding calls write, unless there is as grave a finding with that ID, and reports whether it did.
func (l *ledger) addFinding(k *kind, path string, suspected, seen finding.Problem, f reports.CheckFinding, write func() error) (added bool, err error) {
	t, unlock := l.lock(k)
	defer unlock()
	earlier := l.found[f.ID]
	if added = earlier == nil || earlier.Level == reports.Advice && f.Level == reports.Bug; added {
		l.found[f.ID], err = &f, write()
	}
	l.causesOf(k, suspected)[0].finding, l.causesOf(k, seen)[0].finding = f.ID, f.ID
	l.count(t, path, f.ID)
	return added, err
}

func (l *ledger) findings() (all []reports.CheckFinding) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, f := range l.found {
		all = append(all, *f)
	}
	return all
}

func (l *ledger) progress(elapsed, budget time.Duration) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	var planned, ran, pending int
	for _, t := range l.kinds {
		planned, ran = planned+t.planned, ran+t.ran
	}
	for _, c := range l.causes {
		if c.pending {
			pending++
		}
	}
	return fmt.Sprintf("[%s of %s] %d of %d histories, %d found, %d to confirm", elapsed.Round(time.Second), budget, ran, planned, len(l.found), pending)
}
