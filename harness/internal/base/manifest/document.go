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

// ReadDocuments reads a file as kuttl does, which is as [ParseDocuments] says.
func ReadDocuments(path string) ([]Object, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, err
	}
	return ParseDocuments(path, text, sameLine)
}

func sameLine(line int) int { return line }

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
// It reads the first object of each, and leaves a List whole. With an error, it also returns the objects that it could read.
// source maps a line of text to the line of the file that it came from.
func ParseDocuments(path string, text []byte, source func(int) int) ([]Object, error) {
	return parse(path, text, source, func(document []byte) [][]byte { return [][]byte{document} })
}

// parse decodes each part into which split cuts the text between two separators.
func parse(path string, text []byte, source func(int) int, split func([]byte) [][]byte) ([]Object, error) {
	var (
		objects  []Object
		errs     []error
		document []byte
		before   int // lines before the document
		number   int
		expanded = extents{seen: map[*yaml.Node]extent{}}
	)
	flush := func() {
		for _, part := range split(document) {
			object, err := decode(path, part, &expanded, func(line int) int { return source(before + line) })
			if err != nil {
				errs = append(errs, err)
			} else if object.Unstructured != nil {
				objects = append(objects, object)
			}
			if expanded.exceeded() {
				return
			}
			before += bytes.Count(part, []byte("\n"))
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

var (
	yamlError = regexp.MustCompile(`(?s)yaml: (?:line (\d+): )?(.*)`)
	// surrogate is how JSON may escape half of a character such as an emoji, which a YAML parser refuses.
	surrogate = regexp.MustCompile(`\\u[dD][89a-fA-F][0-9a-fA-F]{2}`)
)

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
		return Object{}, ErrorAt(path, source(1),
			"the document has more than the limit of %d commas, colons, brackets and list items", maxValues)
	}
	var root yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(surrogate.ReplaceAllLiteral(document, []byte(`\ufffd`))))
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
	if _, kind := yamlfile.Locate(node, "kind"); kind == nil || kind.Value == "" {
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

func renumber(n *yaml.Node, source func(int) int) {
	n.Line = source(n.Line)
	for _, c := range n.Content {
		renumber(c, source)
	}
}
