//go:build long

package proof

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reconform/reconform/reports"
)

// The defect leaves no trace in the cluster, so only what Kong holds can show it.
func TestCheckComparesWhatADependencyHolds(t *testing.T) {
	sample := filepath.Join(t.TempDir(), "consumer.yaml")
	const consumer = `{apiVersion: configuration.konghq.com/v1, kind: KongConsumer, username: alice,
  metadata: {name: alice, annotations: {kubernetes.io/ingress.class: rc-checking}}}`
	if err := os.WriteFile(sample, []byte(consumer), 0o600); err != nil {
		t.Fatal(err)
	}
	check := func(flags ...string) (code int, _ *reports.Report) {
		start := []string{"check", "--subject=reference-ingress", "--sample", sample, "--kind=KongConsumer", "--parallel=1"}
		code, out := command(t, append(start, flags...)...)
		return code, readReport(t, out)
	}
	const defect = "RECONFORM_DEFECT=consumers-are-never-removed"

	var line string
	for name, id := range map[string]string{"update": "kong-consumer-stays", "cleanup": "entities-stay"} {
		code, report := check("--env", defect, "--fail-fast", "--check", name)
		if code != 1 || len(report.Findings) == 0 || report.Findings[0].ID != name+"-kongconsumer-"+id {
			t.Fatalf("with the defect, %s exits with %d and finds %+v", name, code, report.Findings)
		}
		if name == "cleanup" {
			line = report.Findings[0].Command
		}
	}
	// The command takes the value of --env from the shell.
	mended := strings.Replace(line, `--env=RECONFORM_DEFECT="${RECONFORM_DEFECT:?}"`, "", 1)
	for line, want := range map[string]int{defect + "; " + line: 1, mended: 0} {
		again := exec.CommandContext(t.Context(), "sh", "-c", `reconform() { "$RECONFORM_BIN" "$@"; }; `+line)
		if output, err := again.CombinedOutput(); again.ProcessState.ExitCode() != want {
			t.Errorf("%s: %v, and not the exit code %d:\n%s", line, err, want, output)
		}
	}

	code, report := check("--check=update,cleanup")
	if code != 0 || len(report.Findings) > 0 || report.Verdict != reports.VerdictSuccess {
		t.Errorf("without it, check exits with %d and the verdict %s, and finds %+v", code, report.Verdict, report.Findings)
	}
}
