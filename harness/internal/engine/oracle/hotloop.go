package oracle

import (
	"fmt"
	"slices"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/engine/noise"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// suspectRewrites of one object in a row make it worth waiting to see whether they end.
const suspectRewrites = 5

// MayBeLooping reports whether a subject has just been changing one object again and again.
func (o Observation) MayBeLooping() bool {
	most := trace.MostRewritten(o.Writes)
	return most.Count >= suspectRewrites && (o.Dropped > 0 || o.Time.Sub(o.Writes[most.Last].Time) < limits.Time.Sync)
}

// HotLoop finds that the subject goes on changing an object although its inputs have stopped.
type HotLoop struct{}

// Judge names the object, and the field that the latest write changed.
func (HotLoop) Judge(o Observation) []finding.Problem {
	if !o.Restless || !o.MayBeLooping() {
		return nil
	}
	return Loop(o.Writes, 0, trace.LoopRewrites, "since the test's last write")
}

// Loop finds that the subject has made at least so many changes from the write at an index on, some of them to one object again.
// A client's rate limit may spread a loop thinly over many objects. during says when that was, as in "in 2s".
func Loop(all []trace.Write, from, enough int, during string) []finding.Problem {
	writes := all[from:]
	most := trace.MostRewritten(writes)
	if most.Count < enough && (most.Count < 2 || from == 0 || Rewrites(all, from) < enough) {
		return nil
	}
	last := writes[most.Last]
	problem := finding.Problem{
		Check: "hot-loop", Cause: last.Resource.Resource,
		Summary: fmt.Sprintf("the subject does not stop changing %s: %d times %s", last.Ref, most.Count, during),
	}
	if slices.ContainsFunc(writes, func(w trace.Write) bool { return w.Gone && w.Ref == last.Ref }) {
		problem.Summary += ", by deleting and creating it"
	} else if changes := trace.Changes(writes, most.Last); changes != nil {
		problem.Cause += " " + snapshot.Setting(changes[0].Path)
		problem.Summary += fmt.Sprint(", the last time in ", changes[0].Path)
	}
	return []finding.Problem{problem}
}

// Rewrites counts the subject's writes, from an index on, that change more than a status or a time.
func Rewrites(writes []trace.Write, from int) (n int) {
	for i := from; i < len(writes); i++ {
		if w := writes[i]; w.IsWork() && UnaskedChanges(writes, i) != nil {
			n++
		}
	}
	return n
}

// UnaskedChanges lists what the write at an index did to its object, noise aside.
func UnaskedChanges(writes []trace.Write, i int) []noise.Labelled {
	var differences []snapshot.Difference
	for _, change := range trace.Changes(writes, i) {
		differences = append(differences, snapshot.Changed(snapshot.Key{Kind: writes[i].Resource.GroupResource().String()}, change))
	}
	return noise.Context{Comparison: noise.Rewrite}.Weigh(differences)
}
