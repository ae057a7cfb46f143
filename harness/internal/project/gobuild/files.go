package gobuild

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// koDataPath is where ko puts the kodata folder of the main package.
const koDataPath = "/var/run/ko"

// systemFolders are in every base image. What is copied into one must not hide the rest.
var systemFolders = []string{
	"/", "/bin", "/etc", "/etc/ssl", "/lib", "/opt", "/tmp", "/var", "/usr", "/usr/bin", "/usr/lib", "/usr/local", "/usr/local/bin", "/usr/share",
}

// Files maps paths in the container to the project's files and folders that are copied there.
type Files map[string]string

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// add copies source to target. Two folders at one place are merged.
func (f Files) add(target, source string) {
	f.open(filepath.Dir(target))
	if !isDir(source) || !f.hasBelow(target) && !slices.Contains(systemFolders, target) {
		f[target] = source
		return
	}
	f.open(target)
	for _, name := range entriesOf(source) {
		f.add(filepath.Join(target, name), filepath.Join(source, name))
	}
}

// Hide removes what a volume at this path would hide.
func (f Files) Hide(path string) {
	f.open(filepath.Dir(path))
	maps.DeleteFunc(f, func(target, _ string) bool { return isWithin(target, path) })
}

func isWithin(path, folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }

// hasBelow reports whether something has been copied to the path, or into it.
func (f Files) hasBelow(path string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(f)), func(target string) bool { return isWithin(target, path) })
}

// open replaces the folders at the path and above it with their entries, so that others can stand beside those.
func (f Files) open(path string) {
	if path == "/" || path == "." {
		return
	}
	f.open(filepath.Dir(path))
	if source := f[path]; isDir(source) {
		delete(f, path)
		for _, name := range entriesOf(source) {
			f[filepath.Join(path, name)] = filepath.Join(source, name)
		}
	}
}

// entriesOf leaves out symbolic links, since mounting one would show whatever it leads to.
func entriesOf(folder string) (names []string) {
	entries, _ := os.ReadDir(folder) // What cannot be read is not copied.
	for _, entry := range entries {
		if entry.Type()&os.ModeSymlink == 0 {
			names = append(names, entry.Name())
		}
	}
	return names
}

// AddKoData adds the kodata folder of the target's package, as ko would. Links are followed as far as they stay in the project in dir.
func (image *Image) AddKoData(dir string, t Target) {
	folder := filepath.Join(t.Package, "kodata")
	entries, err := os.ReadDir(filepath.Join(dir, folder))
	if err != nil {
		return
	}
	project, err := os.OpenRoot(dir)
	if err != nil {
		return
	}
	defer project.Close()
	image.Env = append(image.Env, "KO_DATA_PATH="+koDataPath)
	for _, entry := range entries {
		if _, err := project.Stat(filepath.Join(folder, entry.Name())); err == nil {
			image.Files[filepath.Join(koDataPath, entry.Name())] = filepath.Join(dir, folder, entry.Name())
		}
	}
}
