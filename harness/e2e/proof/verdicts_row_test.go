//go:build long

package proof

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/reconform/reconform/reports"
)

// A row is an operator, and what `reconform check` must say of it. Its strings that are lists have commas in them.
type row struct {
	name string
	// defects and quirks are switched on in the defective program.
	defects, quirks string
	// program builds another program than that.
	program func(*testing.T) string
	// accepted is a defect whose finding is learnt from a first run, and named in knownFindings.
	accepted string

	// patches change the manifests, and sample replaces the sample's file.
	patches []patch
	sample  string
	// keepsRole leaves out the furtherRules.
	keepsRole bool
	// crd defines a further kind.
	crd string
	// vary lists those of the example's own fields that may be varied. A field that a patch adds is varied unless ignore lists it.
	vary, ignore string
	values       map[string][]any

	checks string
	budget string
	// realTime keeps the clock from being moved.
	realTime bool
	// runsServer makes the example's stand-in for its server an operand.
	runsServer bool
	want       outcome
	// cases are runs of the written cases.
	cases []keptCase
}

type outcome struct {
	// These are regular expressions: for the verdict, for why it is incomplete, and for what no finding's summary may blame.
	verdict, incomplete, innocent string
	// findings are all that the report may have, except for any of the levels in tolerated.
	findings  []finding
	tolerated []string
	failFast  bool
}

// A finding's level is "known" for an accepted bug. word is a regular expression for its summary or its details.
type finding struct{ level, check, word string }

const anyCheck = ""

// A keptCase says how `reconform test` ends with these patches in place of the row's. says is a regular expression for the failure.
type keptCase struct {
	patches []patch
	// fixed switches the row's defects off.
	fixed bool
	exit  int
	says  string
}

func oneBug(check, word string) outcome {
	return outcome{verdict: "failure", findings: []finding{{"bug", check, word}}, failFast: true}
}

func (o outcome) besides(levels ...string) outcome {
	o.tolerated = levels
	return o
}

func (o outcome) notBlaming(innocent string) outcome {
	o.innocent = innocent
	return o
}

var exitCodes = map[reports.Verdict]int{"success": 0, "partial": 0, "failure": 1, "incomplete": 2}

func (r row) run(t *testing.T) {
	var known []string
	if r.accepted != "" {
		known = r.learnIDs(t)
	}
	code, out := r.check(t, known)
	report := readReport(t, out)
	t.Logf("exit %d, %s, %s, with %v", code, report.Verdict, report.Coverage, headlines(report.Findings))
	if !matches("^("+r.want.verdict+")$", string(report.Verdict)) || code != exitCodes[report.Verdict] {
		t.Errorf("the verdict is %s with exit %d, want %s", report.Verdict, code, r.want.verdict)
	}
	if !matches(r.want.incomplete, report.Incomplete) {
		t.Errorf("it is incomplete because %q, want a mention of %s", report.Incomplete, r.want.incomplete)
	}
	if report.Clock.Moved == r.realTime {
		t.Errorf("the clock was %s", report.Clock)
	}
	r.want.compareFindings(t, report.Findings)
	for _, kept := range r.cases {
		r.runCases(t, filepath.Join(out, "findings"), kept)
	}
}

func (r row) learnIDs(t *testing.T) []string {
	r.defects, r.program, r.want.failFast = r.accepted, nil, true
	_, out := r.check(t, nil)
	findings := readReport(t, out).Findings
	if len(findings) != 1 {
		t.Fatalf("the first run found %v, want the one bug to accept", headlines(findings))
	}
	return []string{findings[0].ID}
}

func (r row) check(t *testing.T, known []string) (code int, out string) {
	flags := []string{"--parallel", "1", "--patience", "1s", "--budget", cmp.Or(r.budget, "10m")}
	for _, check := range list(r.checks) {
		flags = append(flags, "--check", check)
	}
	if r.want.failFast {
		flags = append(flags, "--fail-fast")
	}
	return command(t, slices.Concat([]string{"check"}, r.project(t, known), flags)...)
}

func (r row) runCases(t *testing.T, cases string, kept keptCase) {
	r.patches, r.ignore = kept.patches, ""
	if kept.fixed {
		r.defects = ""
	}
	code, out := command(t, slices.Concat([]string{"test", cases, "--project"}, r.project(t, nil))...)
	var said string
	for _, scenario := range readReport(t, out).Scenarios {
		if scenario.Failure != nil {
			said += scenario.Failure.Message
		}
	}
	if code != kept.exit || !matches(kept.says, said) {
		t.Errorf("the case exits with %d and says %q, want %d and %q", code, said, kept.exit, kept.says)
	}
}

func (o outcome) compareFindings(t *testing.T, found []reports.CheckFinding) {
	ids := map[string]bool{}
	for _, f := range found {
		if ids[f.ID] {
			t.Errorf("two findings have the ID %s", f.ID)
		}
		ids[f.ID] = true
		if o.innocent != "" && matches(o.innocent, f.Summary) {
			t.Errorf("%s blames what is harmless: %s", f.ID, f.Summary)
		}
	}
	for _, want := range o.findings {
		i := slices.IndexFunc(found, want.describes)
		if i < 0 {
			t.Errorf("it lacks the finding %+v", want)
			continue
		}
		found = slices.Delete(found, i, i+1)
	}
	found = slices.DeleteFunc(found, func(f reports.CheckFinding) bool { return slices.Contains(o.tolerated, levelOf(f)) })
	if len(found) > 0 {
		t.Errorf("it should not have found %v", headlines(found))
	}
}

func (want finding) describes(f reports.CheckFinding) bool {
	text := f.Summary + "\n" + strings.Join(f.Details, "\n")
	return levelOf(f) == want.level && (want.check == anyCheck || f.Check == want.check) && matches(want.word, text)
}

func levelOf(f reports.CheckFinding) string {
	if f.Known != "" && f.Level == "bug" {
		return "known"
	}
	return string(f.Level)
}

func headlines(findings []reports.CheckFinding) (lines []string) {
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("(%s %s)", levelOf(f), f.ID))
	}
	return lines
}

// matches ignores case.
func matches(pattern, text string) bool {
	return regexp.MustCompile("(?i)" + pattern).MatchString(text)
}

func list(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
}

// withCommentAbovePanics builds the defective program anew, with the lines of crashes.go moved down.
func withCommentAbovePanics(t *testing.T) string {
	dir := t.TempDir()
	edited, overlay, program := filepath.Join(dir, "crashes.go"), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "defective")
	original, err := filepath.Abs(example + "/test/defective/crashes.go")
	must(t, err)
	source, err := os.ReadFile(original)
	must(t, err)
	// The directive makes stack traces name the edited file, so that their lines agree with what is on disk.
	must(t, os.WriteFile(edited, fmt.Appendf(nil, "//line %s:2\n// Somebody has added a comment.\n\n%s", edited, source), 0o600))
	replace, err := json.Marshal(map[string]map[string]string{"Replace": {original: edited}})
	must(t, err)
	must(t, os.WriteFile(overlay, replace, 0o600))
	build := exec.CommandContext(t.Context(), "go", "build", "-overlay", overlay, "-ldflags=-s -w", "-o", program, filepath.Dir(original))
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return program
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
