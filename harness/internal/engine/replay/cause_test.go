package replay

import (
	"fmt"
	"testing"

	"github.com/reconform/reconform/harness/internal/engine/fault"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/reports"
)

func TestFindingsAreGroupedByCause(t *testing.T) {
	var g groups
	for i, c := range []struct {
		why                            string
		scenario, kind, class, missing string
		confirmed, news                bool
	}{
		{"the first", "a", "crash", "x", "pod", false, true},
		{"an error cuts a reconcile short as a crash does, and confirms it", "a", "error", "y", "pod", true, true},
		{"a like write of another scenario", "b", "crash", "x, before y", "pod", false, false},
		{"another symptom", "a", "crash", "x", "claim", true, true},
		{"another sort of fault", "a", "stale", "x", "pod", true, true},
		{"another write of another scenario", "c", "crash", "z", "pod", true, true},
	} {
		id := ID{Scenario: c.scenario, Kind: c.kind, Point: fault.Point{Moment: fault.Moment{Class: c.class}}}
		difference := &snapshot.Difference{Key: snapshot.Key{Kind: c.missing}, Got: fmt.Sprint(i)}
		v := runResult{id: id, fault: "struck", failure: &reports.Failure{}, difference: difference}
		standing := finding.Unconfirmed
		if c.confirmed {
			standing = finding.Confirmed
		}
		if news := g.add(reports.Finding{ID: fmt.Sprint(i), Confirmed: c.confirmed}, standing, v.causes()); news != c.news {
			t.Errorf("%s: news is %t", c.why, news)
		}
	}
	if first := g.findings[0]; len(g.findings) != 4 || first.ID != "1" || !first.Confirmed || fmt.Sprint(first.SameCause) != "[0 2]" {
		t.Errorf("got %+v", g.findings)
	}
}

func TestAFailedStepHasOneCauseInAnyNamespace(t *testing.T) {
	failed := func(step, namespace string) cause {
		failure := &reports.Failure{Step: step, Message: "Pod " + namespace + "/a is missing\n" + namespace}
		return runResult{fault: "struck", failure: failure}.causes()[0]
	}
	if failed("1-", "rc-aaaaaaaa") != failed("1-", "rc-bbbbbbbb") || failed("1-", "rc-aaaaaaaa") == failed("2-", "rc-aaaaaaaa") {
		t.Error("the step must count, and the namespace must not")
	}
}
