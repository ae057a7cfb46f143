package reports

import (
	"fmt"
	"slices"
)

// Proof says in one or two sentences how much a run of `reconform check` has judged, or why it has proved nothing.
// It is empty for other runs. It holds none of the user's text, and so needs no escaping.
func (r *Report) Proof() string {
	c := r.Coverage
	switch {
	case c == nil:
		return ""
	case r.judgedNoKind() && len(r.Findings) > 0:
		return "Nothing was proved beyond the findings: " + r.whyNoProof() + "."
	case r.judgedNoKind():
		return "Nothing was proved: " + r.whyNoProof() + "."
	case !slices.ContainsFunc(c.Kinds, KindCoverage.isJudged):
		return fmt.Sprintf("This run tried %s. Its report has no record of their effect.", c.extentOf(onlyTried))
	}
	judged := c.extentOf(Judged)
	troubled := countFunc(c.Kinds, func(k KindCoverage) bool { return k.isJudged() && k.StopsShort })
	stoppedShort := "operator may have stopped short of its work on " + plural(troubled, "judged kind")
	proof := fmt.Sprintf("This run judged %s.", judged)
	switch {
	case !judged.isWhole() && troubled > 0:
		return proof + " It proves nothing about the rest, and the " + stoppedShort + "."
	case !judged.isWhole():
		return proof + " It proves nothing about the rest."
	case troubled > 0:
		return proof + " The " + stoppedShort + "."
	}
	return proof
}

// judgedNoKind is true of a check whose passes and unused permissions mean nothing, because the operator never did its work.
// Earlier releases recorded no evidence, but they did mark such a run as incomplete.
func (r *Report) judgedNoKind() bool {
	if r.Coverage == nil || slices.ContainsFunc(r.Coverage.Kinds, KindCoverage.isJudged) {
		return false
	}
	return r.Incomplete != "" || !slices.ContainsFunc(r.Coverage.Kinds, KindCoverage.isOnlyTried)
}

func (r *Report) whyNoProof() string {
	switch {
	case r.Coverage.Ran == 0:
		return "no kind was judged, because no history ran"
	case slices.ContainsFunc(r.Coverage.Kinds, KindCoverage.isOnlyTried):
		return "the run is incomplete, and its report has no record of what was judged"
	}
	return "no kind was judged, because no sample was seen to make the operator do anything"
}

func (k KindCoverage) isJudged() bool { return k.shown() == Judged }

func (k KindCoverage) isOnlyTried() bool { return k.shown() == onlyTried }

// shown is the evidence that a reader is given. It is empty for a kind that the run has left alone.
func (k KindCoverage) shown() Evidence {
	switch {
	case k.isNotReached():
		return NotReached
	case k.Evidence == "" && k.Ran > 0:
		return onlyTried
	}
	return k.Evidence
}

// An extent is how much of the operator has one sort of evidence, and how many checks have contributed to it.
type extent struct{ kinds, fields, checks share }

type share struct{ n, of int }

func (c *Coverage) extentOf(evidence Evidence) extent {
	e := extent{
		kinds:  share{countFunc(c.Kinds, func(k KindCoverage) bool { return k.shown() == evidence }), len(c.Kinds)},
		checks: share{countFunc(c.Checks, func(check Check) bool { return check.Histories > 0 }), len(c.Checks)},
	}
	for _, k := range c.Kinds {
		e.fields.n += k.countFields(evidence)
		e.fields.of += len(k.Fields)
	}
	return e
}

func (e extent) isWhole() bool {
	return e.kinds.n == e.kinds.of && e.fields.n == e.fields.of && e.checks.n == e.checks.of
}

// String reads as "5 of 22 kinds and 120 of 900 fields, with 4 of 7 checks".
func (e extent) String() string {
	return fmt.Sprintf("%s and %s, with %s", e.kinds.text("kind"), e.fields.text("field"), e.checks.text("check"))
}

func (s share) text(noun string) string { return fmt.Sprintf("%d of %s", s.n, plural(s.of, noun)) }

func (k KindCoverage) countFields(evidence Evidence) int {
	return countFunc(k.Fields, func(f FieldCoverage) bool { return f.shown() == evidence })
}

func countFunc[T any](list []T, counts func(T) bool) (n int) {
	for _, item := range list {
		if counts(item) {
			n++
		}
	}
	return n
}
