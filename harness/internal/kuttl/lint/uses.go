package lint

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/manifest"
)

// usedFiles holds the files and folders that tests name. A file that is no step is fine if a TestStep or a command uses it.
// Its zero value is empty.
type usedFiles struct {
	paths map[string]bool // absolute
	above map[string]bool // the folders that lead to paths
	// tails are paths whose beginning is unknown, as in $ROOT/fixtures/a.yaml or a TestSuite's tests/crds.
	tails []string
}

// add notes a path.
func (u *usedFiles) add(path string) {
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

// note takes every word in one of kuttl's objects for a possible path.
// With anywhere, the folder that paths are relative to is not known for certain.
func (u *usedFiles) note(dir string, o manifest.Object, anywhere bool) {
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

func (u *usedFiles) words(dir, text string, anywhere, intoScripts bool) {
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
			u.add(path)
			if intoScripts && filepath.Ext(path) == ".sh" {
				u.script(dir, path)
			}
		}
	}
}

// script notes the words of a file that names other files, such as a shell script or a kustomization.
func (u *usedFiles) script(dir, path string) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return
	}
	text, _ := os.ReadFile(path)
	u.words(dir, string(text), false, false)
}

// cover reports whether the file or folder at an absolute path, or something in it, is used.
func (u *usedFiles) cover(path string) bool {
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
