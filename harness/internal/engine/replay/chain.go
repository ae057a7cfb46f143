package replay

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/engine/fault"
)

// A Chain is replays that share one run of their scenario. Either each has a step of its own, and they are in the order of the steps,
// or all strike one after another at the end. A fault that makes the subject forget comes before those that do not,
// since a crash would wipe out what an error has left in its memory.
type Chain []ID

// maxAtEnd bounds a chain of faults that strike at the end, so that such runs spread over the workers.
const maxAtEnd = 6

// Scenario is that of all its replays.
func (c Chain) Scenario() string { return c[0].Scenario }

// cost stands for the time that each of its replays takes.
func (c Chain) cost() int {
	return slices.MaxFunc(c, func(a, b ID) int { return cmp.Compare(a.Changes, b.Changes) }).Changes / len(c)
}

func (c Chain) rank() fault.Rank {
	return slices.MinFunc(c, func(a, b ID) int { return cmp.Compare(a.Rank, b.Rank) }).Rank
}

// admits reports whether a replay of the same scenario can join.
func (c Chain) admits(id ID) bool {
	if id.AtEnd {
		return c[0].AtEnd && len(c) < maxAtEnd
	}
	clashes := func(member ID) bool {
		first, second := member, id
		if id.Index < member.Index {
			first, second = id, member
		}
		return member.Step == "" || member.Step == id.Step || first.Forgets < second.Forgets
	}
	return id.Step != "" && !slices.ContainsFunc(c, clashes)
}

// link makes chains of one replay for each key. Those that come earlier are preferred.
func link(ids []ID, key func(ID) string) (chains []Chain) {
	byScenario := map[string][]ID{}
	for _, id := range ids {
		byScenario[id.Scenario] = append(byScenario[id.Scenario], id)
	}
	taken := sets.New[string]()
	for _, id := range ids {
		if taken.Has(key(id)) {
			continue
		}
		chain := Chain{id}
		taken.Insert(key(id))
		for _, other := range byScenario[id.Scenario] {
			if chain.admits(other) && !taken.Has(key(other)) {
				chain = append(chain, other)
				taken.Insert(key(other))
			}
		}
		slices.SortStableFunc(chain, func(a, b ID) int { return cmp.Compare(a.Index, b.Index) })
		chains = append(chains, chain)
	}
	return chains
}
