package reports_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reconform/reconform/reports"
)

type sarifRun struct {
	Tool struct {
		Driver struct {
			Rules []struct {
				ID                                      string
				ShortDescription, FullDescription, Help struct{ Text string }
			}
		}
	}
	Invocations []struct{ ExecutionSuccessful bool }
	Results     []struct {
		RuleID, Level, BaselineState string
		Message                      struct{ Text string }
		PartialFingerprints          map[string]string
		Suppressions                 []struct{ Justification string }
		Locations                    []struct {
			PhysicalLocation struct {
				ArtifactLocation struct{ URI string }
				Region           struct{ StartLine int }
			}
		}
	}
}

func sarifOf(t *testing.T, r *reports.Report) sarifRun {
	t.Helper()
	var log struct{ Runs []sarifRun }
	if err := json.Unmarshal([]byte(output(t, r, "findings.sarif")), &log); err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

func TestSARIFResults(t *testing.T) {
	at := &reports.Location{File: "my api/types#1.go", Line: 7}
	for name, c := range map[string]struct {
		finding reports.CheckFinding
		want    string
	}{
		"a bug":      {reports.CheckFinding{Level: reports.Bug, Location: at}, "error  [] [{{{my%20api/types%231.go} {7}}}]"},
		"a new bug":  {reports.CheckFinding{Level: reports.Bug, Origin: reports.New}, "error new [] [{{{reconform.yaml} {1}}}]"},
		"an old bug": {reports.CheckFinding{Level: reports.Bug, Origin: reports.Existing}, "warning unchanged []"},
		"known":      {reports.CheckFinding{Level: reports.Bug, Known: "Meant."}, "note  [{Meant.}]"},
		"unproven":   {reports.CheckFinding{Level: reports.Unproven}, "warning  []"},
		"advice":     {reports.CheckFinding{Level: reports.Advice}, "note  []"},
	} {
		r := checked()
		r.Findings = []reports.CheckFinding{c.finding}
		result := sarifOf(t, r).Results[0]
		if got := fmt.Sprintln(result.Level, result.BaselineState, result.Suppressions, result.Locations); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// TestSARIFMeetsWhatItsSchemaCannotSay has the rules from the standard's prose, and those of GitHub's code scanning.
func TestSARIFMeetsWhatItsSchemaCannotSay(t *testing.T) {
	r := checked()
	r.Findings[0].Origin, r.Findings[0].Summary = reports.New, "ports[a] is {0}, see [this](1)"
	r.Findings = append(r.Findings, reports.CheckFinding{ID: "waits-cache", Check: "waits", Level: reports.Unproven})
	run, rules, hashes := sarifOf(t, r), map[string]int{}, map[string]bool{}
	for _, rule := range run.Tool.Driver.Rules {
		rules[rule.ID]++
		if rule.ShortDescription.Text == "" || rule.FullDescription.Text == "" || rule.Help.Text == "" {
			t.Errorf("a text is missing in %+v", rule)
		}
	}
	for _, result := range run.Results {
		hashes[result.PartialFingerprints["primaryLocationLineHash"]] = true
		if rules[result.RuleID] != 1 || result.BaselineState == "" || result.Suppressions == nil {
			t.Errorf("a rule, a baseline state or a list of suppressions is missing in %+v", result)
		}
	}
	if len(hashes) != 4 {
		t.Errorf("4 findings have the fingerprints %v", hashes)
	}
	wantAll(t, run.Results[0].Message.Text, `ports[a] is {{0}}, see [this]\(1)`+"\n1. create Cache", "ID: update-cache-annotations")
}

func TestSARIFIsOnlyForChecks(t *testing.T) {
	if _, err := os.Stat(filepath.Join(written(t, stored()), "findings.sarif")); err == nil {
		t.Error("a run of scenarios has findings.sarif")
	}
	r := checked()
	if !sarifOf(t, r).Invocations[0].ExecutionSuccessful {
		t.Error("a run that found a bug is not successful")
	}
	r.Findings, r.Incomplete = nil, "it did not start"
	if run := sarifOf(t, r); run.Invocations[0].ExecutionSuccessful || run.Results == nil {
		t.Errorf("an incomplete run gives %+v", run)
	}
}
