package replay

import (
	"fmt"
	"slices"
	"testing"

	"github.com/reconform/reconform/harness/internal/engine/fault"
)

func TestIDsReadBack(t *testing.T) {
	for _, text := range []string{
		"p/s:crash:s,configmaps/status:1", "p/s:error-409:a_b,secrets@kcp:12", "odd:dir/s:watch:configmaps:2",
		"p/s:none::0", "p/s:stale-after:configmaps:1",
	} {
		if id, err := Catalog(fault.Kinds()).ParseID(text); err != nil || id.String() != text {
			t.Errorf("%s reads back as %s, %v", text, id, err)
		}
	}
}

func TestBadNamesAreRefused(t *testing.T) {
	known := Catalog(fault.Kinds())
	for _, text := range []string{"", "p/s", "p/s:crush:x:1", "p/s:error-404:x:1", "p/s:crash:x:first"} {
		if _, err := known.ParseID(text); err == nil {
			t.Errorf("%q is taken for an ID", text)
		}
	}
	if _, err := known.Select([]string{"crash", "crush"}); err == nil {
		t.Error("an unknown kind is accepted")
	}
}

func join(firsts, rest []Chain) []ID { return slices.Concat(slices.Concat(firsts, rest)...) }

func TestTheSeedAloneDecidesTheOrder(t *testing.T) {
	var ids []ID
	for n := range 20 {
		ids = append(ids, ID{Scenario: "p/s", Kind: "crash", Point: fault.Point{Target: "s,configmaps", Nth: n}})
	}
	ordered := func(seed int64) []ID { return join(order(ids, seed)) }
	first := ordered(1)
	slices.Reverse(ids)
	if !slices.Equal(first, ordered(1)) || slices.Equal(first, ordered(2)) {
		t.Errorf("seed 1 gave %v and %v, and seed 2 gave %v", first, ordered(1), ordered(2))
	}
}

func TestOneOfEachClassGoesFirst(t *testing.T) {
	var ids []ID
	for i, class := range "ccccbba" {
		moment := fault.Moment{Class: string(class), Rank: fault.Rank(class)}
		ids = append(ids, ID{Scenario: fmt.Sprint(i), Kind: "crash", Point: fault.Point{Moment: moment}})
	}
	classes := func(chains []Chain) (all string) {
		for _, id := range slices.Concat(chains...) {
			all += id.Class
		}
		return all
	}
	for seed := range int64(20) {
		if firsts, rest := order(ids, seed); classes(firsts) != "abc" || classes(rest) != "bccc" {
			t.Errorf("seed %d gave %s, then %s", seed, classes(firsts), classes(rest))
		}
	}
}

func TestTheQuickestReplayStandsForItsClass(t *testing.T) {
	var ids []ID
	for _, changes := range []int{5, 2, 9} {
		moment := fault.Moment{Class: "a", Changes: changes}
		ids = append(ids, ID{Scenario: fmt.Sprint(changes), Kind: "crash", Point: fault.Point{Moment: moment}})
	}
	for seed := range int64(20) {
		if firsts, _ := order(ids, seed); len(firsts) != 1 || firsts[0][0].Changes != 2 {
			t.Errorf("seed %d gave %v", seed, firsts)
		}
	}
}

func TestTheFirstReplayOfEachKindInEachStepGoesToTheEnd(t *testing.T) {
	var ids []ID
	for n, place := range [][3]string{
		{"a", "1", "crash"}, {"a", "1", "crash"}, {"a", "1", "error"}, {"a", "2", "crash"},
		{"b", "1", "crash"}, {"a", "1", "error"}, {"a", "", "watch"}, {"a", "", "watch"},
	} {
		ids = append(ids, ID{Scenario: place[0], Kind: place[2], Point: fault.Point{Nth: n, Moment: fault.Moment{Step: place[1]}}})
	}
	if short := shortOnes(ids); short.Len() != 2 || !short.HasAll(ids[1], ids[5]) {
		t.Errorf("the short ones are %v", short.UnsortedList())
	}
}
