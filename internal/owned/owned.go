// Package owned writes and removes files in a folder that may also hold the user's. It lists what it writes, each file with
// its digest, and touches nothing else: no file that was edited since, and nothing behind a symbolic link.
package owned

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// ListName is the file that lists the others.
	ListName   = ".reconform-files"
	listHeader = "# The files that reconform wrote here. It replaces only those, and only if they are unchanged.\n"
	tempPrefix = ".reconform-temp-"
)

// InTheWay is the error for paths that reconform would have to remove or overwrite, and may not.
type InTheWay []string

func (paths InTheWay) Error() string {
	return fmt.Sprintf("in the way, and either not written by reconform or edited since: %s", strings.Join(paths, ", "))
}

// Folder is a folder and its list. Names are relative to it, with slashes.
type Folder struct {
	dir string
	// digests has several for a name whose file was replaced, since a run may be killed between listing a file and writing it.
	digests map[string][]string
}

// Open reads the list of dir. Neither has to exist.
func Open(dir string) (*Folder, error) {
	f := &Folder{dir: dir, digests: map[string][]string{}}
	if !f.Exists(ListName) {
		return f, nil
	}
	text, err := f.Read(ListName)
	if err != nil {
		return nil, err
	}
	// Git may have changed the ends of the lines.
	entries, isList := strings.CutPrefix(strings.ReplaceAll(string(text), "\r\n", "\n"), listHeader)
	if !isList && len(text) > 0 {
		return nil, InTheWay{f.Path(ListName)}
	}
	for line := range strings.SplitSeq(entries, "\n") {
		if digest, name, ok := strings.Cut(line, "  "); ok {
			f.digests[name] = append(f.digests[name], digest)
		}
	}
	return f, nil
}

// Path is where a name is.
func (f *Folder) Path(name string) string { return filepath.Join(f.dir, name) }

// Exists is also true for a link that leads nowhere.
func (f *Folder) Exists(name string) bool {
	_, err := os.Lstat(f.Path(name))
	return err == nil
}

// IsDir reports whether name is a folder, with no link on the way to it.
func (f *Folder) IsDir(name string) bool {
	if name == "." {
		return true
	}
	info, err := os.Lstat(f.Path(name))
	return err == nil && info.IsDir() && f.IsDir(path.Dir(name))
}

// Read reads a regular file, with no link on the way to it.
func (f *Folder) Read(name string) ([]byte, error) {
	info, err := os.Lstat(f.Path(name))
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || !f.IsDir(path.Dir(name)) {
		return nil, InTheWay{f.Path(name)}
	}
	return os.ReadFile(f.Path(name))
}

// Lists reports whether name was written here, whatever has become of it.
func (f *Folder) Lists(name string) bool { return f.digests[name] != nil }

// Owns reports whether name is a file that is as it was written.
func (f *Folder) Owns(name string) bool {
	if !f.Lists(name) {
		return false
	}
	content, err := f.Read(name)
	return err == nil && slices.Contains(f.digests[name], Digest(content))
}

// Digest identifies a file's content.
func Digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// Adopt counts a file with this content as owned. The list on disk follows at the next Remove.
func (f *Folder) Adopt(name string, content []byte) {
	f.digests[name] = append(f.digests[name], Digest(content))
}

// Write creates or replaces a file, which is then whole or absent. A script is made executable.
func (f *Folder) Write(name string, content []byte) error {
	if f.Exists(name) && !f.Owns(name) {
		return InTheWay{f.Path(name)}
	}
	for parent := path.Dir(name); parent != "."; parent = path.Dir(parent) {
		if f.Exists(parent) && !f.IsDir(parent) {
			return InTheWay{f.Path(parent)}
		}
	}
	if err := os.MkdirAll(f.Path(path.Dir(name)), 0o777); err != nil {
		return err
	}
	// The list comes first, so that a run that is killed leaves no file unlisted.
	f.Adopt(name, content)
	if err := f.saveList(); err != nil {
		return err
	}
	return f.replace(name, content)
}

// Remove removes those of the names that it owns, and the folders that this leaves empty. It forgets the files that are gone.
func (f *Folder) Remove(names ...string) error {
	var errs []error
	for _, name := range names {
		if !f.Owns(name) {
			continue
		}
		errs = append(errs, os.Remove(f.Path(name)))
		for parent := path.Dir(name); parent != "."; parent = path.Dir(parent) {
			_ = os.Remove(f.Path(parent)) // It stays if anything is left in it.
		}
	}
	maps.DeleteFunc(f.digests, func(name string, _ []string) bool { return !f.Exists(name) })
	return errors.Join(append(errs, f.saveList())...)
}

// Prepare removes the unfinished files of a run that was killed, and finds out whether the folder can be written.
// No other run may be using it.
func (f *Folder) Prepare() error {
	if err := os.WriteFile(f.Path(tempPrefix+rand.Text()), nil, 0o666); err != nil {
		return err
	}
	names, err := fs.Glob(os.DirFS(f.dir), tempPrefix+"*")
	for _, name := range names {
		err = errors.Join(err, os.Remove(f.Path(name)))
	}
	return err
}

func (f *Folder) saveList() error {
	if len(f.digests) == 0 {
		return os.RemoveAll(f.Path(ListName)) // Open has seen that it is our file, if it is there.
	}
	text := []byte(listHeader)
	for _, name := range slices.Sorted(maps.Keys(f.digests)) {
		for _, digest := range f.digests[name] {
			text = fmt.Appendf(text, "%s  %s\n", digest, name)
		}
	}
	return f.replace(ListName, text)
}

// replace avoids os.CreateTemp, whose files ignore the umask and could not be read by the user who collects the reports.
func (f *Folder) replace(name string, content []byte) error {
	mode := fs.FileMode(0o666)
	if bytes.HasPrefix(content, []byte("#!")) {
		mode = 0o777
	}
	temp, err := os.OpenFile(f.Path(tempPrefix+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(content)
	if err := errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), f.Path(name))
}
