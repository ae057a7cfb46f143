package reports_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reconform/reconform/reports"
)

// explained is the stored report with warnings, a shared cause, a shared log and a long value.
func explained() *reports.Report {
	r := stored()
	r.Warnings = []reports.Warning{{Kind: "isolation", Message: "It can reach the network."}}
	r.Scenarios[1].Warnings = []reports.Warning{{Kind: "hot-loop", Message: "It never stops writing."}}
	r.Scenarios[4].Warnings = r.Scenarios[1].Warnings
	r.Scenarios[0].Failure = &reports.Failure{Message: "late", Cause: "no such image", SharedLog: true}
	f := r.Scenarios[6].Failure
	f.Cause, f.SharedLog = "no such image", true
	f.Values = []reports.Value{{Field: "ConfigMap c: data.conf", Expected: "all that was expected", Actual: "all that was there"}}
	r.Perturbation.OverBudget = 2
	return r
}

func TestWarningsShowEverywhereAndChangeNoVerdict(t *testing.T) {
	r := run("pass pass")
	r.Warnings = []reports.Warning{{Kind: "isolation", Message: "It can reach the network."}}
	r.Scenarios[0].Warnings = []reports.Warning{{Kind: "hot-loop", Message: "It never stops writing."}}
	r.Scenarios[1].Warnings = r.Scenarios[0].Warnings
	for _, name := range []string{"report.json", "junit.xml", "index.html", "summary.md"} {
		wantAll(t, output(t, r, name), "isolation", "It can reach the network.", "hot-loop", "It never stops writing.")
	}
	wantAll(t, output(t, r, "summary.md"), "hot-loop in p/s0 and 1 more")
	wantAll(t, output(t, r, "badge.svg"), ">success 2/2, 2 warnings<")
	if junit := parseJUnit(t, output(t, r, "junit.xml")); r.ExitCode() != 0 || junit.attr("failures")+junit.attr("errors") != "00" {
		t.Errorf("exit code %d, and junit.xml has %v", r.ExitCode(), junit.Attrs)
	}
}

func TestFailuresAreGroupedByCause(t *testing.T) {
	r := run("fail fail error fail fail pass known-failure")
	for i, cause := range []string{"", "quota", "", "other", "quota", "quota", "quota"} {
		r.Scenarios[i].Failure = &reports.Failure{Cause: cause}
	}
	var got []string
	for _, group := range r.FailureGroups() {
		got = append(got, fmt.Sprint(group.Cause, ":", len(group.Scenarios)))
	}
	if want := "quota:2 :1 :1 other:1"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
	wantAll(t, output(t, r, "summary.md"), "The next 2 failures share a cause")
}

func TestExplainSaysThatALogIsShared(t *testing.T) {
	r := explained()
	r.Scenarios[6].Failure.Log = []string{strings.Repeat("x", 2000)}
	wantAll(t, r.Explain(r.Scenarios[0], 5), "shared with other cases, and no line")
	text := r.Explain(r.Scenarios[6], 5)
	wantAll(t, text, "shared with other cases; the last lines about this one", "x…\n", "have the long values in full")
	wantAll(t, output(t, r, "junit.xml"), strings.Repeat("x", 2000))
}

func TestHeadlineSaysThatTheBudgetRanOut(t *testing.T) {
	wantAll(t, explained().Headline(), "9 of 12 replays ran (the budget ran out with 2 left), 1 finding")
}
