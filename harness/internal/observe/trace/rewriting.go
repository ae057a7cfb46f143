package trace

import (
	"cmp"
	"slices"

	"github.com/reconform/reconform/harness/internal/observe/tap"
)

// LoopRewrites make a hot loop. A controller with client-go's usual rate limit gets that far in about a second.
const LoopRewrites = 20

// Rewriting is a subject's changes to one object since anyone else last changed anything.
type Rewriting struct {
	// Last is the index of the latest of them among the writes.
	Last, Count int
}

// MostRewritten finds the object that the subject has changed most often of its own accord.
func MostRewritten(writes []Write) (most Rewriting) {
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
