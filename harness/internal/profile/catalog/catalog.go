// Package catalog finds profiles and their scenarios, and turns a choice of them and a subject into jobs.
package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/yamlfile"
)

const (
	profileFile  = "profile.yaml"
	scenarioFile = "scenario.yaml"
)

var stepFile = regexp.MustCompile(`^\d+[-_].*\.ya?ml$`)

// Catalog is a set of profiles, sorted by name.
type Catalog []*Profile

// Load reads dir, which is a folder of profiles, one profile or one scenario.
// Its profiles may extend those in base.
func Load(dir string, base Catalog) (Catalog, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if _, err := os.ReadDir(dir); err != nil {
		return nil, err
	}
	profileDirs, only := []string{dir}, ""
	if isScenario(dir) {
		profileDirs, only = []string{filepath.Dir(dir)}, dir
	} else if !isProfile(dir) {
		profileDirs = slices.DeleteFunc(folders(dir), func(d string) bool { return !isProfile(d) })
	}
	if len(profileDirs) == 0 {
		return nil, fmt.Errorf("%s holds no scenarios: they are folders with steps such as 00-assert.yaml", dir)
	}

	var c Catalog
	for _, profileDir := range profileDirs {
		p, err := loadProfile(profileDir)
		if err != nil {
			return nil, err
		}
		c = append(c, p)
	}
	var errs []error
	for _, p := range c {
		if err := p.inherit(c, base, nil); err != nil {
			return nil, err
		}
		for _, scenarioDir := range folders(p.Dir) {
			if only == "" || only == scenarioDir {
				s, err := loadScenario(scenarioDir, p)
				p.Scenarios, errs = append(p.Scenarios, s), append(errs, err)
			}
		}
	}
	return c, errors.Join(errs...)
}

// Find returns the profile with a name, or nil.
func (c Catalog) Find(name string) *Profile {
	if i := slices.IndexFunc(c, func(p *Profile) bool { return p.Name == name }); i >= 0 {
		return c[i]
	}
	return nil
}

// Names lists the profiles.
func (c Catalog) Names() []string {
	names := make([]string, len(c))
	for i, p := range c {
		names[i] = p.Name
	}
	return names
}

// Select keeps the named profiles; no names keep all.
func (c Catalog) Select(names []string) (Catalog, error) {
	for _, name := range names {
		if c.Find(name) == nil {
			return nil, fmt.Errorf("unknown profile %q; there are %s", name, strings.Join(c.Names(), ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(c), func(p *Profile) bool { return len(names) > 0 && !slices.Contains(names, p.Name) }), nil
}

// folders lists the visible directories in dir, links to them included.
func folders(dir string) (found []string) {
	entries, _ := os.ReadDir(dir) // An unreadable folder has no scenarios, which is reported.
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(path); err == nil && info.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			found = append(found, path)
		}
	}
	return found
}

func isScenario(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == scenarioFile || stepFile.MatchString(e.Name()) })
}

func isProfile(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, profileFile))
	return err == nil || slices.ContainsFunc(folders(dir), isScenario)
}

// readOptional reads a settings file, if there is one.
func readOptional[T any](dir, name string, v *T) (yamlfile.Source, error) {
	source, err := yamlfile.Read(os.DirFS(dir), name, filepath.Join(dir, name), v)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return source, err
}
