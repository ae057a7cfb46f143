// Package steps reads a kuttl test case as kuttl does, and remembers the file and line of everything in it.
// kuttl's own loader is internal to it, and keeps no positions.
package steps

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	kuttl "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/manifest"
)

// Options are the settings of a run that decide what a case holds.
type Options struct {
	// Namespace and Vars are what templates see.
	Namespace string
	Vars      map[string]any
	// Env adds to the process's environment, for the variables in a TestStep's paths.
	Env map[string]string
	// RunLabels select among files that have a TestFile.
	RunLabels labels.Set
	// IgnoreFiles are patterns of names to leave out. The default, for nil, is README*.
	IgnoreFiles []string
}

// DefaultIgnore is the pattern of the files that kuttl leaves out unless it is given others.
const DefaultIgnore = "README*"

// Case is a folder of steps.
type Case struct {
	Dir   string
	Steps []Step
	// Skipped are the paths in Dir that belong to no step, IgnoreFiles aside.
	Skipped []string
}

// Step is all that has one number.
type Step struct {
	Index int
	// Name is as kuttl logs it: "1-create", or "1-" for a step that only checks.
	Name string
	// Files are the step's own files, without those that its TestStep refers to.
	Files                 []string
	Apply, Assert, Errors []manifest.Object

	// TestStep and TestAssert may be nil. Of several TestAsserts, the last counts.
	TestStep   *TestStep
	TestAssert *TestAssert
	// Kubeconfig is the TestStep's as a path, or empty. It stays as written if it has a variable that is not set.
	Kubeconfig string
	// Sources are all files that were read, each with all of its objects.
	Sources []Source
	// Unread are the TestStep's paths that only a run can resolve: URLs, and those with a variable that is not set.
	Unread []string
	// Folders are the TestStep's paths that are folders, of which kuttl reads *.yaml.
	Folders []string
}

// Source is a file of a step.
type Source struct {
	Path    string
	Role    Role
	Objects []manifest.Object
	// Referenced is set if a TestStep names the file. kuttl then gives its own kinds in it no meaning.
	Referenced bool
	// Deselected is set if the file's TestFile does not match the run's labels.
	Deselected bool
	// Broken is set if not all of it could be read.
	Broken bool
}

// Load reads the case in dir. An error means that the case cannot run: [manifest.Errors] lists its parts,
// and the Case, which is never nil, holds whatever could be read.
func Load(dir string, o Options) (*Case, error) {
	c := &Case{Dir: dir}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return c, manifest.ErrorAt(dir, 1, "%v", err)
	}
	if o.IgnoreFiles == nil {
		o.IgnoreFiles = []string{DefaultIgnore}
	}
	l := &loader{Options: o, dir: dir}
	files := map[int][]string{}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		name, ok := ParseName(entry.Name())
		switch {
		case o.Ignores(entry.Name()):
		case !ok || !name.Numbered:
			c.Skipped = append(c.Skipped, path)
		case entry.IsDir():
			files[name.Index] = append(files[name.Index], l.list(path)...)
		default:
			files[name.Index] = append(files[name.Index], path)
		}
	}
	for _, index := range slices.Sorted(maps.Keys(files)) {
		c.Steps = append(c.Steps, l.step(index, files[index]))
	}
	return c, errors.Join(l.errs...)
}

// Ignores reports whether IgnoreFiles matches a name.
func (o Options) Ignores(name string) bool {
	return slices.ContainsFunc(o.IgnoreFiles, func(pattern string) bool {
		matched, _ := filepath.Match(pattern, name)
		return matched
	})
}

// IsURL reports whether kuttl downloads the path.
func IsURL(path string) bool {
	u, err := url.Parse(path)
	return err == nil && u.Scheme != "" && u.Host != ""
}

type loader struct {
	Options
	dir  string
	errs []error
}

// ok notes an error and reports whether there was none.
func (l *loader) ok(err error) bool {
	if err != nil {
		l.errs = append(l.errs, err)
	}
	return err == nil
}

func (l *loader) failAt(o manifest.Object, path fieldpath.Path, format string, args ...any) {
	l.ok(manifest.ErrorAt(o.File, o.LineOf(path), format, args...))
}

func (l *loader) list(dir string) []string {
	entries, err := os.ReadDir(dir)
	if err != nil {
		l.ok(manifest.ErrorAt(dir, 1, "%v", err))
	}
	var paths []string
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}

func (l *loader) step(index int, files []string) Step {
	s := Step{Index: index, Files: files}
	var title string
	for _, path := range files {
		name, ok := ParseName(filepath.Base(path))
		if !ok {
			l.ok(manifest.ErrorAt(path, 1, "a step's folder may only hold files named NAME.yaml or NAME.gotmpl.yaml"))
			continue
		}
		source := l.read(path, name)
		s.Sources = append(s.Sources, source)
		if source.Deselected {
			continue
		}
		if name.Role == RoleApply {
			title = cmp.Or(title, name.Title)
		}
		for _, o := range source.Objects {
			l.place(&s, name.Role, o)
		}
	}
	if s.TestStep != nil {
		title = cmp.Or(s.TestStep.Name, title)
		l.follow(&s)
	}
	s.Name = fmt.Sprintf("%d-%s", index, title)
	return s
}

func isTestFile(o manifest.Object) bool {
	return o.GetKind() == "TestFile" && o.GroupVersionKind().Group == KuttlGroup
}

func (l *loader) read(path string, name Name) Source {
	source := Source{Path: path, Role: name.Role}
	var err error
	if name.Template {
		source.Objects, err = readTemplate(path, l.Options)
	} else {
		source.Objects, err = manifest.ReadDocuments(path)
	}
	source.Broken = !l.ok(err)
	seen := false
	for _, o := range source.Objects {
		var file kuttl.TestFile
		if !isTestFile(o) || !l.ok(Convert(o, &file)) {
			continue
		}
		if seen {
			l.failAt(o, "", "a file may have only one TestFile")
		}
		seen = true
		if selector, err := metav1.LabelSelectorAsSelector(file.TestRunSelector); err != nil {
			l.failAt(o, fieldpath.Of("testRunSelector"), "testRunSelector: %v", err)
		} else if !selector.Empty() && !selector.Matches(l.RunLabels) {
			source.Deselected = true
		}
	}
	return source
}

func (l *loader) place(s *Step, role Role, o manifest.Object) {
	switch {
	case isTestFile(o):
	case role == RoleAssert && o.GetKind() == "TestAssert":
		if assert := (&TestAssert{Source: o}); l.ok(Convert(o, &assert.TestAssert)) {
			l.ok(assert.validate())
			s.TestAssert = assert
		}
	case role == RoleApply && o.GetKind() == "TestStep":
		if s.TestStep != nil {
			l.failAt(o, "", "a step may have only one TestStep; the other is at %s:%d", s.TestStep.Source.File, s.TestStep.Source.Line)
		} else if step := (&TestStep{Source: o}); l.ok(Convert(o, &step.TestStep)) {
			s.TestStep = step
		}
	default:
		s.add(role, o)
	}
}

func (s *Step) add(role Role, objects ...manifest.Object) {
	switch role {
	case RoleApply:
		s.Apply = append(s.Apply, objects...)
	case RoleAssert:
		s.Assert = append(s.Assert, objects...)
	case RoleError:
		s.Errors = append(s.Errors, objects...)
	}
}
