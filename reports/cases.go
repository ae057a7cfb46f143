package reports

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/google/shlex"
)

// GatherCases copies the cases of a merged report's findings to dir from beside
// the shards' report.json files, and points the findings' commands at the copies.
// A case that is not there, as when only report.json was collected, gives a warning.
func GatherCases(dir string, whole *Report, paths ...string) error {
	for _, path := range paths {
		shard, err := Read(path)
		if err != nil {
			return err
		}
		for _, f := range shard.Findings {
			i := slices.IndexFunc(whole.Findings, func(kept CheckFinding) bool {
				return kept.ID == f.ID && kept.Case == f.Case && kept.Command == f.Command && slices.Equal(kept.Steps, f.Steps)
			})
			if i < 0 || f.Case == "" {
				continue
			}
			// The folder is replaced, so a report must not be able to name just any.
			if filepath.Dir(filepath.Clean(f.Case)) != casesDir {
				return fmt.Errorf("%s: the case %q of finding %q is not a folder in %s/", path, f.Case, f.ID, casesDir)
			}
			from, to := filepath.Join(filepath.Dir(path), f.Case), filepath.Join(dir, f.Case)
			if _, err := os.Stat(from); err != nil {
				whole.Warnings = append(whole.Warnings, Warning{Kind: "missing-case", Message: fmt.Sprintf("the case of finding %s was not copied: %v", f.ID, err)})
				continue
			}
			if err := replaceDir(to, from); err != nil {
				return fmt.Errorf("copying the case of finding %q: %w", f.ID, err)
			}
			whole.Findings[i].Command = pointAt(f.Command, filepath.Dir(to))
		}
	}
	return nil
}

// casesDir is where `reconform check` writes its cases, within the reports' directory.
const casesDir = "findings"

// replaceDir copies first, so that nothing is lost if to and from are one folder.
func replaceDir(to, from string) error {
	temp := tempName(to)
	defer os.RemoveAll(temp)
	if err := os.CopyFS(temp, os.DirFS(from)); err != nil {
		return err
	}
	if err := os.RemoveAll(to); err != nil {
		return err
	}
	return os.Rename(temp, to)
}

// pointAt replaces the folder of cases that a command names.
func pointAt(command, cases string) string {
	words, _ := shlex.Split(command) // A command that cannot be split has no words, and stays.
	i := slices.IndexFunc(words, func(word string) bool { return !strings.HasPrefix(word, "-") && filepath.Base(word) == casesDir })
	if i < 0 {
		return command
	}
	words[i] = cases
	return shellescape.QuoteCommand(words)
}
