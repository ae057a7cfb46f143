//go:build long

package proof

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/reports"
)

const example = "../../../examples/cache-operator"

// defective is the example operator's build with deliberate bugs, which `make` has put beside reconform.
func defective() string { return filepath.Join(filepath.Dir(os.Getenv("RECONFORM_BIN")), "defective") }

// command runs reconform with an --out of its own, and returns its exit code and that folder.
func command(tb testing.TB, args ...string) (code int, out string) {
	tb.Helper()
	out = tb.TempDir()
	cmd := exec.CommandContext(tb.Context(), os.Getenv("RECONFORM_BIN"), append(args, "--out", out)...)
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if tb.Failed() {
			tb.Logf("%v:\n%s", args, output)
		}
	})
	return cmd.ProcessState.ExitCode(), out
}

func readReport(tb testing.TB, out string) *reports.Report {
	tb.Helper()
	report, err := reports.Read(filepath.Join(out, "report.json"))
	if err != nil {
		tb.Fatal(err)
	}
	return report
}

// copyOfExample has the example's manifests, changed by edit, and a subject file.
func copyOfExample(t *testing.T, subjectFile string, edit func(dir string) error) string {
	dir := t.TempDir()
	err := errors.Join(
		os.CopyFS(filepath.Join(dir, "config"), os.DirFS(example+"/config")),
		os.WriteFile(filepath.Join(dir, "reconform.yaml"), []byte(subjectFile), 0o600),
		edit(dir),
	)
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// flagsFor returns the project and the flags that switch a defect on, and those that mend it.
func flagsFor(t *testing.T, check string) (broken, mended []string) {
	mended = []string{example, "--bin", defective()}
	switch check {
	case "conversion":
		// The older version's schema lacks a field, so the apiserver prunes it.
		dir := copyOfExample(t, "{}", func(dir string) error {
			path := filepath.Join(dir, "config/crd/bases/example.com_caches.yaml")
			text, err := os.ReadFile(path)
			return errors.Join(err, os.WriteFile(path, bytes.Replace(text, []byte(" size:"), []byte(" scale:"), 1), 0o600))
		})
		return []string{dir, "--bin", defective()}, mended
	case "invariant":
		const rules = `invariants:
- name: limited
  kind: Cache
  always: >-
    !has(instance.spec.resources) || !has(instance.spec.resources.limits) || size(instance.spec.resources.limits) == 0 ||
    children.filter(c, c.kind == "Deployment").all(c, has(c.spec.template.spec.containers[0].resources.limits))`
		mended[0] = copyOfExample(t, rules, func(string) error { return nil })
	case "race":
		mended = []string{example, "--bin", defective() + "-race", "--race"}
		return append(slices.Clone(mended), "--env", "DEFECT=race"), append(mended, "--env", "QUIRKS=locked-counter")
	case "upgrade":
		older := func(defect string) []string {
			file := fmt.Sprintf("{env: {DEFECT: %q}, project: {bin: %q}}", defect, defective())
			return append(slices.Clone(mended), "--upgrade-from", copyOfExample(t, file, func(string) error { return nil }))
		}
		return older(check), older("")
	}
	return append(slices.Clone(mended), "--env", "DEFECT="+check), mended
}

func TestEachCheckFindsItsDefect(t *testing.T) {
	defects := []string{"faults-deletion"}
	for _, check := range checks.All() {
		defects = append(defects, check.Name)
	}
	// The cases that the plain example mends share one control plane, at the end.
	plain, together, reportDir := []string{example, "--bin", defective()}, t.TempDir(), t.TempDir()
	t.Cleanup(func() {
		cases, _ := os.ReadDir(together)
		if len(cases) == 0 {
			return
		}
		// The test's context has ended by now.
		args := append([]string{"test", together, "--out", reportDir, "--project"}, plain...)
		run := exec.CommandContext(context.WithoutCancel(t.Context()), os.Getenv("RECONFORM_BIN"), args...)
		if output, err := run.CombinedOutput(); err != nil {
			t.Errorf("the cases do not all pass on the sound operator: %v\n%s", err, output)
		}
	})
	for _, defect := range defects {
		t.Run(defect, func(t *testing.T) {
			t.Parallel()
			check, _, _ := strings.Cut(defect, "-")
			broken, mended := flagsFor(t, defect)
			narrow := []string{"--check", check, "--fail-fast", "--parallel", "1", "--patience", "1s", "--budget", "5m"}
			_, out := command(t, slices.Concat([]string{"check"}, broken, narrow)...)
			findings := readReport(t, out).Findings
			if len(findings) == 0 || findings[0].Check != check {
				t.Fatalf("it found %+v", findings)
			}
			t.Log(findings[0].Summary)
			runs := map[int][]string{1: broken, 0: mended}
			if slices.Equal(mended, plain) {
				must(t, os.CopyFS(filepath.Join(together, defect), os.DirFS(filepath.Join(out, findings[0].Case))))
				delete(runs, 0)
			}
			for want, flags := range runs {
				code, _ := command(t, slices.Concat([]string{"test", filepath.Join(out, "findings"), "--project"}, flags)...)
				if code != want {
					t.Errorf("its case exits with %d under %v, want %d", code, flags, want)
				}
			}
		})
	}
}

func TestTheSoundOperatorGivesNoFinding(t *testing.T) {
	for seed := 1; seed <= *runs; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			if seed%4 == 0 {
				for range runtime.NumCPU() {
					go spin(t.Context())
				}
			}
			quirks := map[bool]string{true: "on"}[seed%2 == 1]
			code, out := command(t, "check", example, "--bin", defective(), "--env", "QUIRKS="+quirks,
				"--seed", fmt.Sprint(seed), "--budget", "10m")
			if report := readReport(t, out); code != 0 || len(report.Findings) > 0 || report.Coverage.Ran != report.Coverage.Planned {
				t.Errorf("exit %d, %s, with %+v", code, report.Coverage, report.Findings)
			}
		})
	}
}

// BenchmarkCheck counts the start of the control planes as part of the time.
func BenchmarkCheck(b *testing.B) {
	sound := measure(b, "check", example, "--bin", defective()).mustPass(b)
	cores := sound.wall.Seconds() * float64(runtime.NumCPU())
	b.ReportMetric(float64(sound.Coverage.Ran)/sound.wall.Minutes(), "histories/min")
	b.ReportMetric(100*(sound.allCPU-sound.ownCPU).Seconds()/cores, "%cores-apiserver-etcd-subject")
	b.ReportMetric(100*sound.ownCPU.Seconds()/cores, "%cores-harness")
	b.ReportMetric(sound.peakMB, "harness-peak-MB")
	broken := measure(b, "check", example, "--bin", defective(), "--env", "DEFECT=panic", "--fail-fast")
	b.ReportMetric(broken.wall.Seconds(), "s/first-finding")
}
