package yamlfile

import (
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// Locate returns the value at path, and the line on which its entry begins. If there is no such value,
// it returns nil and the line of the nearest ancestor. That is zero for a nil root.
func Locate(root *yaml.Node, path fieldpath.Path) (line int, value *yaml.Node) {
	if root == nil {
		return 0, nil
	}
	line, value = root.Line, root
	for _, segment := range path.Segments() {
		at, next := child(value, segment.Name)
		if at == nil {
			return line, nil
		}
		line, value = at.Line, next
	}
	return line, value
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
