package replay

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// Order returns one replay of each class, the likeliest to find something first, and then the rest. Those take turns by class,
// so that a large class does not use up the time. The same seed gives the same order, however the clean runs' writes interleaved.
func Order(ids []ID, seed int64) (firsts, rest []ID) {
	ids = slices.SortedFunc(slices.Values(ids), func(a, b ID) int { return cmp.Compare(a.String(), b.String()) })
	rand.New(rand.NewPCG(uint64(seed), 0)).Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
	slices.SortStableFunc(ids, func(a, b ID) int { return cmp.Compare(a.Rank, b.Rank) })
	taken, turn := map[string]int{}, map[ID]int{}
	for _, id := range ids {
		turn[id] = taken[id.ClassName()]
		taken[id.ClassName()]++
	}
	slices.SortStableFunc(ids, func(a, b ID) int { return cmp.Compare(turn[a], turn[b]) })
	return ids[:len(taken)], ids[len(taken):]
}
