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

func TestAClassCanBeAdvanced(t *testing.T) {
	wanted := ID{Scenario: "c", Kind: "crash"}
	q := NewQueue([]Chain{{{Scenario: "a"}}}, []Chain{{{Scenario: "b"}}, {wanted}})
	q.Advance(wanted.ClassName())
	if chain, _ := q.Take(); chain[0] != wanted || q.Drain() != 2 {
		t.Errorf("it gave %v first", chain)
	}
}
