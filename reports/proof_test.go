package reports_test

import (
	"fmt"
	"testing"

	"github.com/reconform/reconform/reports"
)

// refused is a run in which the apiserver refused every sample. Its checks count histories all the same.
func refused() *reports.Report {
	r := checked()
	r.Findings = nil
	r.Incomplete = "no sample makes the operator do anything; give one with --sample"
	r.Coverage.Kinds = nil
	for _, kind := range []string{"Cache", "Queue"} {
		r.Coverage.Kinds = append(r.Coverage.Kinds, reports.KindCoverage{
			Kind: kind, Group: "example.com", Planned: 45, Ran: 15, Evidence: reports.NotReached, Note: "its sample was refused",
			Fields: []reports.FieldCoverage{{Path: "spec.size", Tried: true, Evidence: reports.NotReached}},
		})
	}
	r.Tally()
	return r
}

func TestProof(t *testing.T) {
	const idle = "Nothing was proved: no kind was judged, because no sample was seen to make the operator do anything."
	asItIs := func(*reports.Report) {}
	for name, c := range map[string]struct {
		report *reports.Report
		change func(*reports.Report)
		want   string
	}{
		"scenarios": {stored(), asItIs, ""},
		"a part": {
			undecided(), asItIs,
			"This run judged 1 of 2 kinds and 1 of 5 fields, with 4 of 5 checks. It proves nothing about the rest.",
		},
		"everything": {
			undecided(),
			func(r *reports.Report) {
				c := r.Coverage
				c.Checks, c.Kinds = c.Checks[:2], c.Kinds[:1]
				c.Kinds[0].Fields = c.Kinds[0].Fields[:1]
			},
			"This run judged 1 of 1 kind and 1 of 1 field, with 2 of 2 checks.",
		},
		"an operator in trouble": {
			undecided(), func(r *reports.Report) { r.Coverage.Kinds[0].StopsShort = true },
			"This run judged 1 of 2 kinds and 1 of 5 fields, with 4 of 5 checks. It proves nothing about the rest, " +
				"and the operator may have stopped short of its work on 1 judged kind.",
		},
		"every sample refused": {refused(), asItIs, idle},
		"a panic at the sample": {
			refused(), func(r *reports.Report) { r.Incomplete, r.Findings = "", checked().Findings },
			"Nothing was proved beyond the findings: no kind was judged, because no sample was seen to make the operator do anything.",
		},
		"no history": {
			refused(), func(r *reports.Report) { r.Coverage.Ran = 0 },
			"Nothing was proved: no kind was judged, because no history ran.",
		},
		"an earlier release": {
			checked(), asItIs,
			"This run tried 1 of 1 kind and 3 of 4 fields, with 4 of 5 checks. Its report has no record of their effect.",
		},
		"an earlier release, incomplete": {
			checked(), func(r *reports.Report) { r.Incomplete, r.Findings = "no sample made it write", nil },
			"Nothing was proved: the run is incomplete, and its report has no record of what was judged.",
		},
	} {
		c.change(c.report)
		if got := c.report.Proof(); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, c.want)
		}
	}
}

// watching has an informer for Services that has never had to list them.
func watching() *reports.Report {
	r := undecided()
	r.Permissions = []reports.Permission{
		{Resource: "services", Verbs: []string{"watch"}},
		{Resource: "secrets", Verbs: []string{"watch"}, Denied: true},
	}
	r.Coverage.Granted = []reports.Permission{
		{Resource: "services", Verbs: []string{"get", "list", "watch"}},
		{Resource: "secrets", Verbs: []string{"list"}},
	}
	r.Tally()
	return r
}

func TestAWatchNeedsList(t *testing.T) {
	if got, want := fmt.Sprint(watching().Coverage.Unused), "[{ secrets [list] false} { services [get] false}]"; got != want {
		t.Errorf("unused are %s, want %s", got, want)
	}
}
