// Package manifest reads Kubernetes objects from YAML and JSON, and remembers the file and line of each.
package manifest

import (
	"cmp"
	"fmt"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/yamlfile"
)

// Object is one YAML document, and where it stands.
type Object struct {
	File string
	Line int
	*unstructured.Unstructured

	// Node is the syntax tree. Its lines are those of File, also where File is a template.
	Node *yaml.Node
	// Truncated means that more follows before the next "---", as after a "..." line. kuttl drops it.
	Truncated bool
}

// IsCRD reports whether an object is a CustomResourceDefinition.
func IsCRD(o Object) bool { return o.GetKind() == "CustomResourceDefinition" }

// Wrap puts the object's file and line before an error. It returns nil for nil.
func (o Object) Wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s:%d: %w", o.File, o.Line, err)
}

// ErrorAt makes an [Error] at the line of a path.
func (o Object) ErrorAt(path fieldpath.Path, format string, args ...any) *Error {
	return ErrorAt(o.File, o.LineOf(path), format, args...)
}

// LineOf returns the line of the value at path or, if there is none, of its nearest ancestor.
func (o Object) LineOf(path fieldpath.Path) int {
	line, _ := yamlfile.Locate(o.Node, path)
	return cmp.Or(line, o.Line)
}

// LineIn returns the file's line for a line of the text at path, counting from 1.
// Only a text written with | keeps its lines; any other gives LineOf.
func (o Object) LineIn(path fieldpath.Path, textLine int) int {
	_, node := yamlfile.Locate(o.Node, path)
	if node != nil && node.Style&yaml.LiteralStyle != 0 {
		return node.Line + textLine
	}
	return o.LineOf(path)
}
