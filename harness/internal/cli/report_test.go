package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/reconform/reconform/reports"
)

func TestReportMerge(t *testing.T) {
	t.Chdir(t.TempDir())
	for i, result := range []reports.Result{reports.Pass, reports.Fail} {
		shard := &reports.Report{
			Shard:     &reports.Shard{Index: i, Count: 2},
			Scenarios: []reports.Scenario{{Profile: "p", Name: fmt.Sprint(i), Result: result}},
		}
		if err := reports.Write(fmt.Sprint("shards[1]/", i), shard); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Mkdir("empty", 0o755); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ args, refusal string }{
		{"merge --out all shards[1]/1/report.json shards[1]/0", ""},
		{"merge --out all shards[1]", ""},
		{"merge --out shards[1]/all shards[1]", ""},
		{"merge --out shards[1]/all shards[1]", ""}, // Its own earlier output is no shard.
		{"merge --out shards[1]/0 shards[1]/0 shards[1]/1", "would be lost"},
		{"merge --out shards[1]/1 shards[1]/0", "shard 1/2 is missing"},
		{"merge --out all shards[1]/0 shards[1]/1", ""}, // Neither refusal has removed a shard.
		{"merge --out all shards[1]/0", "shard 1/2 is missing"},
		{"merge --out all empty", "empty holds no shard's report.json"},
		{"merge --out all nowhere", "no such file"},
		{"merge", "at least 1 arg"},
		{"mrege", "unknown command"},
		{"", "name a subcommand"},
	} {
		cmd := newReportCommand()
		cmd.SetArgs(append([]string{}, strings.Fields(c.args)...))
		cmd.SetOut(io.Discard)
		cmd.SetErr(io.Discard)
		err := cmd.Execute()
		if c.refusal == "" && !errors.Is(err, exitError{1}) || !strings.Contains(fmt.Sprint(err), c.refusal) {
			t.Errorf("report %s: got %v, want %q or else exit code 1", c.args, err, c.refusal)
		}
		if _, err := os.Stat("all/report.json"); strings.Contains(c.args, "--out all") && (err == nil) != (c.refusal == "") {
			t.Errorf("report %s: a merged report must be there exactly if the merge succeeded, but: %v", c.args, err)
		}
	}
}
