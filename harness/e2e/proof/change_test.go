//go:build long

package proof

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reconform/reconform/reports"
)

// A change is a git repository whose last commit has the example with some defects, and whose work tree has it with others.
type change struct{ dir, vary string }

func newChange(t *testing.T, vary, before, after string) change {
	c := change{vary: vary}
	c.dir = copyOfExample(t, c.subjectFile(t, before), func(string) error { return nil })
	for _, args := range [][]string{{"init"}, {"add", "."}, {"-c", "user.name=a", "-c", "user.email=a@example.test", "commit", "-m", "Begin"}} {
		git := exec.CommandContext(t.Context(), "git", append([]string{"-C", c.dir}, args...)...)
		git.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		if output, err := git.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	must(t, os.WriteFile(c.file(), []byte(c.subjectFile(t, after)), 0o600))
	return c
}

func (c change) file() string { return filepath.Join(c.dir, "reconform.yaml") }

func (c change) subjectFile(t *testing.T, defects string) string {
	return row{vary: c.vary}.subjectFile(t, nil) + "env: {DEFECT: '" + defects + "'}\n"
}

func (c change) run(t *testing.T, verb string, flags ...string) (code int, out string) {
	return command(t, append([]string{verb, c.dir, "--bin", defective(), "--base", "HEAD", "--base-bin", defective(), "--parallel", "1"}, flags...)...)
}

func (c change) diff(t *testing.T) (code int, result reports.Diff) {
	code, out := c.run(t, "diff", "--exit-code")
	text, err := os.ReadFile(filepath.Join(out, "diff.json"))
	must(t, err)
	must(t, json.Unmarshal(text, &result))
	return code, result
}

// noisy makes a token that differs with each start, and lines in the order of a map.
const noisy = "restart,map-order"

func TestAChangeWithNoEffectShowsNoDifference(t *testing.T) {
	t.Parallel()
	code, result := newChange(t, "service", noisy, noisy).diff(t)
	if code != 0 || len(result.Differences) > 0 || result.Compared != result.Planned || result.Values == 0 {
		t.Errorf("exit %d, with %+v", code, result)
	}
}

func TestAChangeShowsAmidNoise(t *testing.T) {
	t.Parallel()
	code, result := newChange(t, "extraArgs", "restart", "restart,effect,wiring").diff(t)
	var got []string
	for _, one := range result.Differences {
		if strings.Contains(strings.Join(one.Steps, "\n"), "replicas") {
			t.Errorf("its input has a field of the sample that it does not need: %q", one.Steps)
		}
		for _, line := range one.Lines() {
			field, _, _ := strings.Cut(line, ": ")
			got = append(got, strings.Join([]string{string(one.Impact), one.Object, field}, ", "))
		}
	}
	want := []string{
		"restarts, Deployment demo, - spec.template.spec.containers[server].args",
		`objects, Service demo, + spec.selector["app.kubernetes.io/component"]`,
	}
	if code != 1 || !slices.Equal(slices.Compact(got), want) {
		t.Errorf("exit %d, with\n%s", code, strings.Join(got, "\n"))
	}
}

func TestAChangeFailsOnlyForItsOwnBugs(t *testing.T) {
	t.Parallel()
	c := newChange(t, "", "cleanup", "cleanup,wiring")
	check := func(wantCode int, want ...string) (*reports.Report, string) {
		t.Helper()
		code, out := c.run(t, "check", "--check", "cleanup", "--check", "wiring")
		report := readReport(t, out)
		var got []string
		for _, f := range report.Findings {
			got = append(got, f.Standing()+" "+f.Check)
		}
		if slices.Sort(got); code != wantCode || !slices.Equal(got, want) {
			t.Fatalf("exit %d with %q, want %d with %q", code, got, wantCode, want)
		}
		return report, out
	}
	_, out := check(1, "bug wiring", "existing cleanup")
	accept := exec.CommandContext(t.Context(), os.Getenv("RECONFORM_BIN"), "accept", "--project", c.dir, "--out", out, "--reason", "It is meant.")
	if output, err := accept.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	check(0, "existing cleanup", "known wiring")

	text, err := os.ReadFile(c.file())
	must(t, err)
	must(t, os.WriteFile(c.file(), []byte(strings.Replace(string(text), "cleanup,wiring", "", 1)), 0o600))
	if report, _ := check(0); len(report.Coverage.Stale) != 1 {
		t.Errorf("the stale findings are %v", report.Coverage.Stale)
	}
}
