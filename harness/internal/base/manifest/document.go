package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/reconform/reconform/harness/internal/base/yamlfile"
)

// MaxBytes limits the size of a file, also once its aliases are expanded.
const MaxBytes = 16 << 20

// Further limits of one file.
const (
	maxDepth = 200
	// maxValues bounds memory: the parsers need some 500 bytes for each key and value, however short.
	maxValues = 500_000
)

// Error is a problem at a place in a file.
type Error struct {
	File    string
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message) }

// ErrorAt makes an [Error].
func ErrorAt(file string, line int, format string, args ...any) *Error {
	return &Error{File: file, Line: line, Message: fmt.Sprintf(format, args...)}
}

// Errors lists each [Error] that an error of this package holds.
func Errors(err error) []*Error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var all []*Error
		for _, err := range joined.Unwrap() {
			all = append(all, Errors(err)...)
		}
		return all
	}
	if one, ok := errors.AsType[*Error](err); ok {
		return []*Error{one}
	}
	return nil
}

// ReadFile reads the objects of a YAML or JSON file. With an error, it also returns those that it could read.
func ReadFile(path string) ([]Object, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, err
	}
	return ParseDocuments(path, text, func(line int) int { return line })
}

// ReadText reads a file of UTF-8 text, within the size limit.
func ReadText(path string) ([]byte, error) {
	unreadable := func(err error) error {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return ErrorAt(path, 1, "cannot be read: %v", err)
	}
	if info, err := os.Stat(path); err != nil {
		return nil, unreadable(err)
	} else if !info.Mode().IsRegular() {
		return nil, ErrorAt(path, 1, "is not a regular file")
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, unreadable(err)
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, MaxBytes+1))
	switch {
	case err != nil:
		return nil, unreadable(err)
	case len(text) > MaxBytes:
		return nil, ErrorAt(path, 1, "is larger than the limit of %d MiB", MaxBytes>>20)
	}
	number := 0
	for line := range bytes.Lines(text) {
		if number++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, ErrorAt(path, number, "is not UTF-8 text; save the file as UTF-8")
		}
	}
	return text, nil
}

// ParseDocuments cuts text into documents where kuttl does: at lines that begin with three dashes.
// source maps a line of text to the line of the file that it came from.
func ParseDocuments(path string, text []byte, source func(int) int) ([]Object, error) {
	var (
		objects  []Object
		errs     []error
		document []byte
		before   int // lines before the document
		number   int
		expanded = extents{seen: map[*yaml.Node]extent{}}
	)
	flush := func() {
		object, err := decode(path, document, &expanded, func(line int) int { return source(before + line) })
		if err != nil {
			errs = append(errs, err)
		} else if object.Unstructured != nil {
			objects = append(objects, object)
		}
		document, before = nil, number
	}
	for line := range bytes.Lines(text) {
		number++
		rest, isSeparator := bytes.CutPrefix(line, []byte("---"))
		if !isSeparator {
			document = append(document, bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))...)
			document = append(document, '\n')
			continue
		}
		if rest = bytes.TrimSpace(rest); len(rest) > 0 && rest[0] != '#' {
			errs = append(errs, ErrorAt(path, source(number), "only a comment may follow --- on its line"))
		}
		if flush(); expanded.exceeded() {
			return objects, errors.Join(errs...)
		}
	}
	flush()
	return objects, errors.Join(errs...)
}

var yamlError = regexp.MustCompile(`(?s)yaml: (?:line (\d+): )?(.*)`)

// decode takes the positions from one parser and the values from kuttl's, which follows YAML 1.1.
// An empty document gives the zero Object.
func decode(path string, document []byte, expanded *extents, source func(int) int) (Object, error) {
	invalid := func(err error) error {
		line, message := 1, err.Error()
		if m := yamlError.FindStringSubmatch(message); m != nil {
			line, _ = strconv.Atoi(m[1])
			message = m[2]
		}
		return ErrorAt(path, source(max(line, 1)), "invalid YAML: %s", strings.TrimSpace(message))
	}
	if countMarks(document) > maxValues {
		return Object{}, ErrorAt(path, source(1), "the document has more than the limit of %d commas, colons, brackets and list items", maxValues)
	}
	var root yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(document))
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return Object{}, nil
	} else if err != nil {
		return Object{}, invalid(fmt.Errorf("%w%s", err, yamlfile.Hint(document, source)))
	}
	node := root.Content[0]
	if node.Tag == "!!null" {
		return Object{}, nil
	}
	line := source(node.Line)
	if err := expanded.add(node); err != nil {
		return Object{}, ErrorAt(path, line, "%v", err)
	}
	if node.Kind != yaml.MappingNode {
		return Object{}, ErrorAt(path, line, "expected an object with apiVersion and kind")
	}
	renumber(node, source)
	object := Object{File: path, Line: line, Node: node, Unstructured: &unstructured.Unstructured{}}
	object.Truncated = !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF)
	// The decoder's own message for this would quote the document, which may be a Secret.
	if _, kind := child(node, "kind"); kind == nil || kind.Value == "" {
		return Object{}, ErrorAt(path, line, "the object has no kind")
	}
	if err := kyaml.NewYAMLOrJSONDecoder(bytes.NewReader(document), len(document)).Decode(object.Unstructured); err != nil {
		if strings.Contains(err.Error(), "'Kind' is missing") {
			return Object{}, ErrorAt(path, line, "the object has no valid apiVersion and kind")
		}
		return Object{}, invalid(err)
	}
	return object, nil
}

// countMarks estimates, before a document is parsed, how many values it has. Each needs one of these marks.
func countMarks(document []byte) (n int) {
	for _, mark := range []string{",", ":", "[", "{", "- ", "-\t", "-\n", "?"} {
		n += bytes.Count(document, []byte(mark))
	}
	return n
}

func renumber(n *yaml.Node, source func(int) int) {
	n.Line = source(n.Line)
	for _, c := range n.Content {
		renumber(c, source)
	}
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
		sum = extent{bytes: min(sum.bytes+got.bytes, MaxBytes+1), values: min(sum.values+got.values, maxValues+1), depth: max(sum.depth, got.depth+1)}
	}
	if n.Anchor != "" {
		e.seen[n] = sum
	}
	return sum
}

// Parse reads the objects of a text that no file holds, such as a program's output. Errors call it name.
func Parse(name string, text []byte) ([]Object, error) {
	return ParseDocuments(name, text, func(line int) int { return line })
}
