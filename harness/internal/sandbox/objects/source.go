package objects

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"

	"sigs.k8s.io/yaml"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

const linkName = "rev"

// source carries out a Source object.
type source struct {
	set       *Set
	name      string
	revision  string
	published map[string][]v1alpha1.File
}

func newSource(s *Set, name string) (Handler[v1alpha1.SourceSpec, v1alpha1.SourceStatus], error) {
	return &source{set: s, name: name}, nil
}

// sourcePaths is where a Source is, or will be, published.
func (s *Set) sourcePaths(name string) (subject.Source, error) {
	root := filepath.Join(s.Dir, "sources", name)
	paths := subject.Source{Root: root, Link: filepath.Join(root, "source", linkName)}
	if !filepath.IsLocal(name) {
		return paths, fmt.Errorf("%q cannot name a Source", name)
	}
	return paths, os.MkdirAll(filepath.Dir(paths.Link), 0o700)
}

func (s *source) Apply(_ context.Context, spec v1alpha1.SourceSpec) error {
	if spec.Revision == linkName {
		return fmt.Errorf("%q is the name of the link, so no revision can have it", linkName)
	}
	paths, err := s.set.sourcePaths(s.name)
	if err != nil {
		return err
	}
	if files, ok := s.published[spec.Revision]; !ok {
		if err := writeRevision(filepath.Join(filepath.Dir(paths.Link), spec.Revision), spec.Files); err != nil {
			return err
		}
	} else if !reflect.DeepEqual(files, spec.Files) {
		return fmt.Errorf("revision %s was published with other files: give these a new revision", spec.Revision)
	}
	next := filepath.Join(paths.Root, ".next")
	if err := errors.Join(os.Symlink(spec.Revision, next), os.Rename(next, paths.Link)); err != nil {
		return err
	}
	if s.published == nil {
		s.published = map[string][]v1alpha1.File{}
	}
	s.revision, s.published[spec.Revision] = spec.Revision, spec.Files
	s.set.Gate.NoteInput()
	return nil
}

func writeRevision(dir string, files []v1alpha1.File) error {
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
		return err
	}
	written := map[string]bool{}
	for _, file := range files {
		path := filepath.Join(dir, file.Name)
		if !filepath.IsLocal(file.Name) || written[path] {
			return fmt.Errorf("the file name %q is repeated, or leads out of the revision", file.Name)
		}
		written[path] = true
		text := []byte(file.Content)
		for _, object := range file.Objects {
			document, err := yaml.JSONToYAML(object.Raw)
			if err != nil {
				return err
			}
			if len(text) > 0 {
				text = append(text, "\n---\n"...)
			}
			text = append(text, document...)
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, text, 0o600)); err != nil {
			return err
		}
	}
	return nil
}

func (s *source) Status(context.Context) (v1alpha1.SourceStatus, error) {
	return v1alpha1.SourceStatus{Revision: s.revision}, nil
}

// Remove leaves the files, which go with the sandbox.
func (s *source) Remove() {}
