package campaign

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/reconform/reconform/harness/internal/engine/replay"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/reports"
)

// tally collects the results of replays that run side by side.
type tally struct {
	*Campaign

	mu     sync.Mutex
	result *reports.Perturbation
	groups groups
	// classes finds an entry of result.Classes by its name.
	classes  map[string]int
	misses   map[string]int
	tried    int
	firstErr error
}

// expect counts the planned replays, by class.
func (t *tally) expect(ids []replay.ID) {
	planned := map[string]int{}
	for _, id := range ids {
		planned[id.ClassName()]++
	}
	t.result.Planned, t.classes, t.misses = len(ids), map[string]int{}, map[string]int{}
	for i, name := range slices.Sorted(maps.Keys(planned)) {
		t.result.Classes, t.classes[name] = append(t.result.Classes, reports.ReplayClass{Name: name, Planned: planned[name]}), i
	}
}

// add counts a replay that has been tried. One whose fault never struck has not run.
func (t *tally) add(id replay.ID, ran bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if ran {
		t.result.Ran++
		t.result.Classes[t.classes[id.ClassName()]].Ran++
	}
	if t.tried++; t.Progress != nil {
		t.Progress(t.tried, t.result.Planned)
	}
}

// maxMisses is how often a class is tried again ahead of its turn.
const maxMisses = 3

// uncovered returns those of a chain's classes of which no replay has run, unless they have often been missed.
func (t *tally) uncovered(chain replay.Chain) (classes []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, id := range chain {
		if class := t.result.Classes[t.classes[id.ClassName()]]; class.Ran == 0 && t.misses[class.Name] < maxMisses {
			t.misses[class.Name]++
			classes = append(classes, class.Name)
		}
	}
	return classes
}

func (t *tally) found(f reports.Finding, causes []cause) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.groups.add(f, causes) && t.Found != nil {
		t.Found(f)
	}
}

func (t *tally) isConfirmed(causes []cause) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.groups.isConfirmed(causes)
}

func (t *tally) fail(id replay.ID, err error) { t.giveUp(fmt.Errorf("replay %s: %w", id, err)) }

// giveUp notes why the campaign cannot come to a verdict.
func (t *tally) giveUp(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.firstErr = cmp.Or(t.firstErr, err)
}

// skip counts replays for which the budget left no time.
func (t *tally) skip(replays int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.result.OverBudget += replays
}

func (t *tally) done() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.UntilFound && slices.ContainsFunc(t.groups.findings, func(f reports.Finding) bool { return f.Confirmed })
}

// conclude returns the first error or, if scenarios were to be replayed and nothing came of it, why not.
func (t *tally) conclude(scenarios int) error {
	r := t.result
	r.Findings = t.groups.findings
	slices.SortFunc(r.Findings, func(a, b reports.Finding) int { return cmp.Compare(a.ID, b.ID) })
	switch {
	case t.firstErr != nil || scenarios == 0 || r.Ran > 0 || len(r.Findings) > 0:
		return t.firstErr
	case r.OverBudget > 0:
		return fmt.Errorf("no replay ran within the budget of %s", t.Budget)
	case t.Only != nil:
		return fmt.Errorf("the moment for the fault of %s never came", t.Only)
	case r.Planned == 0:
		return fmt.Errorf("%w: the clean runs have no moment for a fault of kind %s", runner.ErrNothingToReplay, strings.Join(r.Kinds, ", "))
	}
	return fmt.Errorf("no replay ran: the moment for its fault never came in any of the %d", r.Planned)
}
