package replay

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/reports"
)

// results collects what comes of replays that run side by side.
type results struct {
	*Replayer

	mu     sync.Mutex
	report *reports.Perturbation
	groups groups
	// classes finds an entry of report.Classes by its name.
	classes  map[string]int
	misses   map[string]int
	tried    int
	firstErr error
}

// expect counts the planned replays, by class.
func (r *results) expect(ids []ID) {
	planned := map[string]int{}
	for _, id := range ids {
		planned[id.ClassName()]++
	}
	r.report.Planned, r.classes, r.misses = len(ids), map[string]int{}, map[string]int{}
	for i, name := range slices.Sorted(maps.Keys(planned)) {
		r.classes[name] = i
		r.report.Classes = append(r.report.Classes, reports.ReplayClass{Name: name, Planned: planned[name]})
	}
}

// add counts a replay that has been tried. One whose fault never struck has not run.
func (r *results) add(id ID, ran bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if ran {
		r.report.Ran++
		r.report.Classes[r.classes[id.ClassName()]].Ran++
	}
	r.tried++
	if r.Progress != nil {
		r.Progress(r.tried, r.report.Planned)
	}
}

// maxMisses is how often a class is tried again ahead of its turn.
const maxMisses = 3

// uncovered returns those of a chain's classes of which no replay has run, unless they have often been missed.
func (r *results) uncovered(chain Chain) (classes []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, id := range chain {
		if class := r.report.Classes[r.classes[id.ClassName()]]; class.Ran == 0 && r.misses[class.Name] < maxMisses {
			r.misses[class.Name]++
			classes = append(classes, class.Name)
		}
	}
	return classes
}

func (r *results) isConfirmed(causes []cause) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.groups.isConfirmed(causes)
}

func (r *results) fail(id ID, err error) { r.giveUp(fmt.Errorf("replay %s: %w", id, err)) }

// giveUp notes why the run cannot come to a verdict.
func (r *results) giveUp(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.firstErr = cmp.Or(r.firstErr, err)
}

// done reports whether the run has found what it was looking for.
func (r *results) done() bool { return r.UntilFound && r.groups.ledger.Count(finding.Confirmed) > 0 }

// conclude returns the first error or, if scenarios were to be replayed and nothing came of it, why not.
func (r *results) conclude(scenarios int) error {
	report := r.report
	report.Findings = r.groups.findings
	slices.SortFunc(report.Findings, func(a, b reports.Finding) int { return cmp.Compare(a.ID, b.ID) })
	switch {
	case r.firstErr != nil || scenarios == 0 || report.Ran > 0 || len(report.Findings) > 0:
		return r.firstErr
	case report.OverBudget > 0:
		return fmt.Errorf("no replay ran within the budget of %s", r.Budget)
	case r.Only != nil:
		return fmt.Errorf("the moment for the fault of %s never came", r.Only)
	case report.Planned == 0:
		kinds := strings.Join(report.Kinds, ", ")
		return fmt.Errorf("%w: the clean runs have no moment for a fault of kind %s", runner.ErrNothingToReplay, kinds)
	}
	return fmt.Errorf("no replay ran: the moment for its fault never came in any of the %d", report.Planned)
}
