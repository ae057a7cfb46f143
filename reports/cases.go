package reports

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"al.essio.dev/pkg/shellescape"
	"github.com/google/shlex"

	"github.com/reconform/reconform/internal/owned"
)

// CasesDir is where the findings' cases are, within the reports' directory.
const CasesDir = "findings"

// casesMu keeps the list of files whole while cases are written side by side.
var casesMu sync.Mutex

// WriteCase stores a kuttl case under a name in the reports' directory, in place of an earlier one that nobody has edited.
func WriteCase(dir, name string, files map[string][]byte) error {
	casesMu.Lock()
	defer casesMu.Unlock()
	caseDir := path.Join(CasesDir, name)
	if path.Dir(caseDir) != CasesDir {
		return fmt.Errorf("%q cannot be the name of a case", name)
	}
	folder, err := openFolder(dir)
	if err != nil {
		return err
	}
	if isUsers(folder, caseDir) {
		return owned.InTheWay{folder.Path(caseDir)}
	}
	if err := folder.Remove(filesOf(folder, caseDir)...); err != nil {
		return err
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if err := folder.Write(path.Join(caseDir, file), files[file]); err != nil {
			return err
		}
	}
	return nil
}

// RemoveCases removes the cases that reconform wrote and nobody has edited, as they must not pass for those of a new run.
func RemoveCases(dir string) error {
	folder, err := openFolder(dir)
	if err != nil {
		return err
	}
	var names []string
	for _, caseDir := range caseDirs(folder) {
		if !isUsers(folder, caseDir) {
			names = append(names, filesOf(folder, caseDir)...)
		}
	}
	return folder.Remove(names...)
}

// casesInTheWay names every case of the user's. A finding may need its name, and `reconform test` would run it among the findings.
func casesInTheWay(f *owned.Folder) (paths owned.InTheWay) {
	if f.Exists(CasesDir) && !f.IsDir(CasesDir) {
		return owned.InTheWay{f.Path(CasesDir)}
	}
	for _, caseDir := range caseDirs(f) {
		if isUsers(f, caseDir) {
			paths = append(paths, f.Path(caseDir))
		}
	}
	return paths
}

// isUsers reports whether a folder has a step, a script or an issue that reconform did not write, or that was edited.
// Notes beside them do not count.
func isUsers(f *owned.Folder, caseDir string) bool {
	return slices.ContainsFunc(slices.Concat(stepsOf(f, caseDir), attachmentsOf(f, caseDir)), func(name string) bool { return !f.Owns(name) })
}

func caseDirs(f *owned.Folder) []string { return filesOf(f, CasesDir) }

// stepName leaves out editors' backups, which kuttl would not run.
var stepName = regexp.MustCompile(`^\d+(-[^.]*)?$|^\d+(-.*)?\.ya?ml$`)

func stepsOf(f *owned.Folder, caseDir string) []string {
	return slices.DeleteFunc(filesOf(f, caseDir), func(name string) bool { return !stepName.MatchString(path.Base(name)) })
}

func attachmentsOf(f *owned.Folder, caseDir string) []string {
	names := []string{path.Join(caseDir, ScriptName), path.Join(caseDir, IssueName)}
	return slices.DeleteFunc(names, func(name string) bool { return !f.Exists(name) })
}

func filesOf(f *owned.Folder, dir string) (names []string) {
	entries, _ := os.ReadDir(f.Path(dir)) // What is no folder has no files.
	for _, entry := range entries {
		names = append(names, path.Join(dir, entry.Name()))
	}
	return names
}

// GatherCases replaces the cases in dir by those of a merged report's findings, which it copies from beside
// the shards' report.json files. It points the findings' commands at the copies.
// A case that is not there, as when only report.json was collected, gives a warning.
func GatherCases(dir string, whole *Report, paths ...string) error {
	// All are read first, since a shard's cases may be in dir.
	cases := map[string]map[string][]byte{}
	for _, reportPath := range paths {
		shard, err := Read(reportPath)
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
			if filepath.Dir(filepath.Clean(f.Case)) != CasesDir {
				return fmt.Errorf("%s: the case %q of finding %q is not a folder in %s/", reportPath, f.Case, f.ID, CasesDir)
			}
			from := filepath.Join(filepath.Dir(reportPath), f.Case)
			files, err := readCase(from)
			if errors.Is(err, fs.ErrNotExist) {
				message := fmt.Sprintf("the case of finding %s was not copied: %s is not there", f.ID, from)
				whole.Warnings = append(whole.Warnings, Warning{Kind: "missing-case", Message: message})
				whole.Findings[i].Script = ""
				continue
			} else if err != nil {
				return fmt.Errorf("copying the case of finding %q: %w", f.ID, err)
			}
			cases[filepath.Base(from)] = files
			whole.Findings[i].Command = pointAt(f.Command, filepath.Join(dir, CasesDir))
		}
	}
	err := RemoveCases(dir)
	for name, files := range cases {
		err = errors.Join(err, WriteCase(dir, name, files))
	}
	return err
}

// readCase reads the regular files of a folder.
func readCase(dir string) (map[string][]byte, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		if !entry.Type().IsRegular() {
			continue
		}
		if files[entry.Name()], err = os.ReadFile(filepath.Join(dir, entry.Name())); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// pointAt replaces the folder of cases that a command names. The rest stays as it is, since it may refer to the shell's variables.
func pointAt(command, cases string) string {
	words, _ := shlex.Split(command) // A command that cannot be split has no words, and stays.
	i := slices.IndexFunc(words, func(word string) bool { return !strings.HasPrefix(word, "-") && filepath.Base(word) == CasesDir })
	if i < 0 {
		return command
	}
	return strings.Replace(command, " "+shellescape.Quote(words[i]), " "+shellescape.Quote(cases), 1)
}
