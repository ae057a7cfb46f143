package terminal

import (
	"strings"
	"testing"

	"github.com/reconform/reconform/reports"
)

var bug = reports.CheckFinding{
	ID: "update-cache", Check: "update", Level: reports.Bug, Summary: "Cache: a removed key stays", Case: "findings/update-cache",
	Steps: []string{"create Cache demo", "remove the key"}, Details: []string{"Service demo still has it"}, Command: "reconform test out/findings",
}

func TestSummaryOfCheckExplainsEachFindingOnce(t *testing.T) {
	var out strings.Builder
	p := New(&out, 0)
	p.Out = "out"
	p.Status("3 of 9 histories")
	p.Status("4 of 9 histories")
	for _, level := range []reports.FindingLevel{reports.Advice, reports.Unproven, reports.Bug, reports.Bug} {
		sofar := bug
		sofar.Level = level
		p.CheckFinding(sofar)
	}
	p.Summary(&reports.Report{
		Subject:  reports.Subject{Name: "mine"},
		Findings: []reports.CheckFinding{{ID: "drift-cache", Check: "drift", Level: reports.Bug, Summary: "Cache: it stays away", Known: "By design."}, bug},
		Coverage: &reports.Coverage{
			Planned: 9, Ran: 5, Stopped: "--fail-fast",
			Checks: []reports.Check{{Name: "update", Histories: 5}, {Name: "faults"}},
			Kinds:  []reports.KindCoverage{{Kind: "Cache", Planned: 9, Ran: 5, Fields: []reports.FieldCoverage{{Path: "a", Tried: true}, {Path: "b"}}}},
		},
	})
	const want = `3 of 9 histories

bug  update  Cache: a removed key stays
     1. create Cache demo
     2. remove the key
     Service demo still has it
     test: out/findings/update-cache

known  drift  Cache: it stays away
     known bug: By design.

Findings:
    bug       update-cache
    known     drift-cache
To run the first of their kuttl cases:
    reconform test out/findings

Coverage:
    Cache: 1 of 2 fields tried, with no record of their effect; 5 of 9 histories ran
Checks that judged nothing: faults

mine: failure: 1 bug, 1 known; 5 of 9 histories ran (--fail-fast), in 0.0s
`
	if out.String() != want {
		t.Errorf("got\n%s", &out)
	}
}

func TestSummaryOfCheckSaysWhatIsUndecided(t *testing.T) {
	var out strings.Builder
	New(&out, 0).Summary(&reports.Report{
		Subject:  reports.Subject{Name: "mine"},
		Findings: []reports.CheckFinding{{ID: "waits-cache", Check: "update", Level: reports.Unproven, Summary: "Cache: no update is applied"}},
		Coverage: &reports.Coverage{
			Planned: 9, Ran: 8, Errors: []string{"etcd died:\n::error::full"}, Limits: []string{"Only 12 samples were used."},
			Checks: []reports.Check{{Name: "update", Histories: 8}},
			Kinds: []reports.KindCoverage{{
				Kind: "Cache", Planned: 9, Ran: 8, Evidence: reports.Judged, Waits: "Pod demo-0",
				Fields: []reports.FieldCoverage{
					{Path: "a", Evidence: reports.Judged}, {Path: "b", Evidence: reports.NotReached, Reason: "every value was refused"},
				},
			}},
		},
	})
	const want = `
unproven  update  Cache: no update is applied

Findings:
    unproven  waits-cache

Error:
    etcd died:
    :\:error::full

Coverage:
    Cache: 1 of 2 fields judged, 1 not reached; 8 of 9 histories ran
        the operator waits for: Pod demo-0
        1 field not reached: every value was refused
Limit: Only 12 samples were used.

mine: partial: 0 bugs, 1 unproven; 8 of 9 histories ran; 1 error, in 0.0s. ` +
		"The verdict is partial because 1 finding is unproven; 1 planned history did not run; 1 error occurred.\n"
	if out.String() != want {
		t.Errorf("got\n%s", &out)
	}
}

func TestStatusStaysBelowFindingsOnATerminal(t *testing.T) {
	var out strings.Builder
	p := New(&out, 0)
	p.width = 6
	p.Status("one")
	p.Status("two and more")
	p.CheckFinding(reports.CheckFinding{Check: "c", Summary: "s"})
	if want := "one\r\x1b[Ktwo a\r\x1b[K\nbug  c  s\ntwo a"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}

func TestSummaryGroupsCausesAndShowsWarnings(t *testing.T) {
	var out strings.Builder
	failure := &reports.Failure{Message: "no Pod", Cause: "quota exceeded", Log: []string{"the log"}}
	New(&out, 3).Summary(&reports.Report{Incomplete: "it stopped", Log: []string{"bye"}, Scenarios: []reports.Scenario{
		{Profile: "p", Name: "a", Result: reports.Fail, Failure: failure},
		{Profile: "p", Name: "b", Result: reports.Pass, Warnings: []reports.Warning{{Kind: "panic", Message: "nil map\nat main.go:3"}}},
		{Profile: "p", Name: "c", Result: reports.Fail, Failure: failure},
	}})
	for _, want := range []string{`
=== The next 2 failures share a cause:
    quota exceeded

--- FAIL  p/a (core)
      no Pod

    the subject's last lines:
      the log

--- FAIL  p/c (core)
      no Pod

--- WARNING panic in p/b
    nil map
    at main.go:3
`, "The run is incomplete: it stopped\n\n    the subject's last lines:\n      bye\n"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%s\nis not in\n%s", want, &out)
		}
	}
}
