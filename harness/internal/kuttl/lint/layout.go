package lint

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
)

// list returns the paths in dir. Links count as files, as they do for kuttl.
func list(dir string) (files, folders []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			folders = append(folders, path)
		default:
			files = append(files, path)
		}
	}
	return files, folders
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

func looksLikeYAML(path string) bool {
	path = strings.ToLower(path)
	return manifest.HasExtension(path) || filepath.Ext(path) == ".gotmpl"
}

var leadingNumber = regexp.MustCompile(`^\d`)

func meantAsStep(path string) bool {
	return looksLikeYAML(path) && leadingNumber.MatchString(filepath.Base(path))
}

// isCase tells a case from a folder of cases. Either may hold numbered folders, but only cases hold numbered files.
func isCase(dir string) bool {
	files, folders := list(dir)
	if exists(dir, "scenario.yaml") || slices.ContainsFunc(files, meantAsStep) {
		return true
	}
	hasStep := false
	for _, folder := range folders {
		name, _ := steps.ParseName(filepath.Base(folder))
		files, inner := list(folder)
		if name.Numbered && (slices.ContainsFunc(files, meantAsStep) || len(inner) > 0) {
			return false
		}
		hasStep = hasStep || name.Numbered && slices.ContainsFunc(files, looksLikeYAML)
	}
	return hasStep
}

func holdsCases(dir string) bool {
	_, folders := list(dir)
	return slices.ContainsFunc(folders, func(folder string) bool { return isCase(folder) || holdsCases(folder) })
}

// discover checks whatever tests there are in and below dir, and reports whether there were any.
func (l *linter) discover(dir string, given bool) bool {
	if isCase(dir) {
		l.testCase(dir, l.Options)
		return true
	}
	files, folders := list(dir)
	before, configured := l.followed, false
	for _, file := range files {
		if looksLikeYAML(file) && strings.Contains(filepath.Base(file), "kuttl") {
			configured = l.config(file, true) || configured
		}
	}
	// Beside a TestSuite that names its tests lies the rest of a project.
	if configured && (l.followed > before || !slices.ContainsFunc(folders, isCase) && !given) {
		return true
	}
	if slices.ContainsFunc(folders, isCase) {
		l.suite(dir, l.Options)
		return true
	}
	found := false
	for _, folder := range folders {
		found = l.discover(folder, false) || found
	}
	return found
}

func (l *linter) noCases(dir string) {
	if isCase(dir) {
		l.add(dir, 1, "is a test case, and kuttl expects a folder of cases: it runs nothing here and passes")
		return
	}
	l.add(dir, 1, "holds no test cases, and kuttl passes a suite without any")
}

// suite checks a folder whose every subfolder kuttl takes for a case.
func (l *linter) suite(dir string, o Options) {
	files, folders := list(dir)
	if !slices.ContainsFunc(folders, isCase) {
		l.noCases(dir)
	}
	for _, file := range files {
		if info, err := os.Stat(file); err == nil && info.IsDir() && isCase(file) {
			l.addUnlessUsed(file, "is a link, and kuttl runs only real folders")
		}
	}
	for _, folder := range folders {
		switch inner, _ := list(folder); {
		case isCase(folder):
			l.testCase(folder, o)
		case holdsCases(folder):
			l.addUnlessUsed(folder, "has no steps of its own: kuttl counts it as a passing test, and does not run the cases inside it")
			if !l.exact {
				l.discover(folder, false)
			}
		case !l.mixed[absolute(dir)] && (len(inner) == 0 || slices.ContainsFunc(inner, looksLikeYAML)):
			l.addUnlessUsed(folder, "has no steps, and kuttl counts it as a passing test; step files are named like 00-assert.yaml")
		}
	}
}
