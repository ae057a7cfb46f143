package replay

import (
	"slices"
	"testing"

	"github.com/reconform/reconform/harness/internal/fault"
)

func TestIDsReadBack(t *testing.T) {
	for _, text := range []string{"p/s:crash:s,configmaps/status:1", "p/s:error-409:a_b,secrets@kcp:12", "odd:dir/s:watch:configmaps:2", "p/s:none::0"} {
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

func TestTheSeedAloneDecidesTheOrder(t *testing.T) {
	var ids []ID
	for n := range 20 {
		ids = append(ids, ID{Scenario: "p/s", Kind: "crash", Point: fault.Point{Target: "s,configmaps", Nth: n}})
	}
	reversed, other := slices.Clone(ids), slices.Clone(ids)
	slices.Reverse(reversed)
	Order(ids, 1)
	Order(reversed, 1)
	Order(other, 2)
	if !slices.Equal(ids, reversed) || slices.Equal(ids, other) {
		t.Errorf("seed 1 gave %v and %v, and seed 2 gave %v", ids, reversed, other)
	}
}
