//go:build long

package proof

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reconform/reconform/reports"
)

// scriptOf finds a defect, and returns the finding's script.
func scriptOf(t *testing.T, check string, broken []string) string {
	_, out := command(t, slices.Concat([]string{"check"}, broken, []string{"--check", check, "--fail-fast", "--parallel", "1"})...)
	findings := readReport(t, out).Findings
	if len(findings) == 0 {
		t.Fatal("it found nothing")
	}
	return filepath.Join(out, findings[0].Case, reports.ScriptName)
}

// expectUnderUp runs a command in an environment with a project, and compares its exit code and a part of its output.
func expectUnderUp(t *testing.T, project, args []string, code int, says string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Getenv("RECONFORM_BIN"), slices.Concat([]string{"up", "--project"}, project, []string{"--"}, args)...)
	cmd.Env = append(os.Environ(), "PATIENCE=9", "QUIET=1")
	if output, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != code || !strings.Contains(string(output), says) {
		t.Errorf("under %v it ends with %v, want %d and %q:\n%s", project, cmd.ProcessState, code, says, output)
	}
}

func TestEachScriptFailsWhileItsBugIsThere(t *testing.T) {
	for _, check := range []string{
		"panic", "settles", "update", "restart", "drift", "cleanup", "neighbours", "order", "status",
		"wiring", "stall", "ownership", "conversion",
	} {
		t.Run(check, func(t *testing.T) {
			t.Parallel()
			broken, mended := flagsFor(t, check)
			script := []string{scriptOf(t, check, broken), "--yes"}
			expectUnderUp(t, broken, script, 1, "The problem is there")
			expectUnderUp(t, mended, script, 0, "The problem is not there")
		})
	}
	// The defect does not log the denial, so the script can only ask what the roles allow.
	t.Run("permissions", func(t *testing.T) {
		t.Parallel()
		broken, _ := flagsFor(t, "permissions")
		script := []string{scriptOf(t, "permissions", broken), "--yes"}
		expectUnderUp(t, broken, script, 1, "The problem is there")
		granted := patch{"ClusterRole", "/rules/-", `{apiGroups: [""], resources: [events], verbs: [create]}`}
		expectUnderUp(t, row{defects: "permissions", patches: []patch{granted}}.project(t, nil), script, 0, "The problem is not there")
	})
	t.Run("faults", func(t *testing.T) {
		t.Parallel()
		broken, _ := flagsFor(t, "faults")
		expectUnderUp(t, broken, []string{scriptOf(t, "faults", broken), "--yes"}, 2, "needs a fault")
	})
	t.Run("consent", func(t *testing.T) {
		t.Parallel()
		broken, _ := flagsFor(t, "wiring")
		const refusing = `before=$(kubectl get namespaces --output name); echo n | "$0"; code=$?
			[ "$before" = "$(kubectl get namespaces --output name)" ] && exit $code`
		expectUnderUp(t, broken, []string{"sh", "-c", refusing, scriptOf(t, "wiring", broken)}, 2, "in the kubectl context")
	})
}
