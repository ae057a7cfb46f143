package layout

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// maxLines leaves some room above the 1,200 that a package under harness/ should keep to.
const maxLines = 1300

var (
	repository     = os.DirFS("../..")
	packageComment = regexp.MustCompile(`(?m)^// (Package|Command) .*\n(//.*\n)*package `)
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

// The manual has no list of packages. It sends its reader to their comments.
func TestEveryPackageSaysWhatItDoes(t *testing.T) {
	for dir := range packages(t) {
		names, err := fs.Glob(repository, dir+"/*.go")
		if err != nil {
			t.Fatal(err)
		}
		if !slices.ContainsFunc(names, func(name string) bool {
			text, err := fs.ReadFile(repository, name)
			return err == nil && packageComment.Match(text)
		}) {
			t.Errorf("%s has no package comment", dir)
		}
	}
}

func TestHarnessPackagesStaySmall(t *testing.T) {
	for dir, lines := range packages(t) {
		if strings.HasPrefix(dir+"/", "harness/") && lines > maxLines {
			t.Errorf("%s has %d lines without its tests, and the limit is %d: move one of its jobs to another package", dir, lines, maxLines)
		}
	}
}
