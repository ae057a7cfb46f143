package manifest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Walk calls visit for root and for all below it, in lexical order, following symbolic links. visit may return [fs.SkipDir]
// for a folder. What cannot be read, such as a dangling link, is visited as a file, so that reading it tells what is wrong.
//
// To end loops, no link to a folder is followed twice, and none that leads to or above a folder on the way to it.
func Walk(root string, visit func(path string, isDir bool) error) error {
	return walker{visit: visit, followed: map[string]bool{}}.walk(root, nil)
}

type walker struct {
	visit    func(path string, isDir bool) error
	followed map[string]bool
}

// walk visits path. above are the folders on the way to it, resolved.
func (w walker) walk(path string, above []string) error {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return w.visit(path, false)
	}
	if err := w.visit(path, true); errors.Is(err, fs.SkipDir) {
		return nil
	} else if err != nil {
		return err
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return w.visit(path, false)
	}
	above = append(slices.Clip(above), resolved(path))
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink != 0 && w.loops(above, entry.Name()) {
			continue
		}
		if err := w.walk(filepath.Join(path, entry.Name()), above); err != nil {
			return err
		}
	}
	return nil
}

// loops reports whether a link in the last of the folders must not be followed.
func (w walker) loops(above []string, name string) bool {
	link := filepath.Join(above[len(above)-1], name)
	if info, err := os.Stat(link); err != nil || !info.IsDir() {
		return false
	}
	again := w.followed[link]
	w.followed[link] = true
	target := strings.TrimSuffix(resolved(link), "/") + "/"
	return again || slices.ContainsFunc(above, func(dir string) bool { return strings.HasPrefix(dir+"/", target) })
}

// resolved is the absolute path without links, or is empty if there is none.
func resolved(path string) string {
	absolute, _ := filepath.Abs(path)
	target, _ := filepath.EvalSymlinks(absolute)
	return target
}
