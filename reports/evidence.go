package reports

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Evidence says what a run has shown about a kind or a field.
type Evidence string

// The sorts of Evidence.
const (
	// Judged means that it had an effect, so that a check could have failed.
	Judged Evidence = "judged"
	// NoEffect means that it was tried, and the operator did nothing differently.
	NoEffect Evidence = "no-effect"
	// NotReached means that it was not tried, or that the operator did not get as far as using it.
	NotReached Evidence = "not-reached"
)

var evidenceWorstFirst = []Evidence{"", NotReached, NoEffect, Judged}

// compare is positive if e is the better evidence.
func (e Evidence) compare(other Evidence) int {
	return slices.Index(evidenceWorstFirst, e) - slices.Index(evidenceWorstFirst, other)
}

// onlyTried is shown for a field that was tried by a release that recorded no evidence.
const onlyTried Evidence = "tried"

// shown is the evidence that a reader is given. One that this release does not know counts as not reached.
func (f FieldCoverage) shown() Evidence {
	switch {
	case f.Evidence == Judged, f.Evidence == NoEffect:
		return f.Evidence
	case f.Evidence == "" && f.Tried:
		return onlyTried
	}
	return NotReached
}

func (k KindCoverage) isNotReached() bool {
	return k.Evidence != "" && k.Evidence != Judged && k.Evidence != NoEffect
}

// String reads as "Cache: 12 of 40 fields judged, 3 with no effect, 25 not reached; 30 of 90 histories ran".
func (k KindCoverage) String() string {
	var parts []string
	switch {
	case k.isNotReached():
		parts = append(parts, "not reached")
	case k.Evidence == NoEffect:
		parts = append(parts, "no effect")
	}
	if len(k.Fields) > 0 {
		parts = append(parts, k.fieldTotals())
	}
	if k.Planned > 0 {
		parts = append(parts, fmt.Sprintf("%d of %d histories ran", k.Ran, k.Planned))
	}
	return k.Kind + ": " + cmp.Or(strings.Join(parts, "; "), "no history was planned")
}

func (k KindCoverage) fieldTotals() string {
	count := map[Evidence]int{}
	for _, f := range k.Fields {
		count[f.shown()]++
	}
	if count[onlyTried] > 0 && count[Judged]+count[NoEffect] == 0 {
		return fmt.Sprintf("%d of %d fields tried, with no record of their effect", count[onlyTried], len(k.Fields))
	}
	totals := clauses{fmt.Sprintf("%d of %d fields judged", count[Judged], len(k.Fields))}
	for _, evidence := range []Evidence{NoEffect, onlyTried, NotReached} {
		totals.count(count[evidence], evidenceWords[evidence], evidenceWords[evidence])
	}
	return strings.Join(totals, ", ")
}

var evidenceWords = map[Evidence]string{Judged: "judged", NoEffect: "with no effect", onlyTried: "only tried", NotReached: "not reached"}

// commonestReasons is how many reasons Details gives for a kind. The page and report.json have that of each field.
const commonestReasons = 3

// Details gives a line each for the kind's note, for what the operator waits for, and for
// the commonest reasons that fields were not reached.
func (k KindCoverage) Details() []string {
	var lines []string
	if k.Note != "" {
		lines = append(lines, k.Note)
	}
	if k.Waits != "" {
		lines = append(lines, "the operator waits for: "+k.Waits)
	}
	count := map[string]int{}
	for _, f := range k.Fields {
		if f.shown() == NotReached && f.Reason != "" {
			count[f.Reason]++
		}
	}
	reasons := slices.SortedFunc(maps.Keys(count), func(a, b string) int { return cmp.Or(count[b]-count[a], cmp.Compare(a, b)) })
	for _, reason := range reasons[:min(len(reasons), commonestReasons)] {
		lines = append(lines, plural(count[reason], "field")+" not reached: "+reason)
	}
	return lines
}
