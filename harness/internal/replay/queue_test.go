package replay

import "testing"

func TestTheQueueSpreadsATierOverItsScenarios(t *testing.T) {
	tier := func(scenarios string) (chains []Chain) {
		for _, s := range scenarios {
			chains = append(chains, Chain{{Scenario: string(s)}})
		}
		return chains
	}
	q, got := NewQueue(tier("aaab"), nil, tier("acd")), ""
	for range 5 {
		chain, _ := q.Take()
		got += chain.Scenario()
	}
	if left := q.Drain(); got != "abaac" || left != 2 {
		t.Errorf("it gave %s, and held %d more", got, left)
	}
	if chain, _ := q.Take(); chain != nil {
		t.Errorf("an empty queue gave %v", chain)
	}
}
