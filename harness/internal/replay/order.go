package replay

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
)

// Order returns the quickest replay of each class, the likeliest to find something first, and then the rest. Those take turns by class,
// so that a large class does not use up the time. The same seed gives the same order, however the clean runs' writes interleaved.
func Order(ids []ID, seed int64) (firsts, rest []ID) {
	ids = slices.SortedFunc(slices.Values(ids), func(a, b ID) int { return cmp.Compare(a.String(), b.String()) })
	rand.New(rand.NewPCG(uint64(seed), 0)).Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
	slices.SortStableFunc(ids, func(a, b ID) int { return cmp.Or(cmp.Compare(a.Rank, b.Rank), cmp.Compare(a.Inputs, b.Inputs)) })
	taken, turn := map[string]int{}, map[ID]int{}
	for _, id := range ids {
		turn[id] = taken[id.ClassName()]
		taken[id.ClassName()]++
	}
	slices.SortStableFunc(ids, func(a, b ID) int { return cmp.Compare(turn[a], turn[b]) })
	return ids[:len(taken)], ids[len(taken):]
}

// Short picks, of replays in their order, those that may end once they have rejoined the clean run. A subject may have
// lost something that only a later step asks for, so the first of each kind of fault in each step of a case goes to the end.
func Short(ids []ID) sets.Set[ID] {
	short, seen := sets.New[ID](), sets.New[[3]string]()
	for _, id := range ids {
		if place := [3]string{id.Scenario, id.Step, id.Kind}; seen.Has(place) {
			short.Insert(id)
		} else if id.Step != "" {
			seen.Insert(place)
		}
	}
	return short
}
