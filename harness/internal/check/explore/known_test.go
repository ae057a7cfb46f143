package explore

import (
	"errors"
	"slices"
	"testing"

	"github.com/reconform/reconform/harness/internal/check/trial"
	"github.com/reconform/reconform/harness/internal/project"
)

func acceptedFor(field string) []project.KnownFinding {
	return []project.KnownFinding{{ID: ignoredID, Reason: "accepted", Kind: "Cache", Field: "spec." + field}}
}

func TestAKnownFindingIsTriedFirst(t *testing.T) {
	for field, other := range map[string]string{"policy": "size", "size": "policy"} {
		c := ignoring()
		exploration{hinted: acceptedFor(field)}.run(t, c)
		first := func(field string) int {
			return slices.IndexFunc(c.trials, func(t *trial.Trial) bool { return updates(t, "spec."+field+" to") })
		}
		if first(field) < 0 || first(field) > first(other) {
			t.Errorf("%s is history %d, and %s is history %d", field, first(field), other, first(other))
		}
	}
}

func TestAKnownFindingIsStaleOnlyIfItHadItsChance(t *testing.T) {
	failing := &fakeCluster{shows: func(t *trial.Trial) error {
		if updates(t, "spec.policy") {
			return errors.New("etcd died")
		}
		return nil
	}}
	for name, c := range map[string]struct {
		exploration
		operator *fakeCluster
		isStale  bool
	}{
		"it is fixed":                     {exploration{hinted: acceptedFor("policy")}, ignoring(), true},
		"it is fixed, and names no input": {exploration{known: []string{ignoredID}}, ignoring(), true},
		"it still fails":                  {exploration{hinted: acceptedFor("policy")}, ignoring("policy"), false},
		"its check is left out":           {exploration{hinted: acceptedFor("policy"), Options: Options{Checks: []string{"panic"}}}, ignoring(), false},
		"its input could not be run":      {exploration{hinted: acceptedFor("policy")}, failing, false},
	} {
		t.Run(name, func(t *testing.T) {
			if stale := c.run(t, c.operator).Coverage.Stale; (len(stale) == 1 && stale[0].ID == ignoredID) != c.isStale {
				t.Errorf("the stale ones are %v", stale)
			}
		})
	}
}
