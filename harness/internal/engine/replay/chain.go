package replay

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/engine/fault"
)

// A Chain is replays that share one run of their scenario, each in a step of its own, in the order of the steps.
// They have one kind of fault, since a crash would wipe out what an error has left in the subject's memory.
type Chain []ID

// Scenario is that of all its replays.
func (c Chain) Scenario() string { return c[0].Scenario }

// cost stands for the time that each of its replays takes.
func (c Chain) cost() int { return c[len(c)-1].Changes / len(c) }

func (c Chain) rank() fault.Rank {
	return slices.MinFunc(c, func(a, b ID) int { return cmp.Compare(a.Rank, b.Rank) }).Rank
}

// admits reports whether a replay of the same scenario and kind can join.
func (c Chain) admits(id ID) bool {
	return id.Step != "" && !slices.ContainsFunc(c, func(member ID) bool { return member.Step == "" || member.Step == id.Step })
}

// link makes chains of one replay for each key. Those that come earlier are preferred.
func link(ids []ID, key func(ID) string) (chains []Chain) {
	alike := map[[2]string][]ID{}
	for _, id := range ids {
		alike[[2]string{id.Scenario, id.Kind}] = append(alike[[2]string{id.Scenario, id.Kind}], id)
	}
	taken := sets.New[string]()
	for _, id := range ids {
		if taken.Has(key(id)) {
			continue
		}
		chain := Chain{id}
		taken.Insert(key(id))
		for _, other := range alike[[2]string{id.Scenario, id.Kind}] {
			if chain.admits(other) && !taken.Has(key(other)) {
				chain = append(chain, other)
				taken.Insert(key(other))
			}
		}
		slices.SortFunc(chain, func(a, b ID) int { return cmp.Compare(a.Index, b.Index) })
		chains = append(chains, chain)
	}
	return chains
}
