package replay

import (
	"testing"
	"testing/synctest"
)

// tier has one chain for each letter, which names its scenario.
func tier(scenarios string) (chains []Chain) {
	for _, s := range scenarios {
		chains = append(chains, Chain{{Scenario: string(s)}})
	}
	return chains
}

func onlySIsSerial(scenario string) bool { return scenario == "s" }

func TestASerialScenarioHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := NewQueue(onlySIsSerial, tier("ss"), tier("a"))
		_, done := q.Take()
		if chain, _ := q.Take(); chain.Scenario() != "a" {
			t.Errorf("beside s it gave %v", chain)
		}
		taken := make(chan Chain, 2)
		for range cap(taken) {
			go func() {
				chain, done := q.Take()
				if taken <- chain; chain != nil {
					done()
				}
			}()
		}
		if synctest.Wait(); len(taken) > 0 {
			t.Fatalf("it gave %v while s was running", <-taken)
		}
		if done(); len(<-taken)+len(<-taken) != 1 {
			t.Error("the last chain did not go to one of the two that waited")
		}
	})
}

func TestTheQueueSpreadsATierOverItsScenarios(t *testing.T) {
	q, got := NewQueue(onlySIsSerial, tier("aaab"), nil, tier("acd")), ""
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
	q := NewQueue(onlySIsSerial, []Chain{{{Scenario: "a"}}}, []Chain{{{Scenario: "b"}}, {wanted}})
	q.Advance(wanted.ClassName())
	if chain, _ := q.Take(); chain[0] != wanted || q.Drain() != 2 {
		t.Errorf("it gave %v first", chain)
	}
}
