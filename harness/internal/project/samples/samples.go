// Package samples finds example objects of a project's kinds, wherever its repository keeps them.
package samples

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/manifest"
)

// maxFileBytes keeps the search from reading data sets and bundles of CRDs.
const maxFileBytes = 4 << 20

var (
	fencedBlock = regexp.MustCompile("(?ms)^ *```[^\n]*\n(.*?)^ *```")
	// hereDocument matches the lines around an object that a README pipes to kubectl.
	hereDocument = regexp.MustCompile(`(?m)^(.*<<-? *['"]?EOF.*| *EOF *)$`)
	// expectation matches the files of a test that hold only part of an object.
	expectation = regexp.MustCompile(`assert|error|patch`)
	skipped     = []string{"vendor", "node_modules", "templates", "reports"}
)

// Sample is an object that a user might create.
type Sample struct {
	manifest.Object
	// Companions are the other objects of its file, such as a Secret that it refers to.
	Companions []manifest.Object
}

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
	case !manifest.HasExtension(name):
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
	case in("example", "examples", "sample", "samples") || strings.Contains(name, "example") || strings.Contains(name, "sample") || strings.HasSuffix(name, "_cr.yaml"):
		return examples
	case in("config", "deploy", "charts"): // What is here belongs to the installation.
		return nowhere
	}
	return elsewhere
}

// Find searches the project in dir for objects of the CRDs' kinds. It passes over whatever it cannot read.
func Find(dir string, crds []*apiextensionsv1.CustomResourceDefinition) []Sample {
	var files [nowhere + 1][]string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." && (strings.HasPrefix(entry.Name(), ".") || slices.Contains(skipped, entry.Name())) {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			files[placeOf(path)] = append(files[placeOf(path)], path)
		}
		return nil
	})
	c := collector{crds: crds, seen: map[string]bool{}}
	for _, paths := range files[:nowhere] {
		// A file near the top is more likely to show the plain case.
		slices.SortStableFunc(paths, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
		for _, path := range paths {
			path = filepath.Join(dir, path)
			if info, err := os.Stat(path); err != nil || info.Size() > maxFileBytes {
				continue
			}
			text, _ := os.ReadFile(path)
			if slices.ContainsFunc(crds, func(crd *apiextensionsv1.CustomResourceDefinition) bool {
				return bytes.Contains(text, []byte(crd.Spec.Group+"/"))
			}) {
				objects, _ := objectsOf(path)
				c.collect(objects, c.defines)
			}
		}
	}
	return c.samples
}

// Read reads the files and folders that a user has named. In a file with no object of the CRDs' kinds, every object is a sample.
func Read(paths []string, crds []*apiextensionsv1.CustomResourceDefinition) ([]Sample, error) {
	c := collector{crds: crds, seen: map[string]bool{}}
	for _, top := range paths {
		found := false
		if err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || path != top && (!manifest.HasExtension(path) || strings.HasPrefix(entry.Name(), "kustomization.")) {
				return err
			}
			objects, err := objectsOf(path)
			named := path == top && !slices.ContainsFunc(objects, c.defines)
			found = c.collect(objects, func(o manifest.Object) bool { return named || c.defines(o) }) || found
			return err
		}); err != nil {
			return nil, fmt.Errorf("--sample: %w", err)
		}
		if !found {
			return nil, fmt.Errorf("--sample: %s has no object of the operator's kinds", top)
		}
	}
	return c.samples, nil
}

func objectsOf(path string) ([]manifest.Object, error) {
	if !strings.HasSuffix(strings.ToLower(path), ".md") {
		objects, err := manifest.ReadFile(path)
		return slices.Concat(objects, embedded(objects)), err
	}
	text, err := os.ReadFile(path)
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	var all []manifest.Object
	for _, block := range fencedBlock.FindAllSubmatchIndex(text, -1) {
		// Empty lines in place of the text before the block keep the line numbers right.
		padding := bytes.Repeat([]byte("\n"), bytes.Count(text[:block[2]], []byte("\n")))
		objects, _ := manifest.Parse(path, append(padding, hereDocument.ReplaceAll(text[block[2]:block[3]], nil)...)) // Most blocks are no YAML.
		all = append(all, objects...)
	}
	return all, err
}

// embedded returns the examples of a ClusterServiceVersion, and the objects that a chainsaw test writes inline.
func embedded(objects []manifest.Object) (inner []manifest.Object) {
	for _, o := range objects {
		var contents []map[string]any
		var examples []*unstructured.Unstructured
		_ = json.Unmarshal([]byte(o.GetAnnotations()["alm-examples"]), &examples) // Most objects have none.
		for _, example := range examples {
			if example != nil {
				contents = append(contents, example.Object)
			}
		}
		if strings.HasPrefix(o.GetAPIVersion(), "chainsaw.") {
			contents = append(contents, written(o.Object["spec"])...)
		}
		for _, content := range contents {
			inner = append(inner, manifest.Object{File: o.File, Line: o.Line, Unstructured: &unstructured.Unstructured{Object: content}})
		}
	}
	return inner
}

// written finds each apply.resource and create.resource under a value.
func written(value any) (contents []map[string]any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			contents = append(contents, written(item)...)
		}
	case map[string]any:
		for _, verb := range []string{"apply", "create"} {
			if content, found, _ := unstructured.NestedMap(value, verb, "resource"); found {
				contents = append(contents, content)
			}
		}
		contents = slices.Concat(contents, written(value["steps"]), written(value["try"]))
	}
	return contents
}

type collector struct {
	crds    []*apiextensionsv1.CustomResourceDefinition
	seen    map[string]bool
	samples []Sample
}

// defines reports whether a CRD serves the object's kind and version.
func (c *collector) defines(o manifest.Object) bool {
	kind := o.GroupVersionKind()
	return slices.ContainsFunc(c.crds, func(crd *apiextensionsv1.CustomResourceDefinition) bool {
		return crd.Spec.Group == kind.Group && crd.Spec.Names.Kind == kind.Kind &&
			slices.ContainsFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
				return v.Served && v.Name == kind.Version
			})
	})
}

// collect adds the wanted objects of one file, unless an earlier sample differs only in its metadata.
func (c *collector) collect(objects []manifest.Object, wanted func(manifest.Object) bool) (found bool) {
	companions := slices.DeleteFunc(slices.Clone(objects), func(o manifest.Object) bool {
		group := o.GroupVersionKind().Group
		return wanted(o) || o.GetKind() == "ClusterServiceVersion" || group == "kuttl.dev" || strings.HasPrefix(group, "chainsaw.")
	})
	for _, o := range objects {
		if !wanted(o) {
			continue
		}
		content := o.DeepCopy()
		delete(content.Object, "metadata")
		text, _ := content.MarshalJSON() // It was read from JSON.
		if found = true; !c.seen[string(text)] {
			c.seen[string(text)] = true
			c.samples = append(c.samples, Sample{o, companions})
		}
	}
	return found
}
