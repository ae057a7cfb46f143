package passive

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/checks/difference"
	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/engine/oracle"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/reports"
)

// Loops finds that the operator goes on writing with no input.
func Loops(p *probe.Probe) []finding.Problem {
	// What has gone silent by now is in no loop.
	silence := max(limits.Time.Settled, p.Quiet)
	if rewrites(p.SinceInput(), 0) > loopRate {
		silence = max(silence, limits.Time.ThrottledQuiet)
	}
	if p.Sandbox.Gate.Settle(p.Context(), silence, silence+limits.Time.Settled) {
		return nil
	}
	window := max(p.Patience/2, limits.Time.HotLoop)
	p.Observe(window)
	from := p.Sandbox.Trace.Len()
	p.Observe(window)
	return loopProblems(p.Sandbox.Trace.Writes(), from, window)
}

// loopRate is the number of writes a second that no timer explains.
const loopRate = 3

// rewrites counts the changes to more than a status or a time. A client's rate limit may spread a loop thinly over many objects.
func rewrites(writes []trace.Write, from int) (n int) {
	for i, w := range writes {
		if i >= from && w.BySubject() && w.Changed && !w.IsEvent() && slices.ContainsFunc(trace.Changes(writes, i), func(c trace.Change) bool {
			return !strings.HasPrefix(c.Path, "status.") && !snapshot.IsTime(c.To)
		}) {
			n++
		}
	}
	return n
}

// loopProblems judges the writes from an index on, which are those of a time in which the operator had no input.
func loopProblems(all []trace.Write, from int, window time.Duration) []finding.Problem {
	writes, enough := all[from:], int(loopRate*window.Seconds())
	if most := oracle.MostRewritten(writes); most.Count >= enough || most.Count > 1 && rewrites(all, from) >= enough {
		w := writes[most.Last]
		problem := finding.Problem{Cause: w.Resource.Resource, Summary: fmt.Sprintf("the operator never stops changing one of the %s", w.Resource.Resource)}
		what := "deleted and created"
		if changes := trace.Changes(writes, most.Last); changes != nil && !slices.ContainsFunc(writes, func(other trace.Write) bool { return other.Gone && other.Ref == w.Ref }) {
			what, problem.Cause = "changed, in "+changes[0].Path+",", problem.Cause+" "+difference.Field(changes[0].Path)
		}
		problem.Details = []string{fmt.Sprintf("%s was %s %d times in %s with no input", w.Ref, what, most.Count, window)}
		return []finding.Problem{problem}
	}
	futile := map[tap.Ref]int{}
	for _, w := range writes {
		if !w.BySubject() || w.Changed || w.IsEvent() {
			continue
		}
		if futile[w.Ref]++; futile[w.Ref] >= enough {
			return []finding.Problem{{
				Level: reports.Advice, Cause: w.Resource.Resource + " futile", Summary: fmt.Sprintf("the operator never stops writing to one of the %s in vain", w.Resource.Resource),
				Details: []string{fmt.Sprintf("%s of %s was sent %d times or more in %s: %s", w.Verb, w.Ref, enough, window, cmp.Or(w.Refusal, "it changes nothing"))},
			}}
		}
	}
	return nil
}
