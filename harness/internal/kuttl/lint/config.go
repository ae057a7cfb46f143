package lint

import (
	"path/filepath"
	"slices"

	kuttl "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
)

// config checks a file's TestSuite and, if follow is set, its tests. It reports whether the file is meant as one.
func (l *linter) config(path string, follow bool) bool {
	if l.visited[absolute(path)] {
		return true
	}
	objects, err := manifest.ReadDocuments(path)
	isSuite := func(o manifest.Object) bool { return o.GetKind() == "TestSuite" }
	if !slices.ContainsFunc(objects, isSuite) && filepath.Base(path) != "kuttl-test.yaml" && follow {
		return false
	}
	l.visited[absolute(path)] = true
	l.loadErrors(err)
	var last manifest.Object
	var suite kuttl.TestSuite
	for _, o := range objects {
		l.document(o, steps.RoleApply)
		if !isSuite(o) {
			if o.GroupVersionKind().Group != steps.KuttlGroup || ownKinds[steps.KuttlGroup][o.GetKind()] != nil {
				l.addAt(o, fieldpath.Of("kind"), "kuttl ignores a %s here: it reads only the TestSuite", o.GetKind())
			}
			continue
		}
		if last.Unstructured != nil {
			l.addAt(last, "", "kuttl ignores this TestSuite: it keeps only the last, at line %d", o.Line)
		}
		last, suite = o, kuttl.TestSuite{}
		l.loadErrors(steps.Convert(o, &suite))
		l.uses.note(filepath.Dir(path), o, true)
	}
	if last.Unstructured == nil {
		return true
	}
	l.testSuite(last, &suite)
	if follow {
		l.manifestDirs(last, &suite)
		l.testDirs(last, &suite)
	}
	return true
}

// locate finds a path of a TestSuite. It is relative to where kuttl runs: beside the file, here, or above the file.
func locate(o manifest.Object, path string) (_ string, found bool) {
	if filepath.IsAbs(path) {
		return path, exists(path)
	}
	bases := []string{filepath.Dir(o.File), "."}
	for dir := bases[0]; !exists(dir, ".git") && absolute(dir) != filepath.Dir(absolute(dir)); {
		dir = filepath.Join(dir, "..")
		bases = append(bases, dir)
	}
	if at := slices.IndexFunc(bases, func(base string) bool { return exists(base, path) }); at >= 0 {
		return filepath.Join(bases[at], path), true
	}
	return path, false
}

// manifestDirs only warns of a missing folder, since a build step or a flag may supply it.
func (l *linter) manifestDirs(o manifest.Object, suite *kuttl.TestSuite) {
	check := func(at fieldpath.Path, dir string) (string, bool) {
		path, found := locate(o, dir)
		if !found && !steps.IsURL(dir) {
			l.warnAt(o, at, "%s: there is no folder %s, so kuttl stops before the first test", at, dir)
		}
		return path, found
	}
	for i, dir := range suite.ManifestDirs {
		check(fieldpath.Of("manifestDirs").Index(i), dir)
	}
	if suite.CRDDir == "" {
		return
	}
	if dir, found := check(fieldpath.Of("crdDir"), suite.CRDDir); found {
		_ = l.suiteSchemas.AddDir(dir) // A folder that cannot be read only leaves some kinds unchecked.
	}
}

func (l *linter) testDirs(o manifest.Object, suite *kuttl.TestSuite) {
	options := l.Options
	options.IgnoreFiles = suite.IgnoreFiles
	l.followed += len(suite.TestDirs)
	for i, written := range suite.TestDirs {
		switch dir, found := locate(o, written); {
		case steps.IsURL(written):
		case !found:
			l.addAt(o, fieldpath.Of("testDirs").Index(i), "there is no folder %s", dir)
		case filepath.Clean(written) == ".":
			l.workingDir(o.File, options)
		default:
			l.named[absolute(dir)] = true
			l.suite(dir, options)
		}
	}
}

// workingDir follows "testDirs: [.]". That names whichever folder kuttl is started
// in, which is the file's own only if cases lie there.
func (l *linter) workingDir(file string, o Options) {
	dir := filepath.Dir(file)
	_, folders := list(dir)
	if slices.ContainsFunc(folders, isCase) {
		l.named[absolute(dir)], l.mixed[absolute(dir)] = true, true
		l.suite(dir, o)
		return
	}
	outer := l.Options
	defer func() { l.Options = outer }()
	l.Options = o
	found := false
	for _, folder := range folders {
		found = l.discover(folder, false) || found
	}
	if !found && (isCase(dir) || l.named[absolute(dir)] || l.named[absolute(file)]) {
		l.noCases(dir)
	}
}
