package replay

import (
	"math"
	"slices"
	"sync"
)

// Queue hands out chains to workers. It spreads them over the scenarios, since replays of one scenario that run
// side by side tend to fail for one cause, and each would then be confirmed.
type Queue struct {
	serial func(scenario string) bool

	mu sync.Mutex
	// ended is signalled when a chain is done.
	ended sync.Cond
	tiers [][]Chain
	// running counts the chains that are under way, by scenario.
	running map[string]int
}

// NewQueue makes a Queue that hands out one tier before the next. Of a serial scenario it hands out one chain at a time,
// and meanwhile those of other scenarios, even from a later tier.
func NewQueue(serial func(scenario string) bool, tiers ...[]Chain) *Queue {
	q := &Queue{serial: serial, tiers: tiers, running: map[string]int{}}
	q.ended.L = &q.mu
	return q
}

// Take returns the earliest chain of the least busy scenarios, and waits if all that are left must. It is nil if none is left.
func (q *Queue) Take() (_ Chain, done func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	chain := q.pop()
	for ; chain == nil && len(q.tiers) > 0; chain = q.pop() {
		q.ended.Wait()
	}
	if chain == nil {
		return nil, nil
	}
	q.running[chain.Scenario()]++
	return chain, func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.running[chain.Scenario()]--
		q.ended.Broadcast()
	}
}

func (q *Queue) pop() Chain {
	q.tiers = slices.DeleteFunc(q.tiers, func(tier []Chain) bool { return len(tier) == 0 })
	for t, tier := range q.tiers {
		best, least := -1, math.MaxInt
		for i, chain := range tier {
			if busy := q.running[chain.Scenario()]; busy < least && (busy == 0 || !q.serial(chain.Scenario())) {
				best, least = i, busy
			}
		}
		if best >= 0 {
			chain := tier[best]
			q.tiers[t] = slices.Delete(tier, best, best+1)
			return chain
		}
	}
	return nil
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
