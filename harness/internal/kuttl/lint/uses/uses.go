// Package uses records the files that tests name. A file that is no step is fine if a TestStep or a command uses it.
package uses

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/manifest"
)

// Set holds files and folders. Its zero value is empty.
type Set struct {
	paths map[string]bool // absolute
	above map[string]bool // the folders that lead to paths
	// tails are paths whose beginning is unknown, as in $ROOT/fixtures/a.yaml or a TestSuite's tests/crds.
	tails []string
}

// Add notes a path.
func (u *Set) Add(path string) {
	if u.paths == nil {
		u.paths, u.above = map[string]bool{}, map[string]bool{}
	}
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	u.paths[path] = true
	for dir := filepath.Dir(path); !u.above[dir]; dir = filepath.Dir(dir) {
		u.above[dir] = true
	}
}

// Note takes every word in one of kuttl's objects for a possible path.
// With anywhere, the folder that paths are relative to is not known for certain.
func (u *Set) Note(dir string, o manifest.Object, anywhere bool) {
	var walk func(v any)
	walk = func(v any) {
		switch v := v.(type) {
		case string:
			u.words(dir, v, anywhere, true)
		case []any:
			for _, item := range v {
				walk(item)
			}
		case map[string]any:
			for key, item := range v {
				if key != "testDirs" && key != "metadata" {
					walk(item)
				}
			}
		}
	}
	walk(o.Object)
}

func (u *Set) words(dir, text string, anywhere, intoScripts bool) {
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`=<>|;,()", r) }) {
		if strings.Contains(word, "$") || anywhere {
			if _, tail, ok := strings.Cut(word[strings.LastIndex(word, "$")+1:], "/"); ok && tail != "" {
				u.tails = append(u.tails, filepath.Clean("/"+tail))
			}
		}
		matches, _ := filepath.Glob(filepath.Join(dir, word))
		for _, path := range matches {
			if strings.Trim(word, "./*") == "" {
				continue
			}
			u.Add(path)
			if intoScripts && filepath.Ext(path) == ".sh" {
				u.Script(dir, path)
			}
		}
	}
}

// Script notes the words of a file that names other files, such as a shell script or a kustomization.
func (u *Set) Script(dir, path string) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return
	}
	text, _ := os.ReadFile(path)
	u.words(dir, string(text), false, false)
}

// Cover reports whether the file or folder at an absolute path, or something in it, is used.
func (u *Set) Cover(path string) bool {
	if u.paths[path] || u.above[path] {
		return true
	}
	for _, tail := range u.tails {
		for ; tail != "/"; tail = filepath.Dir(tail) {
			if strings.HasSuffix(path, tail) {
				return true
			}
		}
	}
	return false
}
