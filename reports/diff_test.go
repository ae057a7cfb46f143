package reports_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reconform/reconform/reports"
)

func writtenDiff(t *testing.T, d reports.Diff) (dir, summary string) {
	t.Helper()
	dir = t.TempDir()
	d.Subject.Name, d.Base, d.Planned, d.Compared, d.Objects, d.Values = "op", "main", 5, 4, 1, 30
	if err := reports.WriteDiff(dir, &d); err != nil {
		t.Fatal(err)
	}
	return dir, string(must(os.ReadFile(filepath.Join(dir, "summary.md"))))
}

func TestChangeIsOneLine(t *testing.T) {
	x := func(n int) string { return strings.Repeat("x", n) }
	for change, want := range map[reports.Change]string{
		{Field: "a", Old: "1", New: "2"}:       "~ a: 1 → 2",
		{Field: "a", New: "b\nc\x1b"}:          `+ a: b c\x1b`,
		{Old: "the whole object"}:              "- the whole object",
		{New: x(301)}:                          "+ " + x(300) + "…",
		{Old: x(200) + "a", New: x(200) + "b"}: "~ " + x(200) + "a → " + x(200) + "b",
		{Old: x(400) + "a", New: x(400)}:       "~ …" + x(75) + "a → …" + x(75),
		{Old: "a" + x(400), New: "b"}:          "~ a" + x(299) + "… → b",
	} {
		if got := change.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSummaryOfDiff(t *testing.T) {
	const extent = "\n\n`op` was given the same inputs as its base, `main`. 4 of 5 inputs were compared, with 1 object and 30 values.\n"
	for name, c := range map[string]struct {
		diff reports.Diff
		want string
	}{
		"none":       {reports.Diff{Limits: []string{"@team"}}, "no difference in 4 of 5 inputs" + extent + "\n### Limits\n\n- `@team`\n"},
		"incomplete": {reports.Diff{Incomplete: "cut"}, "incomplete" + extent + "\n**The run is incomplete:**\n\n```text\ncut\n```\n"},
		"the gravest first": {reports.Diff{Differences: []reports.Difference{
			{Impact: reports.Permissions, Object: "the operator", Changes: []reports.Change{{New: "```"}}},
			{Impact: reports.Deletes, Object: "Service a", Changes: []reports.Change{{Old: "it"}}, Steps: []string{"create it"}, Inputs: 1},
		}}, "2 differences" + extent +
			"\n### Objects that are now deleted, or no longer made\n\n**`Service a`**\n\n```diff\n- it\n```\n" +
			"\n1 of 4 inputs shows this:\n\n```text\n1. create it\n```\n" +
			"\n### Permissions used\n\n**`the operator`**\n\n````diff\n+ ```\n````\n"},
	} {
		if _, got := writtenDiff(t, c.diff); got != "## reconform: "+c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.want)
		}
	}
}

func TestALargeDiffFitsACommentAndStaysWholeInJSON(t *testing.T) {
	one := reports.Difference{Impact: reports.Objects, Changes: slices.Repeat([]reports.Change{{New: strings.Repeat("x", 100)}}, 27)}
	all := append(slices.Repeat([]reports.Difference{one}, 50), reports.Difference{Impact: reports.Rejected, Changes: one.Changes})
	dir, summary := writtenDiff(t, reports.Diff{Differences: all})
	wantAll(t, summary, "### Immutable fields", "  and 2 more, which diff.json has\n", "more entries are in `diff.json`.")
	var whole reports.Diff
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "diff.json"))), &whole); err != nil {
		t.Fatal(err)
	}
	if first := whole.Differences[0]; len(summary) > 65_536 || len(whole.Differences) != 51 || first.Impact != reports.Rejected {
		t.Errorf("the summary has %d bytes, and diff.json %d differences, first %s", len(summary), len(whole.Differences), first.Impact)
	}
}

func TestClaimRemovesAnEarlierDiffAndSARIF(t *testing.T) {
	diffDir, _ := writtenDiff(t, reports.Diff{})
	for _, file := range []string{filepath.Join(diffDir, "diff.json"), filepath.Join(written(t, checked()), "findings.sarif")} {
		must(os.Stat(file))
		must(reports.Claim(filepath.Dir(file))).Close()
		if _, err := os.Stat(file); err == nil {
			t.Errorf("%s would pass for the new run's", file)
		}
	}
}
