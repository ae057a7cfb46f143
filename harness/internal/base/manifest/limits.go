package manifest

import (
	"bytes"
	"fmt"

	"go.yaml.in/yaml/v3"
)

// MaxBytes limits the size of a file, also once its aliases are expanded.
const MaxBytes = 16 << 20

// Further limits of one file.
const (
	maxDepth = 200
	// maxValues bounds memory: the parsers need some 500 bytes for each key and value, however short.
	maxValues = 500_000
)

// countMarks estimates, before a document is parsed, how many values it has. Each needs one of these marks.
func countMarks(document []byte) (n int) {
	for _, mark := range []string{",", ":", "[", "{", "- ", "-\t", "-\n", "?"} {
		n += bytes.Count(document, []byte(mark))
	}
	return n
}

// extents measures documents as they would be with their aliases expanded, without expanding them.
type extents struct {
	seen  map[*yaml.Node]extent // anchored nodes
	total extent
}

type extent struct{ bytes, values, depth int }

func (e *extents) exceeded() bool { return e.total.bytes > MaxBytes || e.total.values > maxValues }

func (e *extents) add(n *yaml.Node) error {
	got := e.measure(n)
	e.total.bytes += got.bytes
	e.total.values += got.values
	switch {
	case got.depth > maxDepth:
		return fmt.Errorf("nested deeper than the limit of %d levels", maxDepth)
	case e.total.bytes > MaxBytes:
		return fmt.Errorf("aliases expand to more than the limit of %d MiB", MaxBytes>>20)
	case e.total.values > maxValues:
		return fmt.Errorf("the file has more than the limit of %d keys and values", maxValues)
	}
	return nil
}

func (e *extents) measure(n *yaml.Node) extent {
	if n.Alias != nil {
		if known, ok := e.seen[n.Alias]; ok {
			return known
		}
		return extent{depth: maxDepth + 1} // it refers to a node that contains it
	}
	sum := extent{bytes: len(n.Value) + 1, values: 1}
	for _, c := range n.Content {
		got := e.measure(c)
		sum = extent{
			bytes:  min(sum.bytes+got.bytes, MaxBytes+1),
			values: min(sum.values+got.values, maxValues+1),
			depth:  max(sum.depth, got.depth+1),
		}
	}
	if n.Anchor != "" {
		e.seen[n] = sum
	}
	return sum
}
