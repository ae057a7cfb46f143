package reports_test

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/reconform/reconform/reports"
)

func TestMergeKeepsTheBestEvidence(t *testing.T) {
	kinds := []reports.KindCoverage{
		{Kind: "Cache", Evidence: reports.NotReached, Note: "its sample was refused", Waits: "a Secret", Fields: []reports.FieldCoverage{
			{Path: "a", Evidence: reports.NotReached, Reason: "another shard has it"},
			{Path: "b", Evidence: reports.NotReached, Reason: "another shard has it"},
			{Path: "c", Evidence: reports.Judged, Tried: true},
		}},
		{Kind: "Cache", Evidence: reports.Judged, Fields: []reports.FieldCoverage{
			{Path: "a", Evidence: reports.NoEffect, Tried: true},
			{Path: "b", Evidence: reports.NotReached, Reason: "the operator waits", Tried: true},
			{Path: "c", Evidence: reports.NoEffect, Tried: true},
		}},
	}
	want := reports.KindCoverage{Kind: "Cache", Evidence: reports.Judged, Waits: "a Secret", Fields: []reports.FieldCoverage{
		kinds[1].Fields[0], kinds[1].Fields[1], kinds[0].Fields[2],
	}}
	for range 2 {
		shards := checkShards()
		for i, shard := range shards {
			shard.Coverage.Kinds = slices.Clone(kinds[i : i+1])
			shard.Coverage.Limits = []string{"Only 8 samples were read."}
		}
		shards[0].Coverage.Errors = []string{"etcd exited"}
		shards[1].Coverage.Errors = []string{"etcd exited", "no port"}
		got := must(merge(t, shards)).Coverage
		if !reflect.DeepEqual(got.Kinds[0], want) {
			t.Errorf("got  %#v\nwant %#v", got.Kinds[0], want)
		}
		if !slices.Equal(got.Errors, shards[1].Coverage.Errors) || len(got.Limits) != 1 {
			t.Errorf("the errors are %q, and the limits %q", got.Errors, got.Limits)
		}
		slices.Reverse(kinds)
	}
}

func TestFindingsAreJoinedAndOrderedByLevel(t *testing.T) {
	r := &reports.Report{Findings: []reports.CheckFinding{
		{ID: "a", Level: reports.Advice, Known: "meant"},
		{ID: "a", Level: reports.Unproven, Known: "meant"},
		{ID: "b", Level: reports.Advice},
		{ID: "c", Level: reports.Unproven},
		{ID: "d", Level: reports.Unproven},
		{ID: "d", Level: reports.Bug},
	}}
	r.Tally()
	var got []string
	for _, f := range r.Findings {
		got = append(got, f.ID+" "+string(f.Level))
	}
	if want := []string{"d bug", "c unproven", "b advice", "a unproven"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// undecided is checked with evidence, an unproven finding, an error and a limit.
func undecided() *reports.Report {
	r := checked()
	waits := reports.CheckFinding{ID: "waits-cache", Check: "panic", Level: reports.Unproven, Summary: "Cache: it hangs"}
	r.Findings = append(r.Findings, waits)
	c := r.Coverage
	c.Errors, c.Limits = []string{"etcd died"}, []string{"Only 12 samples were used."}
	c.Kinds[0].Evidence, c.Kinds[0].Waits = reports.Judged, "Pod demo-0"
	c.Kinds[0].Fields = []reports.FieldCoverage{
		{Path: "spec.a", Tried: true, Evidence: reports.Judged},
		{Path: "spec.b", Tried: true, Evidence: reports.NoEffect},
		{Path: "spec.c", Tried: true, Evidence: reports.NotReached, Reason: "the operator waits", Findings: []string{"waits-cache"}},
		{Path: "spec.d", Tried: true, Evidence: reports.NotReached, Reason: "the operator waits"},
		{Path: "spec.e", Evidence: reports.NotReached, Reason: "every value was refused"},
	}
	c.Kinds = append(c.Kinds, reports.KindCoverage{Kind: "Queue", Evidence: reports.NotReached, Note: "its sample was refused"})
	r.Tally()
	return r
}

func TestEveryFileShowsWhatIsUndecided(t *testing.T) {
	r := undecided()
	r.Findings = r.Findings[1:]
	for _, name := range []string{"junit.xml", "index.html", "summary.md"} {
		wantAll(t, output(t, r, name), "waits-cache", "Cache: it hangs", "1 finding is unproven", "etcd died", "Only 12 samples were used.",
			"Cache: 1 of 5 fields judged, 1 with no effect, 3 not reached", "waits for: Pod demo-0",
			"2 fields not reached: the operator waits", "Queue: not reached", "its sample was refused")
	}
	if err := schema().Validate(parseJSON(output(t, r, "report.json"))); err != nil {
		t.Error(err)
	}
}

func TestAdviceDoesNotCrowdOutErrors(t *testing.T) {
	r := undecided()
	for i := range 100 {
		r.Findings = append(r.Findings, reports.CheckFinding{ID: fmt.Sprint(i), Level: reports.Advice, Summary: strings.Repeat("x", 1000)})
	}
	wantAll(t, output(t, r, "summary.md"), "more entries are in", "etcd died", "Only 12 samples", "Queue: not reached")
}

func TestDetailsGiveTheCommonestReasonsFirst(t *testing.T) {
	var k reports.KindCoverage
	for _, reason := range strings.Fields("a d c d b c d") {
		k.Fields = append(k.Fields, reports.FieldCoverage{Evidence: reports.NotReached, Reason: reason})
	}
	if want := []string{"3 fields not reached: d", "2 fields not reached: c", "1 field not reached: a"}; !slices.Equal(k.Details(), want) {
		t.Errorf("got %q, want %q", k.Details(), want)
	}
}

func TestSuccessRestsOnEvidence(t *testing.T) {
	finding := func(level reports.FindingLevel, known string) func(*reports.Report) {
		return func(r *reports.Report) {
			r.Findings = []reports.CheckFinding{{ID: "a", Check: "update", Level: level, Known: known}}
		}
	}
	kind := func(k reports.KindCoverage) func(*reports.Report) {
		return func(r *reports.Report) { r.Coverage.Kinds = append(r.Coverage.Kinds, k) }
	}
	for name, c := range map[string]struct {
		change func(*reports.Report)
		// why is empty for a success.
		why string
	}{
		"the whole plan":      {func(*reports.Report) {}, ""},
		"a limit":             {func(r *reports.Report) { r.Coverage.Limits = []string{"Only 12."} }, ""},
		"known advice":        {finding(reports.Advice, "meant"), ""},
		"an unwatched kind":   {kind(reports.KindCoverage{Kind: "Queue"}), ""},
		"a kind of no effect": {kind(reports.KindCoverage{Kind: "Queue", Evidence: reports.NoEffect}), ""},

		"part of the plan":   {func(r *reports.Report) { r.Coverage.Ran = 16 }, "127 planned histories did not run"},
		"an error":           {func(r *reports.Report) { r.Coverage.Errors = []string{"etcd died"} }, "1 error occurred"},
		"unproven":           {finding(reports.Unproven, ""), "1 finding is unproven"},
		"known and unproven": {finding(reports.Unproven, "a race"), "1 finding is unproven"},
		"a known bug":        {finding(reports.Bug, "soon"), "1 bug is known"},
		"an unreached kind":  {kind(reports.KindCoverage{Kind: "Queue", Evidence: reports.NotReached}), "the kind Queue was not reached"},
		"unknown evidence":   {kind(reports.KindCoverage{Kind: "Queue", Evidence: "later"}), "the kind Queue was not reached"},
		"one shard":          {func(r *reports.Report) { r.Shard = &reports.Shard{Count: 2} }, "this is only one shard of the run"},
		"an idle check": {
			func(r *reports.Report) { r.Coverage.Checks = append(r.Coverage.Checks, reports.Check{Name: "drift"}) },
			"the check drift judged nothing",
		},
	} {
		r := &reports.Report{Coverage: &reports.Coverage{Planned: 143, Ran: 143, Checks: []reports.Check{{Name: "update", Histories: 143}}}}
		kind(reports.KindCoverage{Kind: "Cache", Evidence: reports.Judged})(r)
		c.change(r)
		r = must(reports.Read(filepath.Join(written(t, r), "report.json")))
		verdict, why := reports.VerdictSuccess, ""
		if c.why != "" {
			verdict, why = reports.VerdictPartial, "The verdict is partial because "+c.why+"."
		}
		if r.Verdict != verdict || r.Profiles[0].Verdict != verdict || r.WhyPartial() != why || r.ExitCode() != 0 {
			t.Errorf("%s: %s with exit code %d: %q", name, r.Verdict, r.ExitCode(), r.WhyPartial())
		}
		if junit := parseJUnit(t, output(t, r, "junit.xml")); junit.attr("failures") != "0" || junit.attr("errors") != "0" {
			t.Errorf("%s: junit.xml has %v", name, junit.Attrs)
		}
	}
}

func TestAnUnknownLevelIsNoPass(t *testing.T) {
	for known, want := range map[string]reports.Verdict{"": reports.VerdictFailure, "accepted": reports.VerdictPartial} {
		r := &reports.Report{
			Findings: []reports.CheckFinding{{ID: "a", Check: "update", Level: "later", Known: known}},
			Coverage: &reports.Coverage{Checks: []reports.Check{{Name: "update", Histories: 1}}},
		}
		r.Tally()
		if r.Verdict != want {
			t.Errorf("known as %q, it gives %s, want %s", known, r.Verdict, want)
		}
	}
}

func TestWhyScenariosArePartial(t *testing.T) {
	r := &reports.Report{Profiles: []reports.Profile{{Name: "a", Unselected: 2}, {Name: "b"}}, Scenarios: []reports.Scenario{
		{Profile: "a", Result: reports.Pass}, {Profile: "a", Result: reports.Skip},
	}}
	r.Tally()
	wantAll(t, r.WhyPartial(), "because 1 core scenario of a was skipped; 2 core scenarios of a were not selected; nothing passed in b.")
}
