package replay

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// Order puts replays in the order in which they are to run. The same seed gives the same order, however the clean runs' writes interleaved.
func Order(ids []ID, seed int64) {
	slices.SortFunc(ids, func(a, b ID) int { return cmp.Compare(a.String(), b.String()) })
	rand.New(rand.NewPCG(uint64(seed), 0)).Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
}
