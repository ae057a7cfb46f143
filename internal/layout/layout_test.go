package layout

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// maxLines leaves some room above the 1,200 that a package under harness/ should keep to.
const maxLines = 1300

var (
	repository = os.DirFS("../..")
	packageRow = regexp.MustCompile("(?m)^\\| `([a-z0-9/-]+)` \\| ")
)

// packages maps the folder of each package to its lines of Go, tests aside.
func packages(t *testing.T) map[string]int {
	t.Helper()
	lines := map[string]int{}
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".") || name == "dist"):
			return fs.SkipDir
		case strings.HasSuffix(name, "_test.go"):
			lines[path.Dir(name)] += 0
		case strings.HasSuffix(name, ".go"):
			var text []byte
			text, err = fs.ReadFile(repository, name)
			lines[path.Dir(name)] += bytes.Count(text, []byte("\n"))
		}
		return err
	})
	if err != nil || lines["harness"] == 0 {
		t.Fatalf("the module's packages were not found: %v", err)
	}
	return lines
}

func TestArchitectureNamesEveryPackage(t *testing.T) {
	page, err := fs.ReadFile(repository, "docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, tables, _ := strings.Cut(string(page), "\n## Packages\n")
	missing := packages(t)
	for _, row := range packageRow.FindAllStringSubmatch(tables, -1) {
		if _, exists := missing[row[1]]; !exists {
			t.Errorf("docs/architecture.md names %s twice, or it is no package: remove the row", row[1])
		}
		delete(missing, row[1])
	}
	for dir := range missing {
		t.Errorf("add this row to a table under \"Packages\" in docs/architecture.md:\n| `%s` | what it does, in one line |", dir)
	}
}

func TestHarnessPackagesStaySmall(t *testing.T) {
	for dir, lines := range packages(t) {
		if strings.HasPrefix(dir+"/", "harness/") && lines > maxLines {
			t.Errorf("%s has %d lines without its tests, and the limit is %d: move one of its jobs to another package", dir, lines, maxLines)
		}
	}
}
