// Package testtree writes folders of files for tests.
package testtree

import (
	"os"
	"testing"
	"testing/fstest"
)

// Files holds the text of each file, by its path.
type Files map[string]string

// Write stores the files, all executable, in a folder that is removed when the test ends.
func Write(t testing.TB, files Files) string {
	t.Helper()
	tree, dir := fstest.MapFS{}, t.TempDir()
	for path, text := range files {
		tree[path] = &fstest.MapFile{Data: []byte(text), Mode: 0o755}
	}
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	return dir
}
