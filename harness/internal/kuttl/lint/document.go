package lint

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
)

// document checks what shows in one object, wherever it stands.
func (l *linter) document(o manifest.Object, role steps.Role) {
	l.fields(o, role)
	l.repeatedKeys(o.File, o.Node)
	if o.Truncated {
		l.addAt(o, "", "kuttl drops what follows this object; separate objects with ---")
	}
	for field, value := range map[string]string{"name": o.GetName(), "namespace": o.GetNamespace()} {
		if strings.Contains(value, "{{") || strings.Contains(value, "$NAMESPACE") || strings.Contains(value, "${") {
			l.addAt(o, fieldpath.Of("metadata", field), "kuttl takes %q literally: only step files named *.gotmpl.yaml are expanded, with {{ .Namespace }}", value)
		}
	}
	switch gvk := o.GroupVersionKind(); {
	case gvk.Group == v1alpha1.Group && gvk.Kind == "Invariant":
		for _, field := range []string{"always", "never", "sometime"} {
			if text, found, _ := unstructured.NestedString(o.Object, "spec", field); found {
				if _, err := v1alpha1.Compile(text); err != nil {
					first, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "ERROR: <input>:"), "\n")
					l.addAt(o, fieldpath.Of("spec", field), "the CEL expression does not compile: %s", first)
				}
			}
		}
	case gvk.Group == steps.KuttlGroup && gvk.Kind == "TestFile" && o.Object["testRunSelector"] == nil:
		l.addAt(o, "", "without a testRunSelector, this TestFile makes kuttl skip its file in every run")
	case gvk.Group != steps.KuttlGroup && ownKinds[steps.KuttlGroup][gvk.Kind] != nil && (editDistance(gvk.Group, steps.KuttlGroup) <= 3 || gvk.Group == ""):
		l.addAt(o, fieldpath.Of("apiVersion"), "a %s needs apiVersion %s/v1beta1, not %q", gvk.Kind, steps.KuttlGroup, o.GetAPIVersion())
	}
}

func (l *linter) repeatedKeys(file string, n *yaml.Node) {
	if n.Kind == yaml.MappingNode {
		first := map[string]int{}
		for i := 0; i < len(n.Content); i += 2 {
			key := n.Content[i]
			line, repeated := first[key.Value]
			switch {
			case key.Kind != yaml.ScalarNode || key.Tag == "!!merge":
			case !repeated:
				first[key.Value] = key.Line
			case key.Value == "apiVersion" || key.Value == "kind":
				l.add(file, key.Line, "%q repeats line %d, and kuttl keeps only the last; is a --- missing?", key.Value, line)
				return
			default:
				l.add(file, key.Line, "%q repeats line %d, and kuttl keeps only the last", key.Value, line)
			}
		}
	}
	for _, child := range n.Content {
		l.repeatedKeys(file, child)
	}
}

func hasAnchor(n *yaml.Node) bool {
	return n.Anchor != "" || slices.ContainsFunc(n.Content, hasAnchor)
}
