package explore

import (
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/reports"
)

// known is an entry of knownFindings, with what the run has learnt of it.
type known struct {
	project.KnownFinding
	// check is the zero Check if the ID names none.
	check checks.Check
	// covered counts the planned histories that could show it, and pending those of them that have not run.
	covered, pending atomic.Int64
	// isSeen says that some history has shown it, whatever has become of that.
	isSeen atomic.Bool
}

func knownOf(entries []project.KnownFinding) (all []*known) {
	for _, entry := range entries {
		name, _, _ := strings.Cut(entry.ID, "-")
		check, _ := checks.Find(name) // The finding about an operator that waits is no check's.
		all = append(all, &known{KnownFinding: entry, check: check})
	}
	return all
}

// covers reports whether a history is like the one that has shown the finding. It is false for all if the entry does not say which that was.
func (n *known) covers(k *kind, p planned) bool {
	return n.Kind == k.name() && n.Field == p.origin() && (n.check.Passive || p.isInput || p.isJudgedBy(n.check.Name))
}

// favours reports whether a history is likely to show the finding. Where the entry names no input, its ID is all there is to go by.
func (n *known) favours(k *kind, p planned) bool {
	isOwn := p.origin() == "" && p.isJudgedBy(n.check.Name)
	if n.Kind != "" {
		return n.covers(k, p) && (n.Field != "" || isOwn || p.checks == nil)
	}
	isOfKind := n.check.OfOperator || strings.HasPrefix(n.ID, idOf(n.check.Name+" "+k.name())+"-")
	field := idOf(fieldpath.Path(p.origin()).Last())
	return isOfKind && (isOwn && !n.check.PerWrite || field != "" && strings.Contains(n.ID+"-", "-"+field+"-"))
}

// countKnown notes that a history has been planned, or with -1 that it has run.
func (e *explorer) countKnown(k *kind, p planned, change int64) {
	for _, n := range e.known {
		if n.covers(k, p) {
			n.covered.Add(max(0, change))
			n.pending.Add(change)
		}
	}
}

// sameFunction is what idFor adds to the ID of a further panic in one function.
var sameFunction = regexp.MustCompile(`-\d$`)

func (e *explorer) seeKnown(c cause) {
	for _, n := range e.known {
		if n.ID == c.id || c.place != "" && sameFunction.ReplaceAllString(n.ID, "") == c.id {
			n.isSeen.Store(true)
		}
	}
}

// stale lists the known findings that have had their chance to show, and have not. The workers have ended.
func (e *explorer) stale(c *reports.Coverage) (all []reports.KnownFinding) {
	isWhole := c.Ran == c.Planned && e.Kinds == nil && slices.ContainsFunc(e.kinds, func(k *kind) bool { return k.isActive })
	for _, n := range e.known {
		// An operator that waits may not have got as far as its bug.
		i := slices.IndexFunc(e.kinds, func(k *kind) bool { return k.name() == n.Kind })
		isReached := i < 0 || e.kinds[i].isActive && e.kinds[i].omissions == nil
		hasRun := i >= 0 && n.pending.Load() == 0 && (n.covered.Load() > 0 || e.Shards > 1)
		isChosen := slices.ContainsFunc(e.checks, func(chosen checks.Check) bool { return chosen.Name == n.check.Name })
		isJudged := e.notes.of(n.check.Name).judged > 0 || isChosen && e.Shards > 1 || n.check.Name == "" && e.Checks == nil
		if !n.isSeen.Load() && isReached && isJudged && (hasRun || isWhole) {
			all = append(all, reports.KnownFinding{ID: n.ID, Reason: n.Reason})
		}
	}
	return all
}
