// Package yamlfile reads the settings files that users write, strictly.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// maxBytes is the size limit of a settings file. The YAML library limits nesting and aliases.
const maxBytes = 1 << 20

var (
	linePrefix   = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)
	lineBreak    = regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`)
	unknownField = regexp.MustCompile(`field (.+) not found in type \S+$`)
)

// Source places errors in the file that was read.
type Source struct {
	name string
	text []byte
	root *yaml.Node
	errs []error
}

// Read decodes the one document of a file into v, refusing unknown fields.
// Errors call the file shown.
func Read[T any](fsys fs.FS, path, shown string, v *T) (Source, error) {
	file, err := fsys.Open(path)
	var text []byte
	if err == nil {
		defer file.Close()
		text, err = io.ReadAll(io.LimitReader(file, maxBytes+1))
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return Source{name: shown}, fmt.Errorf("%s: %w", shown, err)
	}
	return Parse(text, shown, v)
}

// Parse is Read for a file's text.
func Parse[T any](text []byte, shown string, v *T) (Source, error) {
	s := Source{name: shown, text: text}
	if len(text) > maxBytes {
		return s, fmt.Errorf("%s: larger than the limit of 1 MiB", shown)
	}

	// Nodes know their lines, but only a decoder refuses unknown fields.
	nodes, strict := yaml.NewDecoder(bytes.NewReader(text)), yaml.NewDecoder(bytes.NewReader(text))
	strict.KnownFields(true)
	for {
		var document yaml.Node
		if err := nodes.Decode(&document); errors.Is(err, io.EOF) {
			return s, nil
		} else if err != nil {
			return s, fmt.Errorf("%w%s", s.reword(err), Hint(text, func(line int) int { return line }))
		}
		if root := document.Content[0]; root.Tag != "!!null" {
			if s.root != nil {
				return s, fmt.Errorf("%s:%d: a second document; the file takes one", shown, root.Line)
			}
			s.root = root
		}
		if err := strict.Decode(v); err != nil {
			return s, s.reword(err)
		}
	}
}

// reword turns the library's errors into "file:line: message".
func (s Source) reword(err error) error {
	messages := []string{err.Error()}
	if typeErr, ok := errors.AsType[*yaml.TypeError](err); ok {
		messages = typeErr.Errors
	}
	var errs []error
	for _, message := range messages {
		prefix := linePrefix.FindStringSubmatch(message)
		line, _ := strconv.Atoi(prefix[1]) // The library leaves out line 1.
		message = unknownField.ReplaceAllString(message[len(prefix[0]):], `unknown field "$1"`)
		errs = append(errs, fmt.Errorf("%s:%d: %s", s.name, max(line, 1), message))
	}
	return errors.Join(errs...)
}

// Place gives the file, and the line of as much of a path as exists.
func (s Source) Place(path fieldpath.Path) string {
	line, _ := Locate(s.root, path)
	return fmt.Sprintf("%s:%d", s.name, max(line, 1))
}

// HasTag reports whether the value at a path is written with a leading "!". The library keeps no trace of one that stands alone.
func (s Source) HasTag(path fieldpath.Path) bool {
	_, value := Locate(s.root, path)
	if value == nil {
		return false
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), s.text) // The library has decoded it before.
	lines := lineBreak.Split(string(text), -1)
	if value.Line > len(lines) {
		return false
	}
	line := []rune(lines[value.Line-1])
	return value.Column <= len(line) && line[value.Column-1] == '!'
}

// Errorf reports a bad value, with its place.
func (s Source) Errorf(path fieldpath.Path, format string, args ...any) error {
	return fmt.Errorf("%s: %s: %s", s.Place(path), path, fmt.Sprintf(format, args...))
}

// Need notes a bad value for Err, unless ok is true.
func (s *Source) Need(ok bool, path fieldpath.Path, message string) {
	if !ok {
		s.errs = append(s.errs, s.Errorf(path, "%s", message))
	}
}

// Err joins all that Need has noted.
func (s *Source) Err() error { return errors.Join(s.errs...) }
