package lint

import (
	"maps"
	"os"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
)

// Schemas holds the schemas of custom resources.
type Schemas map[schema.GroupVersionKind]*apiextensionsv1.JSONSchemaProps

// Add takes the schemas of a CRD, and passes over any other object.
func (s Schemas) Add(object *unstructured.Unstructured) {
	var crd apiextensionsv1.CustomResourceDefinition
	if object.GetKind() != "CustomResourceDefinition" || runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &crd) != nil {
		return
	}
	for _, version := range crd.Spec.Versions {
		if version.Schema != nil {
			s[schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind}] = version.Schema.OpenAPIV3Schema
		}
	}
}

// AddDir takes the CRDs in a folder, at any depth.
func (s Schemas) AddDir(dir string) error {
	if _, err := os.Stat(dir); err != nil {
		return err
	}
	return manifest.Walk(dir, func(path string, isDir bool) error {
		if isDir || !manifest.HasExtension(path) {
			return nil
		}
		// Files that hold no object, such as a kustomization, often lie among CRDs.
		objects, _ := manifest.ReadFile(path)
		for _, o := range objects {
			s.Add(o.Unstructured)
		}
		return nil
	})
}

// customFields reports the fields that a custom resource cannot have.
// It says nothing of a group once a step has changed one of its CRDs.
func (l *linter) customFields(all []steps.Step) {
	known := Schemas{}
	maps.Copy(known, l.suiteSchemas)
	maps.Copy(known, l.Schemas)
	for _, step := range all {
		for _, o := range step.Apply {
			if manifest.IsCRD(o) {
				group, _, _ := unstructured.NestedString(o.Object, "spec", "group")
				maps.DeleteFunc(known, func(kind schema.GroupVersionKind, _ *apiextensionsv1.JSONSchemaProps) bool {
					return kind.Group == group
				})
			}
		}
		for effect, objects := range map[string][]manifest.Object{
			"the apiserver drops it": step.Apply, "this assert never holds": step.Assert, "this check always passes": step.Errors,
		} {
			for _, o := range objects {
				unknownFields("", o.Object, known[o.GroupVersionKind()], func(path fieldpath.Path, hint string) {
					l.warnAt(o, path, "unknown field %q in %s, so %s%s", path.String(), o.GetKind(), effect, hint)
				})
			}
		}
	}
}

func unknownFields(path fieldpath.Path, value any, s *apiextensionsv1.JSONSchemaProps, report func(path fieldpath.Path, hint string)) {
	if s == nil {
		return
	}
	if list, ok := value.([]any); ok && s.Items != nil {
		for i, item := range list {
			unknownFields(path.Index(i), item, s.Items.Schema, report)
		}
	}
	fields, _ := value.(map[string]any)
	for key, item := range fields {
		property, declared := s.Properties[key]
		switch {
		case (len(path) == 0 || s.XEmbeddedResource) && slices.Contains([]string{"apiVersion", "kind", "metadata"}, key):
		case declared:
			unknownFields(path.Key(key), item, &property, report)
		case s.AdditionalProperties != nil:
			unknownFields(path.Key(key), item, s.AdditionalProperties.Schema, report)
		case s.XPreserveUnknownFields == nil || !*s.XPreserveUnknownFields:
			report(path.Key(key), didYouMean(key, slices.Collect(maps.Keys(s.Properties))))
		}
	}
}
