package oracle

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

const (
	// suspectRewrites of one object in a row make it worth waiting to see whether they end.
	suspectRewrites = 5
	// LoopRewrites make a hot loop. A controller with client-go's usual rate limit gets that far in about a second.
	LoopRewrites = 20
)

// Rewriting is a subject's changes to one object since anyone else last changed anything.
type Rewriting struct {
	// Last is the index of the latest of them among the writes.
	Last, Count int
}

// MostRewritten finds the object that the subject has changed most often of its own accord.
func MostRewritten(writes []trace.Write) (most Rewriting) {
	found := map[tap.Ref]Rewriting{}
	for i, w := range slices.Backward(writes) {
		if w.Changed && w.Role.IsScenario() {
			break
		}
		if !w.Changed || !w.BySubject() || w.IsEvent() {
			continue
		}
		key := w.Unversioned()
		key.Name = cmp.Or(w.GenerateName, key.Name)
		r := found[key]
		r.Last, r.Count = max(r.Last, i), r.Count+1
		if found[key] = r; r.Count > most.Count {
			most = r
		}
	}
	return most
}

// MayBeLooping reports whether a subject has just been changing one object again and again.
func (o Observation) MayBeLooping() bool {
	most := MostRewritten(o.Writes)
	return most.Count >= suspectRewrites && (o.Dropped > 0 || o.Time.Sub(o.Writes[most.Last].Time) < limits.Time.Sync)
}

// HotLoop finds that the subject goes on changing an object although its inputs have stopped.
type HotLoop struct{}

// Judge names the object, and the fields that the latest write changed.
func (HotLoop) Judge(o Observation) []Problem {
	most := MostRewritten(o.Writes)
	if !o.Restless || !o.MayBeLooping() || most.Count < LoopRewrites {
		return nil
	}
	message := fmt.Sprintf("the subject does not stop changing %s: %d times since the test's last write", o.Writes[most.Last].Ref, most.Count)
	if changes := trace.Changes(o.Writes, most.Last); changes != nil {
		message += ", the last time in " + changes[0].Path
	}
	return []Problem{{"hot-loop", message}}
}
