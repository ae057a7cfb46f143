package replay

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
)

// order returns a replay of each class, the likeliest to find something first, and then the rest. Those take turns by class,
// so that a large class does not use up the time. The same seed gives the same order, however the clean runs' writes interleaved.
func order(ids []ID, seed int64) (firsts, rest []Chain) {
	ids = slices.SortedFunc(slices.Values(ids), func(a, b ID) int { return cmp.Compare(a.String(), b.String()) })
	rand.New(rand.NewPCG(uint64(seed), 0)).Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
	slices.SortStableFunc(ids, func(a, b ID) int { return cmp.Or(cmp.Compare(a.Rank, b.Rank), cmp.Compare(a.Changes, b.Changes)) })

	// A rare class leaves no choice of scenario, and the common ones can then share its run.
	firsts = link(byRarity(ids), ID.ClassName)
	slices.SortStableFunc(firsts, func(a, b Chain) int { return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.cost(), b.cost())) })
	taken := sets.New(slices.Concat(firsts...)...)
	return firsts, link(inTurns(slices.DeleteFunc(ids, taken.Has)), ID.String)
}

// byRarity puts the replays of small classes first.
func byRarity(ids []ID) []ID {
	size := map[string]int{}
	for _, id := range ids {
		size[id.ClassName()]++
	}
	return sortedBy(ids, func(id ID) int { return size[id.ClassName()] })
}

// inTurns puts the first replay of every class before the second of any.
func inTurns(ids []ID) []ID {
	taken := map[string]int{}
	return sortedBy(ids, func(id ID) int {
		taken[id.ClassName()]++
		return taken[id.ClassName()]
	})
}

// sortedBy asks for each key once, in order, and keeps the order of equals.
func sortedBy(ids []ID, key func(ID) int) []ID {
	keys := map[ID]int{}
	for _, id := range ids {
		keys[id] = key(id)
	}
	return slices.SortedStableFunc(slices.Values(ids), func(a, b ID) int { return cmp.Compare(keys[a], keys[b]) })
}

// shortOnes picks, of replays in their order, those that may end once they have rejoined the clean run. A subject may have
// lost something that only a later step asks for, so the first of each kind of fault in each step of a case goes to the end.
func shortOnes(ids []ID) sets.Set[ID] {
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
