//go:build long

package proof

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reconform/reconform/reports"
)

// storedRuns has the case that an earlier release wrote for each defect.
const storedRuns = "../../testdata/c057f61/runs"

func TestEachStoredCaseFailsOnlyWithItsDefect(t *testing.T) {
	runs, err := os.ReadDir(storedRuns)
	if err != nil {
		t.Fatal(err)
	}
	for _, run := range runs {
		t.Run(run.Name(), func(t *testing.T) {
			t.Parallel()
			broken, mended := flagsFor(t, strings.Replace(run.Name(), "replay", "faults", 1))
			for want, flags := range map[reports.Result][]string{reports.Fail: broken, reports.Pass: mended} {
				_, out := command(t, append([]string{"test", filepath.Join(storedRuns, run.Name(), "findings"), "--project"}, flags...)...)
				cases := readReport(t, out).Scenarios
				if len(cases) != 1 || cases[0].Result != want {
					t.Fatalf("under %v it gives %+v, want %s", flags, cases, want)
				}
				// A case that is no longer understood would fail too, but for another reason.
				if failure := cases[0].Failure; failure != nil && !strings.Contains(failure.Message, "Violated") {
					t.Errorf("it fails without a verdict: %s", failure.Message)
				}
			}
		})
	}
}
