package replay

import (
	"cmp"
	"slices"
	"sync"
)

// Queue hands out chains to workers. It spreads them over the scenarios, since replays of one scenario that run
// side by side tend to fail for one cause, and each would then be confirmed.
type Queue struct {
	mu    sync.Mutex
	tiers [][]Chain
	// running counts the chains that are under way, by scenario.
	running map[string]int
}

// NewQueue makes a Queue that hands out all of one tier before any of the next.
func NewQueue(tiers ...[]Chain) *Queue {
	return &Queue{tiers: tiers, running: map[string]int{}}
}

// Take returns the earliest chain of the least busy scenarios. It is nil if none is left.
func (q *Queue) Take() (_ Chain, done func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.tiers = slices.DeleteFunc(q.tiers, func(tier []Chain) bool { return len(tier) == 0 })
	if len(q.tiers) == 0 {
		return nil, nil
	}
	chain := slices.MinFunc(q.tiers[0], func(a, b Chain) int { return cmp.Compare(q.running[a.Scenario()], q.running[b.Scenario()]) })
	i := slices.IndexFunc(q.tiers[0], func(c Chain) bool { return c.Scenario() == chain.Scenario() })
	q.tiers[0] = slices.Delete(q.tiers[0], i, i+1)
	q.running[chain.Scenario()]++
	return chain, func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.running[chain.Scenario()]--
	}
}

// Advance moves to the front the next chain that has a replay of a class.
func (q *Queue) Advance(class string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for t, tier := range q.tiers {
		for i, chain := range tier {
			if slices.ContainsFunc(chain, func(id ID) bool { return id.ClassName() == class }) {
				q.tiers[t] = slices.Delete(tier, i, i+1)
				q.tiers = slices.Insert(q.tiers, 0, []Chain{chain})
				return
			}
		}
	}
}

// Drain empties the queue, and returns how many replays it held.
func (q *Queue) Drain() (replays int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	replays, q.tiers = len(slices.Concat(slices.Concat(q.tiers...)...)), nil
	return replays
}
