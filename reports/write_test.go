package reports_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/reconform/reconform/reports"
)

func TestWriteLeavesFiveFilesAndTheirList(t *testing.T) {
	var names []string
	for _, e := range must(os.ReadDir(written(t, stored()))) {
		names = append(names, e.Name())
	}
	if want := []string{".reconform-files", "badge.svg", "index.html", "junit.xml", "report.json", "summary.md"}; !slices.Equal(names, want) {
		t.Errorf("wrote %v, want %v", names, want)
	}
}

func TestWriteReplacesAtomically(t *testing.T) {
	dir := written(t, stored())
	reader := must(os.Open(filepath.Join(dir, "report.json")))
	defer reader.Close()
	if err := reports.Write(dir, run("pass")); err != nil {
		t.Fatal(err)
	}
	var before reports.Report
	if err := json.NewDecoder(reader).Decode(&before); err != nil || !reflect.DeepEqual(&before, stored()) {
		t.Errorf("a reader of the earlier file saw it change: %v", err)
	}
	if after := must(reports.Read(filepath.Join(dir, "report.json"))); len(after.Scenarios) != 1 {
		t.Errorf("the file was not replaced: %s", asJSON(after))
	}
}

func TestFailedWriteLeavesNoStaleFile(t *testing.T) {
	dir := written(t, run("pass"))
	r := run("fail")
	r.Started = r.Started.AddDate(20000, 0, 0) // JSON cannot hold it
	wantError(t, reports.Write(dir, r), "report.json")
	if left := must(filepath.Glob(filepath.Join(dir, "*report.json*"))); len(left) > 0 {
		t.Errorf("left %v", left)
	}
	wantAll(t, string(must(os.ReadFile(filepath.Join(dir, "summary.md")))), "reconform: incomplete")
}

func TestNoFileSaysSuccessWhenAnotherCannotBeWritten(t *testing.T) {
	dir := t.TempDir()
	if err := os.MkdirAll(filepath.Join(dir, "badge.svg", "in the way"), 0o755); err != nil {
		t.Fatal(err)
	}
	r := run("pass")
	wantError(t, reports.Write(dir, r), "badge.svg")
	if left := must(reports.Read(filepath.Join(dir, "report.json"))); left.ExitCode() != 2 || r.ExitCode() != 2 || !strings.Contains(left.Incomplete, "badge.svg") {
		t.Errorf("report.json is:\n%s", asJSON(left))
	}
}

func TestClaimRefusesASecondRun(t *testing.T) {
	dir := written(t, run("pass"))
	first := must(reports.Claim(dir))
	if left := must(os.ReadDir(dir)); len(left) > 0 {
		t.Errorf("left %v", left)
	}
	if err := reports.Write(dir, run("fail")); err != nil {
		t.Fatal(err)
	}
	_, err := reports.Claim(dir + "/.")
	wantError(t, err, "in use by another run")
	if must(reports.Read(filepath.Join(dir, "report.json"))).ExitCode() != 1 {
		t.Error("the first run's report changed")
	}
	first.Close()
	must(reports.Claim(dir)).Close()
}

func TestHTML(t *testing.T) {
	page := output(t, stored(), "index.html")
	wantAll(t, page, "example-ingress", "v1.37.2", "3.9.3", "1/2 passed, 1 skipped; 2 not selected", "No workload runs.",
		`expected <span class="expected">&#34;True&#34;</span>, got <span class="actual">&#34;False&#34;</span>`, "\nThe subject may not create events.",
		"credential not found", "patch kongconsumers/status alice: 200", "9 of 12 replays ran",
		"reconform run --replay", "kongconsumers.configuration.konghq.com/status", "not run")
	if strings.Index(page, `"row">FE-2<`) > strings.Index(page, `"row">FE-10<`) {
		t.Error("FE-10 comes before FE-2")
	}
	if outside := regexp.MustCompile(`https?:|src=|@import|url\(|href="[^#]`).FindString(page); outside != "" {
		t.Errorf("the page refers to something outside it: %s", outside)
	}
}

func TestMarkupStaysTextInHTML(t *testing.T) {
	page := output(t, marked(), "index.html")
	if strings.Contains(page, "<img") || strings.ContainsAny(page, "\x1b\x00\u202e") {
		t.Error("markup or a control character reached the page")
	}
	wantAll(t, page, "&lt;img id=injected")
}

func TestMarkdown(t *testing.T) {
	wantAll(t, output(t, stored(), "summary.md"),
		"| `programmed` | **failure** | 1/2 passed, 1 failed | none |",
		"### Failed: `programmed/late-secret-programs-consumer`",
		"### Error: `applyset/removed-crd-is-tolerated`",
		"### Finding, confirmed:", "reconform run --replay",
		"- skip (core): `flattened-errors/fallback-keeps-the-rest`", "No workload runs.")
}

func TestMarkupStaysTextInMarkdown(t *testing.T) {
	// Code runs from some backticks to the next run of as many.
	rest, prose := output(t, marked(), "summary.md"), ""
	for ticks := regexp.MustCompile("`+"); ; {
		runs := ticks.FindAllStringIndex(rest, -1)
		if runs == nil {
			break
		}
		open := runs[0]
		i := slices.IndexFunc(runs[1:], func(run []int) bool { return run[1]-run[0] == open[1]-open[0] })
		if i < 0 {
			t.Fatalf("unclosed code: %s", rest)
		}
		prose, rest = prose+rest[:open[0]], rest[runs[i+1][1]:]
	}
	if prose += rest; strings.ContainsAny(prose, "<@&") || strings.Contains(prose, "heading") {
		t.Errorf("foreign text stands outside code:\n%s", prose)
	}
	for line := range strings.Lines(output(t, marked(), "summary.md")) {
		if line[0] == '|' && strings.Count(line, "|") != 5 {
			t.Errorf("a row has other cells than four: %s", line)
		}
	}
}

func TestMarkdownFitsInAComment(t *testing.T) {
	r := run(strings.Repeat("fail ", 500))
	for i := range r.Scenarios {
		r.Scenarios[i].Failure = &reports.Failure{Message: strings.Repeat("é\n", 5000)}
	}
	text := output(t, r, "summary.md")
	if len(text) > 65536 {
		t.Errorf("the summary has %d bytes", len(text))
	}
	wantAll(t, text, fmt.Sprintf("\n%d more entries", 500-strings.Count(text, "### Failed")))
}

func TestMarkdownCountsScenariosThatNeverBegan(t *testing.T) {
	r := run("error error error")
	r.Scenarios[1].Reason, r.Scenarios[2].Reason = "not run: interrupted", "not run: interrupted"
	text := output(t, r, "summary.md")
	wantAll(t, text, "scenarios not run: 2")
	if strings.Count(text, "### Error") != 1 {
		t.Errorf("want one error explained:\n%s", text)
	}
}
