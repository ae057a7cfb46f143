package reports_test

import (
	"reflect"
	"slices"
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
