package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reconform/reconform/harness/internal/profile/selection"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

// stored holds what an earlier release offered and wrote. The specs in e2e run its scenarios.
const stored = "harness/testdata/b916fcc/"

// commandLines describes a command, its flags and its subcommands, one to a line.
func commandLines(cmd *cobra.Command) []string {
	lines := []string{cmd.CommandPath()}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		lines = append(lines, fmt.Sprintf("%s --%s shorthand=%q type=%s default=%q", cmd.CommandPath(), f.Name, f.Shorthand, f.Value.Type(), f.DefValue))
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
				t.Errorf("this is gone or has changed: %s", line)
			}
		}
	}
}

func TestStoredSubjectFilesOpen(t *testing.T) {
	profiles := shipped(t).Profiles
	for path := range read(t, stored+"subjects/*.yaml") {
		s, err := subject.LoadFile(path)
		if err == nil {
			err = selection.Subjects{s}.Check(profiles)
		}
		if err != nil {
			t.Error(err)
		}
	}
}

func TestStoredReportsOpenWhole(t *testing.T) {
	for path := range read(t, stored+"shards/*/report.json", stored+"report.json") {
		report, err := reports.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		out := t.TempDir()
		if err := reports.Write(out, report); err != nil {
			t.Fatal(err)
		}
		requireKept(t, path, parseFile(t, path), parseFile(t, out, "report.json"))
	}
}

func TestStoredShardsMergeAsTheyDid(t *testing.T) {
	out := t.TempDir()
	whole, err := mergeShards([]string{filepath.Join(repository, stored, "shards")}, out)
	if err != nil {
		t.Fatal(err)
	}
	requireKept(t, "the merged report", parseFile(t, repository, stored, "report.json"), parseFile(t, out, "report.json"))
	if whole.ExitCode() != 1 {
		t.Errorf("the exit code is %d, and was 1", whole.ExitCode())
	}
	for _, f := range whole.Perturbation.Findings {
		if _, err := faultKinds().ParseID(f.ID); err != nil {
			t.Error(err)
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
