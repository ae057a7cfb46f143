package replay

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/engine/fault"
)

func TestACommonClassSharesTheRunOfARareOne(t *testing.T) {
	at := func(scenario, class string, step int) ID {
		moment := fault.Moment{Class: class, Step: fmt.Sprint(step), Index: step}
		return ID{Scenario: scenario, Kind: "crash", Point: fault.Point{Target: class, Moment: moment}}
	}
	ids := []ID{at("a", "common", 1), at("b", "common", 1), at("b", "rare", 2)}
	for seed := range int64(20) {
		if firsts, _ := order(ids, seed); len(firsts) != 1 || !slices.Equal(firsts[0], ids[1:]) {
			t.Errorf("seed %d gave %v", seed, firsts)
		}
	}
}

func TestChainsHoldEachReplayOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	ids, classes := make([]ID, 300), sets.New[string]()
	for n := range ids {
		ids[n] = ID{Scenario: fmt.Sprint(random.IntN(5)), Kind: []string{"crash", "error"}[random.IntN(2)], Point: fault.Point{Nth: n}}
		ids[n].Class, ids[n].Index = fmt.Sprint(random.IntN(30)), n
		if random.IntN(4) > 0 {
			ids[n].Step, ids[n].Index, ids[n].Forgets = fmt.Sprint(n/60), n/60, fault.Forgetting(random.IntN(3))
		} else {
			ids[n].AtEnd = random.IntN(2) == 0
		}
		classes.Insert(ids[n].ClassName())
	}
	firsts, rest := order(ids, 1)
	if all := join(firsts, rest); len(all) != len(ids) || !sets.New(all...).HasAll(ids...) {
		t.Errorf("%d replays became %d", len(ids), len(all))
	}
	for _, id := range slices.Concat(firsts...) {
		if !classes.Has(id.ClassName()) {
			t.Errorf("%s comes first twice", id.ClassName())
		}
		classes.Delete(id.ClassName())
	}
	if classes.Len() > 0 {
		t.Errorf("%v do not come first", sets.List(classes))
	}
	for _, chain := range slices.Concat(firsts, rest) {
		for i, id := range chain[1:] {
			before := chain[i]
			isInTurn := before.Step != "" && id.Step > before.Step && id.Forgets <= before.Forgets
			if id.Scenario != before.Scenario || !isInTurn && (!id.AtEnd || !before.AtEnd || len(chain) > maxAtEnd) {
				t.Errorf("%+v follows %+v", id, before)
			}
		}
	}
}
