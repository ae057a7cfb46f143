package lint

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
)

// Finding is one problem. That of a whole file or folder has line 1.
type Finding struct {
	File    string
	Line    int
	Message string
	// Warning marks what is likely, but not certain, to be a mistake.
	Warning bool
}

func (f Finding) String() string {
	if f.Warning {
		return fmt.Sprintf("%s:%d: warning: %s", f.File, f.Line, f.Message)
	}
	return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message)
}

// Options are what is known of the run that the tests are meant for.
type Options struct {
	steps.Options
	// Gated means that the run waits for the controller before it checks, so an errors file cannot pass early.
	Gated bool
	// Warnings asks for those too.
	Warnings bool
	// Schemas take precedence over those in a TestSuite's crdDir.
	Schemas Schemas
}

// Dirs is [Options.Paths] with nothing known of the run.
func Dirs(dirs ...string) ([]Finding, error) { return Options{}.Paths(dirs...) }

// Paths checks test cases, folders of them at any depth, and TestSuite files with their testDirs.
// The error is for a path that does not exist.
func (o Options) Paths(paths ...string) ([]Finding, error) {
	l := newLinter(o)
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		l.named[absolute(path)] = true
		switch {
		case !info.IsDir():
			if !l.config(path, true) {
				return nil, fmt.Errorf("%s is neither a folder nor a file with a TestSuite", path)
			}
		case !l.discover(path, true):
			l.noCases(path)
		}
	}
	return l.finish(), nil
}

// Suite checks exactly what a run reads: its TestSuite file, if any, and the cases in testDirs.
func (o Options) Suite(config string, testDirs []string) []Finding {
	l := newLinter(o)
	l.exact = true
	if config != "" {
		l.config(config, false)
	}
	for _, dir := range testDirs {
		l.named[absolute(dir)] = true
		l.suite(dir, l.Options)
	}
	return l.finish()
}

type linter struct {
	Options
	builtIn      map[schema.GroupVersionKind]reflect.Type
	suiteSchemas Schemas
	findings     []Finding
	// named and visited hold absolute paths: of the folders that kuttl is given, and of the cases and TestSuite files checked.
	named, visited map[string]bool
	// mixed holds those of the named folders that a TestSuite lies in, where the rest of a project may lie too.
	mixed map[string]bool
	// exact keeps to the folders named, where otherwise tests are looked for below them.
	exact bool
	// followed counts the testDirs of the TestSuites seen.
	followed int
	uses     usedFiles
	// unused are findings that fall away if some test turns out to use their file.
	unused []Finding
}

func newLinter(o Options) *linter {
	o.Namespace = cmp.Or(o.Namespace, "kuttl-test-namespace")
	return &linter{Options: o, builtIn: builtInKinds(), suiteSchemas: Schemas{}, named: map[string]bool{}, visited: map[string]bool{}, mixed: map[string]bool{}}
}

func (l *linter) add(file string, line int, format string, args ...any) {
	l.findings = append(l.findings, Finding{File: file, Line: line, Message: fmt.Sprintf(format, args...)})
}

func (l *linter) warn(file string, line int, format string, args ...any) {
	if l.Warnings {
		l.findings = append(l.findings, Finding{File: file, Line: line, Message: fmt.Sprintf(format, args...), Warning: true})
	}
}

func (l *linter) warnAt(o manifest.Object, path fieldpath.Path, format string, args ...any) {
	l.warn(o.File, o.LineOf(path), format, args...)
}

func (l *linter) addAt(o manifest.Object, path fieldpath.Path, format string, args ...any) {
	l.add(o.File, o.LineOf(path), format, args...)
}

func (l *linter) addUnlessUsed(path, format string, args ...any) {
	l.unused = append(l.unused, Finding{File: path, Line: 1, Message: fmt.Sprintf(format, args...)})
}

func (l *linter) finish() []Finding {
	for _, f := range l.unused {
		if path := absolute(f.File); !l.named[path] && !l.uses.cover(path) {
			l.findings = append(l.findings, f)
		}
	}
	slices.SortFunc(l.findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(l.findings) // a shared file is read once for each step that names it
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}
