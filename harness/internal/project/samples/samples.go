// Package samples finds example objects of a project's kinds, wherever its repository keeps them.
package samples

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/manifest"
)

// Sample is an object that a user might create.
type Sample struct {
	manifest.Object
	// Companions are the other objects of its file, such as a Secret that it refers to.
	Companions []manifest.Object
	// Siblings are the objects of the project's kinds that stand beside it in its file.
	Siblings []manifest.Object
}

// Found is the result of a search.
type Found struct {
	Samples []Sample
	// Problems say what was passed over, although it seems meant to be used.
	Problems []*manifest.Error
	// Fatal is set if the problems leave no sample, and one of them is in config/samples.
	Fatal bool
}

// Read reads the files and folders that a user has named. Each must have a sample, and none that cannot be used.
func Read(paths []string, crds []*apiextensionsv1.CustomResourceDefinition) (Found, error) {
	c := collector{crds: crds, seen: map[string]bool{}, named: true}
	for _, top := range paths {
		hasSample := false
		err := manifest.Walk(top, func(path string, isDir bool) error {
			if isDir || path != top && !isManifest(path) {
				return nil
			}
			objects, err := c.objectsOf(path)
			if err := errors.Join(err, c.unusable(objects, true)); err != nil {
				return err
			}
			if c.collect(objects, true) {
				hasSample = true
			} else if len(objects) > 0 {
				o := objects[0]
				c.Problems = append(c.Problems, o.ErrorAt("", "%s %s is not used: "+companionAdvice, o.GetKind(), o.GetName()))
			}
			return nil
		})
		if err != nil {
			return Found{}, fmt.Errorf("--sample: %w", err)
		}
		if !hasSample {
			return Found{}, fmt.Errorf("--sample: %s has no object of the operator's kinds; if a sample needs it, "+companionAdvice, top)
		}
	}
	return c.Found, nil
}

const companionAdvice = "put it in the sample's file, or name it with --install"

func isManifest(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return manifest.HasExtension(name) && !strings.HasPrefix(name, "kustomization.")
}

type collector struct {
	Found
	crds []*apiextensionsv1.CustomResourceDefinition
	// named says that the user has chosen the files.
	named bool
	// isAllMeant says that every object is meant for the operator, whatever its kind.
	isAllMeant bool
	seen       map[string]bool
}

// crdOf returns the CRD of the object's group and kind, or nil.
func (c *collector) crdOf(o manifest.Object) *apiextensionsv1.CustomResourceDefinition {
	for _, crd := range c.crds {
		if crd.Spec.Group == o.GroupVersionKind().Group && crd.Spec.Names.Kind == o.GetKind() {
			return crd
		}
	}
	return nil
}

func servedVersions(crd *apiextensionsv1.CustomResourceDefinition) (names []string) {
	for _, version := range crd.Spec.Versions {
		if version.Served {
			names = append(names, version.Name)
		}
	}
	return names
}

func (c *collector) isSample(o manifest.Object) bool {
	crd := c.crdOf(o)
	return crd != nil && slices.Contains(servedVersions(crd), o.GroupVersionKind().Version)
}

// unusable says what is wrong with the objects of one file that seem meant as samples.
// In a file that is surely meant for samples, it also looks for slips that could be another project's objects anywhere else.
func (c *collector) unusable(objects []manifest.Object, forSamples bool) error {
	hasSample := slices.ContainsFunc(objects, c.isSample)
	var errs []error
	for _, o := range objects {
		kind, own := o.GroupVersionKind(), c.crdOf(o)
		namesake := slices.IndexFunc(c.crds, func(crd *apiextensionsv1.CustomResourceDefinition) bool {
			return crd.Spec.Names.Kind == kind.Kind
		})
		switch {
		case c.isSample(o):
		case own != nil:
			served := cmp.Or(strings.Join(servedVersions(own), " and "), "none")
			errs = append(errs, o.ErrorAt("apiVersion", "%s is not served in version %s, only in %s", kind.Kind, kind.Version, served))
		case !forSamples:
		case kind.Group == v1alpha1.Group:
			errs = append(errs, o.ErrorAt("", "%s is a harness object, which acts only in a step of a kuttl case", kind.Kind))
		case c.hasGroup(kind.Group):
			errs = append(errs, o.ErrorAt("kind", "no CRD defines the kind %q in the group %s", kind.Kind, kind.Group))
		case namesake >= 0 && !hasSample && o.GetAPIVersion() != "v1":
			group := c.crds[namesake].Spec.Group
			slip := o.ErrorAt("apiVersion", "the apiVersion is %q, and %s is in the group %s", o.GetAPIVersion(), kind.Kind, group)
			errs = append(errs, slip)
		}
	}
	return errors.Join(errs...)
}

// collect adds the samples of one file that are no copy of an earlier one, and reports whether the file has any.
// withForeign lets an object of a kind that the project does not define be one.
func (c *collector) collect(objects []manifest.Object, withForeign bool) (hasSample bool) {
	companions := slices.DeleteFunc(slices.Clone(objects), func(o manifest.Object) bool {
		group := o.GroupVersionKind().Group
		isForTests := group == "kuttl.dev" || group == v1alpha1.Group || strings.HasPrefix(group, "chainsaw.")
		installsOperator := group == "operators.coreos.com"
		// A generated reference page has a heading for the list type of each kind.
		isListType := o.GetName() == "" && strings.HasSuffix(o.GetKind(), "List")
		return c.crdOf(o) != nil || installsOperator || isForTests || isListType
	})
	own := slices.DeleteFunc(slices.Clone(objects), func(o manifest.Object) bool { return !c.isSample(o) })
	foreign := slices.DeleteFunc(slices.Clone(companions), func(o manifest.Object) bool { return !withForeign || !c.isAddressed(o) })
	for _, o := range slices.Concat(own, foreign) {
		isItself := func(other manifest.Object) bool { return other.Unstructured == o.Unstructured }
		sample := Sample{
			Object: o, Companions: slices.DeleteFunc(slices.Clone(companions), isItself), Siblings: slices.DeleteFunc(slices.Clone(own), isItself),
		}
		hasSample = true
		if key := c.identity(o, companions); !c.seen[key] {
			c.seen[key] = true
			c.Samples = append(c.Samples, sample)
		}
	}
	return hasSample
}

// identity is equal for copies. A repository repeats its samples under other names, but each difference in what a user names is meant.
func (c *collector) identity(o manifest.Object, companions []manifest.Object) string {
	contents := []map[string]any{maps.Clone(o.Object)}
	for _, companion := range companions {
		if c.named {
			contents = append(contents, companion.Object)
		} else if companion.GetKind() == "Namespace" && companion.GetLabels() != nil {
			contents = append(contents, map[string]any{"labels": companion.GetLabels()})
		}
	}
	// The settings of a foreign kind are in its metadata.
	if !c.named && c.crdOf(o) != nil {
		delete(contents[0], "metadata")
	}
	text, _ := json.Marshal(contents) // It was read from JSON.
	return string(text)
}

// Among returns the samples in sets of objects, each of which stands for a file. An object of any kind is one.
func Among(sets [][]manifest.Object, crds []*apiextensionsv1.CustomResourceDefinition) []Sample {
	c := collector{crds: crds, seen: map[string]bool{}, isAllMeant: true}
	for _, objects := range sets {
		c.collect(objects, true)
	}
	return c.Samples
}
