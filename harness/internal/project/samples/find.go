package samples

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reconform/reconform/harness/internal/base/manifest"
)

// maxFileBytes keeps the search from reading data sets and bundles of CRDs.
const maxFileBytes = 4 << 20

var (
	// expectation matches the files of a test that hold only part of an object.
	expectation = regexp.MustCompile(`assert|error|patch`)
	skipped     = regexp.MustCompile(`^(vendor|node_modules|templates|reports|bazel-.*|\..*)$`)
)

// place is a kind of source. Find returns samples in this order.
type place int

const (
	configSamples place = iota
	examples
	bundle
	tests
	readme
	docs
	elsewhere
	nowhere
)

func placeOf(path string) place {
	name, folders := strings.ToLower(filepath.Base(path)), strings.Split(filepath.Dir(path), "/")
	in := func(names ...string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return slices.Contains(names, folder) })
	}
	switch {
	case name == "readme.md" && folders[0] == ".":
		return readme
	case name == "chart.yaml": // Its annotations may have examples, but it is no manifest.
		return nowhere
	case !isManifest(name):
		if strings.HasSuffix(name, ".md") && in("doc", "docs") {
			return docs
		}
		return nowhere
	case strings.HasPrefix(path, "config/samples/"):
		return configSamples
	case strings.HasSuffix(name, ".clusterserviceversion.yaml") && folders[0] == "bundle":
		return bundle
	case in("test", "tests", "e2e", "kuttl", "chainsaw"):
		if expectation.MatchString(name) {
			return nowhere
		}
		return tests
	case in("example", "examples", "sample", "samples"),
		strings.Contains(name, "example"), strings.Contains(name, "sample"), strings.HasSuffix(name, "_cr.yaml"):
		return examples
	case in("config", "deploy", "charts"): // What is here belongs to the installation.
		return nowhere
	}
	return elsewhere
}

// Find searches the project in dir for objects of the CRDs' kinds.
func Find(dir string, crds []*apiextensionsv1.CustomResourceDefinition) Found {
	var files [nowhere + 1][]string
	_ = manifest.Walk(dir, func(path string, isDir bool) error { // Only this function's errors end the walk.
		within, err := filepath.Rel(dir, path)
		switch {
		case err != nil || within == ".":
		case isDir && skipped.MatchString(filepath.Base(path)):
			return fs.SkipDir
		case !isDir:
			files[placeOf(within)] = append(files[placeOf(within)], path)
		}
		return nil
	})
	c := collector{crds: crds, seen: map[string]bool{}}
	brokenInConfig := false
	for at, paths := range files[:nowhere] {
		// A file near the top is more likely to show the plain case.
		slices.SortStableFunc(paths, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
		for _, path := range paths {
			problems := manifest.Errors(c.search(path, place(at)))
			c.Problems = append(c.Problems, problems...)
			brokenInConfig = brokenInConfig || place(at) == configSamples && problems != nil
		}
	}
	c.Fatal = brokenInConfig && c.Samples == nil
	return c.Found
}

// search collects the samples of one file, and returns the problems that its author would want to know of.
func (c *collector) search(path string, at place) error {
	var text []byte
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= maxFileBytes {
		text, _ = os.ReadFile(path) // What cannot be read mentions nothing.
	}
	mentionsGroup := slices.ContainsFunc(c.crds, func(crd *apiextensionsv1.CustomResourceDefinition) bool {
		return bytes.Contains(text, []byte(Domain(crd.Spec.Group)+"/"))
	})
	// Any other place has all sorts of objects of Kubernetes' own kinds.
	withForeign := at == configSamples || at == examples || at == readme || at == docs
	if at != configSamples && !mentionsGroup && (len(c.crds) > 0 || !withForeign) {
		return nil
	}
	objects, err := c.objectsOf(path)
	c.collect(objects, withForeign)
	switch {
	case at == tests: // A test may be wrong on purpose.
		return nil
	case at == configSamples && !placeholder.Match(text), isMarkdown(path), c.meantAsSample(text):
		return errors.Join(err, c.unusable(objects, at == configSamples))
	}
	return c.unusable(objects, false)
}
