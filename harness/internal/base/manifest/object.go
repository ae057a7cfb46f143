// Package manifest reads Kubernetes objects from YAML and JSON, and remembers the file and line of each.
package manifest

import (
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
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

// LineOf returns the line of the value at path or, if there is none, of its nearest ancestor.
func (o Object) LineOf(path Path) int {
	line, _ := o.find(path)
	return line
}

// LineIn returns the file's line for a line of the text at path, counting from 1.
// Only a text written with | keeps its lines; any other gives LineOf.
func (o Object) LineIn(path Path, textLine int) int {
	line, node := o.find(path)
	if node != nil && node.Style&yaml.LiteralStyle != 0 {
		return node.Line + textLine
	}
	return line
}

func (o Object) find(path Path) (int, *yaml.Node) {
	line, node := o.Line, o.Node
	for _, step := range path {
		if node == nil {
			break
		}
		var at *yaml.Node
		if at, node = child(node, step.name); at != nil {
			line = at.Line
		}
	}
	return line, node
}

// child finds a key or an index. at is the node that begins the entry.
func child(n *yaml.Node, name string) (at, value *yaml.Node) {
	n = resolve(n)
	if n.Kind == yaml.SequenceNode {
		if i, err := strconv.Atoi(name); err == nil && i < len(n.Content) {
			return n.Content[i], resolve(n.Content[i])
		}
		return nil, nil
	}
	// The last of equal keys wins, and a key of the mapping's own wins over a merged one.
	var merged []*yaml.Node
	for i := len(n.Content) - 2; i >= 0; i -= 2 {
		switch key, value := n.Content[i], resolve(n.Content[i+1]); {
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		case key.Value == name:
			return key, value
		}
	}
	for _, m := range merged {
		if at, value := child(m, name); at != nil {
			return at, value
		}
	}
	return nil, nil
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Alias != nil {
		return n.Alias
	}
	return n
}

// Path leads to a value inside an object. Its methods leave the receiver unchanged.
type Path []segment

type segment struct {
	name    string
	isIndex bool
}

// Field is the path through the given keys.
func Field(keys ...string) Path {
	var p Path
	for _, key := range keys {
		p = p.Key(key)
	}
	return p
}

// Key leads on to a key of a map.
func (p Path) Key(key string) Path { return append(p[:len(p):len(p)], segment{name: key}) }

// Index leads on to an item of a list.
func (p Path) Index(i int) Path {
	return append(p[:len(p):len(p)], segment{name: strconv.Itoa(i), isIndex: true})
}

// String writes the path as in spec.ports[0].name or metadata.labels["app.kubernetes.io/name"].
func (p Path) String() string {
	var b strings.Builder
	for _, s := range p {
		switch {
		case s.isIndex:
			b.WriteString("[" + s.name + "]")
		case s.name == "" || strings.ContainsAny(s.name, ".[] \"\n"):
			b.WriteString("[" + strconv.Quote(s.name) + "]")
		case b.Len() > 0:
			b.WriteString("." + s.name)
		default:
			b.WriteString(s.name)
		}
	}
	return b.String()
}
