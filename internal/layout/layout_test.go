// Package layout tests how the harness's packages are arranged.
package layout

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// groups are the folders of harness/internal. Each may import only itself and those before it.
var groups = []string{"base", "observe", "cluster", "sandbox", "engine", "project", "kuttl", "check", "profile", "cli"}

func mayImport(from, to string) bool {
	if from == "check" && to == "kuttl" {
		return false // They are two drivers of one engine, and neither builds on the other.
	}
	return slices.Index(groups, to) <= slices.Index(groups, from)
}

// Test files are exempt from the order, since a test may drive its package from above.
func TestImportsPointOneWay(t *testing.T) {
	harness := os.DirFS("../../harness/internal")
	seen := map[string]bool{}
	err := fs.WalkDir(harness, ".", func(path string, entry fs.DirEntry, err error) error {
		from, _, _ := strings.Cut(path, "/")
		switch {
		case err != nil || path == ".":
			return err
		case entry.Name() == "testdata":
			return fs.SkipDir
		case !entry.IsDir() && !strings.HasSuffix(path, ".go"):
			return nil
		case !slices.Contains(groups, from):
			t.Errorf("harness/internal/%s is in none of the groups %s", path, groups)
			return nil
		case entry.IsDir() || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		seen[from] = true
		for _, imported := range importsOf(t, harness, path) {
			_, within, isHarness := strings.Cut(imported, "/reconform/harness/internal/")
			to, _, _ := strings.Cut(within, "/")
			if isHarness && !mayImport(from, to) {
				t.Errorf("harness/internal/%s imports %s, and %s may not depend on %s", path, within, from, to)
			}
		}
		return nil
	})
	if err != nil || len(seen) != len(groups) {
		t.Errorf("%d of the %d groups were found: %v", len(seen), len(groups), err)
	}
}

func importsOf(t *testing.T, files fs.FS, path string) (imports []string) {
	t.Helper()
	text, err := fs.ReadFile(files, path)
	if err != nil {
		t.Fatal(err)
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // The parser has checked it.
		imports = append(imports, imported)
	}
	return imports
}
