package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reconform/reconform/harness/internal/kuttl/lint"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
	"github.com/reconform/reconform/harness/internal/profile/catalog"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

// These hold what earlier releases offered and wrote. The tests in e2e run their scenarios and cases.
const (
	stored      = "harness/testdata/c057f61/"
	storedOlder = "harness/testdata/b916fcc/"
)

// commandLines names a command, its flags and its subcommands, one to a line.
func commandLines(cmd *cobra.Command) []string {
	lines := []string{cmd.CommandPath()}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		lines = append(lines, cmd.CommandPath()+" --"+f.Name, cmd.CommandPath()+" -"+f.Shorthand)
	})
	for _, sub := range cmd.Commands() {
		lines = append(lines, commandLines(sub)...)
	}
	return lines
}

func TestStoredCommandsAndTargetsExist(t *testing.T) {
	have := commandLines(newRootCommand(""))
	for _, target := range makeTargets(t) {
		have = append(have, "make "+target)
	}
	for _, text := range read(t, stored+"commands.txt") {
		for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
			if !slices.Contains(have, line) {
				t.Errorf("this is gone: %s", line)
			}
		}
	}
}

func TestStoredSubjectFilesOpen(t *testing.T) {
	profiles := shipped(t).Profiles
	for path := range read(t, storedOlder+"subjects/*.yaml") {
		s, err := subject.LoadFile(path)
		if err == nil {
			err = catalog.Subjects{s}.Check(profiles)
		}
		if err != nil {
			t.Error(err)
		}
	}
}

func TestStoredReportsOpenWhole(t *testing.T) {
	patterns := []string{
		stored + "report.json", stored + "runs/*/report.json",
		storedOlder + "report.json", storedOlder + "shards/*/report.json",
	}
	for path := range read(t, patterns...) {
		report, err := reports.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		out := t.TempDir()
		if err := reports.Write(out, report); err != nil {
			t.Fatal(err)
		}
		requireKept(t, path, withoutUnusedList(parseFile(t, path)), parseFile(t, out, "report.json"))
	}
}

// withoutUnusedList is the one migration of a report: `list` is not unused where the operator watches.
// The operator of the stored reports watches all that it may list.
func withoutUnusedList(report any) any {
	coverage, _ := report.(map[string]any)["coverage"].(map[string]any)
	if unused, found := coverage["unused"].([]any); found {
		coverage["unused"] = slices.DeleteFunc(unused, func(item any) bool {
			rule := item.(map[string]any)
			verbs := slices.DeleteFunc(rule["verbs"].([]any), func(verb any) bool { return verb == "list" })
			rule["verbs"] = verbs
			return len(verbs) == 0
		})
	}
	return report
}

func TestStoredShardsMergeAsTheyDid(t *testing.T) {
	out := t.TempDir()
	whole, err := mergeShards([]string{filepath.Join(repository, storedOlder, "shards")}, out)
	if err != nil {
		t.Fatal(err)
	}
	requireKept(t, "the merged report", parseFile(t, repository, storedOlder, "report.json"), parseFile(t, out, "report.json"))
	if whole.ExitCode() != 1 {
		t.Errorf("the exit code is %d, and was 1", whole.ExitCode())
	}
	for _, f := range whole.Perturbation.Findings {
		if _, err := faultKinds().ParseID(f.ID); err != nil {
			t.Error(err)
		}
	}
}

func TestStoredCasesLintAndLoad(t *testing.T) {
	for path := range read(t, stored+"runs/*/findings/*/01-assert.yaml") {
		dir := filepath.Dir(path)
		if findings, err := lint.Dirs(dir); err != nil || len(findings) > 0 {
			t.Errorf("lint says %v, %v", findings, err)
		}
		if c, err := steps.Load(dir, steps.Options{}); err != nil || len(c.Steps) == 0 || len(c.Skipped) > 0 {
			t.Errorf("%s loads as %+v, %v", dir, c, err)
		}
	}
}

func TestAStoredProjectFileOpensWhole(t *testing.T) {
	dir := t.TempDir()
	text, err := os.ReadFile(filepath.Join(repository, stored, project.FileName))
	err = errors.Join(err, os.CopyFS(dir, os.DirFS(filepath.Join(repository, "examples/cache-operator"))))
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, project.FileName), text, 0o600)); err != nil {
		t.Fatal(err)
	}
	p, err := project.Inspect(t.Context(), project.Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(p.File)
	for _, want := range []string{
		"--leader-elect", "DEFECT:cleanup", "config/default", "cache-controller-manager", "cleanup-cache-clusterrole-stays", "removed by hand",
		"spec.resources", "Cache.spec.image", "valkey/valkey:8", "CronJob", "lastScheduleTime",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%s is not in %s", want, got)
		}
	}
}

func TestAStoredRunIsReplaced(t *testing.T) {
	for _, run := range []string{"cleanup", "replay"} {
		out, written := t.TempDir(), time.Now()
		err := os.CopyFS(out, os.DirFS(filepath.Join(repository, stored, "runs", run)))
		// A run writes its files together, however slow this copy was.
		err = errors.Join(err, filepath.WalkDir(out, func(path string, _ fs.DirEntry, err error) error {
			return errors.Join(err, os.Chtimes(path, written, written))
		}))
		claim, refusal := reports.ClaimWithCases(out, false)
		if err := errors.Join(err, refusal); err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(reports.RemoveCases(out), claim.Close()); err != nil {
			t.Fatal(err)
		}
		if left, _ := os.ReadDir(out); len(left) > 0 {
			t.Errorf("%s: left %v", run, left)
		}
	}
}

func parseFile(t *testing.T, path ...string) (content any) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err == nil {
		err = json.Unmarshal(text, &content)
	}
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// requireKept fails unless a JSON value has all that the old one had. Its objects may have further fields.
func requireKept(t *testing.T, at string, old, now any) {
	t.Helper()
	switch old := old.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range old {
			requireKept(t, at+"."+name, value, fields[name])
		}
	case []any:
		items, isList := now.([]any)
		if !isList || len(items) != len(old) {
			t.Errorf("%s had %d items, and is now %v", at, len(old), now)
			return
		}
		for i := range old {
			requireKept(t, fmt.Sprintf("%s[%d]", at, i), old[i], items[i])
		}
	default:
		if old != now {
			t.Errorf("%s was %v, and is now %v", at, old, now)
		}
	}
}
