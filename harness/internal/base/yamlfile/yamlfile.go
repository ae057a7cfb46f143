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

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// maxBytes is the size limit of a settings file. The YAML library limits nesting and aliases.
const maxBytes = 1 << 20

var (
	linePrefix   = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)
	unknownField = regexp.MustCompile(`field (.+) not found in type \S+$`)
)

// Source places errors in the file that was read.
type Source struct {
	name string
	root *yaml.Node
	errs []error
}

// Read decodes the one document of a file into v, refusing unknown fields.
// Errors call the file shown.
func Read[T any](fsys fs.FS, path, shown string, v *T) (Source, error) {
	s := Source{name: shown}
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
		return s, fmt.Errorf("%s: %w", shown, err)
	}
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

// Errorf reports a bad value, with the line of as much of its path as exists.
func (s Source) Errorf(path fieldpath.Path, format string, args ...any) error {
	line, _ := Locate(s.root, path)
	return fmt.Errorf("%s:%d: %s: %s", s.name, max(line, 1), path, fmt.Sprintf(format, args...))
}

// Need notes a bad value for Err, unless ok is true.
func (s *Source) Need(ok bool, path fieldpath.Path, message string) {
	if !ok {
		s.errs = append(s.errs, s.Errorf(path, "%s", message))
	}
}

// Err joins all that Need has noted.
func (s *Source) Err() error { return errors.Join(s.errs...) }
