package samples

import (
	"bytes"
	"encoding/json"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/manifest"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^ *```[^\n]*\n(.*?)^ *```")
	// hereDocument matches the lines around an object that a README pipes to kubectl.
	hereDocument = regexp.MustCompile(`(?m)^(.*<<-? *['"]?EOF.*| *EOF *)$`)
	// placeholder matches what makes a text a template or an excerpt, which need not be YAML.
	placeholder    = regexp.MustCompile(`\{\{|\{%|\$\{|\.\.\.|…`)
	beginsAsObject = regexp.MustCompile(`^(\s*(#.*|---)\n)*\s*(apiVersion|kind):`)
	apiGroup       = regexp.MustCompile(`apiVersion"?: *["']?([\w.-]+)/`)
)

func isMarkdown(path string) bool { return strings.EqualFold(filepath.Ext(path), ".md") }

// meantAsSample reports whether a text, which may be broken, sets out to be a whole object of the CRDs' groups.
func (c *collector) meantAsSample(text []byte) bool {
	for _, match := range apiGroup.FindAllSubmatch(text, -1) {
		if c.hasGroup(string(match[1])) {
			return !placeholder.Match(text)
		}
	}
	return false
}

func (c *collector) hasGroup(group string) bool {
	return slices.ContainsFunc(c.crds, func(crd *apiextensionsv1.CustomResourceDefinition) bool { return crd.Spec.Group == group })
}

// objectsOf reads a manifest, or the code blocks of a Markdown file.
func (c *collector) objectsOf(path string) ([]manifest.Object, error) {
	if !isMarkdown(path) {
		objects, err := manifest.ReadFile(path)
		return slices.Concat(objects, embedded(objects)), err
	}
	text, err := manifest.ReadText(path)
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	var all []manifest.Object
	for _, at := range fencedBlock.FindAllSubmatchIndex(text, -1) {
		// Empty lines in place of the text before the block keep the line numbers right.
		padding := bytes.Repeat([]byte("\n"), bytes.Count(text[:at[2]], []byte("\n")))
		block := hereDocument.ReplaceAll(text[at[2]:at[3]], nil)
		objects, invalid := manifest.Parse(path, append(padding, block...))
		all = append(all, objects...)
		// Most blocks are no YAML, and some have an object among commands or their output.
		if beginsAsObject.Match(block) && c.meantAsSample(block) {
			err = errors.Join(err, invalid)
		}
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
