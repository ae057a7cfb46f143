package reports_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reconform/reconform/reports"
)

// run makes a report of one profile. A result that starts with + is extended.
func run(results string) *reports.Report {
	r := &reports.Report{Profiles: []reports.Profile{{Name: "p"}}}
	for i, word := range strings.Fields(results) {
		s := reports.Scenario{Name: fmt.Sprint("s", i), Profile: "p", Result: reports.Result(strings.TrimPrefix(word, "+"))}
		if word[0] == '+' {
			s.Level = reports.Extended
		}
		r.Scenarios = append(r.Scenarios, s)
	}
	return r
}

func TestVerdictsAndExitCodes(t *testing.T) {
	type change func(*reports.Report)
	shard := func(count int) change { return func(r *reports.Report) { r.Shard = &reports.Shard{Count: count} } }
	interrupted := func(r *reports.Report) { r.Incomplete = "interrupted" }
	finding := func(confirmed bool) change {
		return func(r *reports.Report) {
			r.Perturbation = &reports.Perturbation{Findings: []reports.Finding{{Profile: "p", Confirmed: confirmed}}}
		}
	}
	for _, c := range []struct {
		name, results string
		change        change
		profile, run  reports.Verdict
		exit          int
	}{
		{"all pass", "pass +pass", nil, "success", "success", 0},
		{"extended gaps", "pass +skip +known-failure", nil, "success", "success", 0},
		{"core skip", "pass skip", nil, "partial", "partial", 0},
		{"core known failure", "pass known-failure", nil, "partial", "partial", 0},
		{"only a known failure", "+known-failure", nil, "partial", "partial", 0},
		{"filtered", "pass", func(r *reports.Report) { r.Profiles[0].Unselected = 1 }, "partial", "partial", 0},
		{"another profile unrun", "pass", func(r *reports.Report) { r.Profiles = append(r.Profiles, reports.Profile{Name: "q"}) }, "success", "partial", 0},
		{"core failure", "pass fail", nil, "failure", "failure", 1},
		{"extended failure", "pass +fail", nil, "failure", "failure", 1},
		{"finding", "pass", finding(true), "failure", "failure", 1},
		{"unconfirmed finding", "pass", finding(false), "failure", "failure", 1},
		{"error outranks failure", "fail error", nil, "error", "error", 2},
		{"unknown result", "pass passed", nil, "error", "error", 2},
		{"none selected", "", nil, "skipped", "skipped", 2},
		{"all skipped", "skip +skip", nil, "skipped", "skipped", 2},
		{"interrupted", "pass", interrupted, "partial", "incomplete", 2},
		{"shard", "pass", shard(3), "partial", "partial", 0},
		{"empty shard", "", shard(3), "skipped", "skipped", 0},
		{"empty only shard", "", shard(1), "skipped", "skipped", 2},
		{"interrupted empty shard", "", func(r *reports.Report) { shard(3)(r); interrupted(r) }, "skipped", "incomplete", 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := run(c.results)
			if c.change != nil {
				c.change(r)
			}
			if got := r.ExitCode(); got != c.exit {
				t.Errorf("exit code %d, want %d", got, c.exit)
			}
			r.Tally()
			if r.Profiles[0].Verdict != c.profile || r.Verdict != c.run {
				t.Errorf("profile %s and run %s, want %s and %s", r.Profiles[0].Verdict, r.Verdict, c.profile, c.run)
			}
			junit := parseJUnit(t, output(t, r, "junit.xml"))
			if red := junit.attr("failures") != "0" || junit.attr("errors") != "0"; red != (c.exit != 0) {
				t.Errorf("junit.xml has %v, but the exit code is %d", junit.Attrs, c.exit)
			}
			wantAll(t, output(t, r, "badge.svg"), ">"+string(c.run)+" ")
			wantAll(t, output(t, r, "summary.md"), "## reconform: "+string(c.run))
		})
	}
}

func TestTallyOrdersAndCompletes(t *testing.T) {
	r := &reports.Report{Scenarios: []reports.Scenario{
		{Profile: "b", Name: "x", Result: reports.Pass},
		{Profile: "a", Name: "z", Result: reports.Fail},
		{Profile: "a", Name: "y", Result: reports.Skip, Level: reports.Extended},
	}}
	r.Tally()
	r.Tally()
	var got []string
	for _, s := range r.Scenarios {
		got = append(got, s.Name)
	}
	for _, p := range r.Profiles {
		got = append(got, p.Name, p.Core.String(), p.Extended.String())
	}
	if want := "y|z|x|a|0/1 passed, 1 failed|0/1 passed, 1 skipped|b|1/1 passed|none"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}
