// Package source finds places in a project's files: the line that a stack names, and the definition of a field.
package source

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/git"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/reports"
)

// Tree is a project's files. It is safe for concurrent use.
type Tree struct {
	dir string
	// prefix leads from the top of the repository to the project.
	prefix string
	types  func() goTypes
}

// Open reads nothing but the place of a project within its repository.
func Open(ctx context.Context, dir string) *Tree {
	repository, _ := git.Around(ctx, dir) // Without one, the project is the top.
	return &Tree{dir: dir, prefix: repository.Prefix, types: sync.OnceValue(func() goTypes { return readTypes(dir) })}
}

// Frame finds a place such as "/build/internal/controller/cache.go:12". The program may have been built anywhere, so this goes by
// the longest end of the path that is a file of the project. It returns nil if there is none.
func (t *Tree) Frame(place string) *reports.Location {
	colon := strings.LastIndex(place, ":")
	line, err := strconv.Atoi(place[colon+1:])
	if colon < 0 || err != nil {
		return nil
	}
	for rest, found := place[:colon], true; found; _, rest, found = strings.Cut(rest, "/") {
		if at := t.location(rest, line); at != nil {
			return at
		}
	}
	return nil
}

// Field finds as much of a field of a kind as is defined in the project's Go types, or else in its CRDs' files.
// It returns nil if neither has the kind.
func (t *Tree) Field(kind schema.GroupVersionKind, field fieldpath.Path) *reports.Location {
	if at := t.types().find(kind, field.Keys()); at.IsValid() {
		return t.location(at.Filename, at.Line)
	}
	var found *reports.Location
	walk(t.dir, manifest.HasExtension, func(name string, text []byte) {
		if found == nil && bytes.Contains(text, []byte("CustomResourceDefinition")) && bytes.Contains(text, []byte(kind.Kind)) {
			objects, _ := manifest.Parse(name, text) // A template cannot be read, and is passed over.
			for _, o := range objects {
				if line := lineInCRD(o, kind, field); line > 0 {
					found = t.location(name, line)
				}
			}
		}
	})
	return found
}

// lineInCRD is zero for any other object than the kind's CRD.
func lineInCRD(o manifest.Object, kind schema.GroupVersionKind, field fieldpath.Path) int {
	crd, err := apiclient.To[apiextensionsv1.CustomResourceDefinition](o.Unstructured)
	if err != nil || crd.Spec.Group != kind.Group || crd.Spec.Names.Kind != kind.Kind {
		return 0
	}
	isVersion := func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == kind.Version }
	version := slices.IndexFunc(crd.Spec.Versions, isVersion)
	at := fieldpath.Of("spec", "versions").Index(max(0, version)).Key("schema").Key("openAPIV3Schema")
	for _, segment := range field.Segments() {
		if segment.IsItem {
			at = at.Key("items")
		} else {
			at = at.Key("properties").Key(segment.Name)
		}
	}
	return o.LineOf(at)
}

// File finds a line of a file that is named as seen from the working directory. It returns nil if that is not the project's.
func (t *Tree) File(name string, line int) *reports.Location {
	dir, dirErr := filepath.Abs(t.dir)
	name, nameErr := filepath.Abs(name)
	within, err := filepath.Rel(dir, name)
	if errors.Join(dirErr, nameErr, err) != nil {
		return nil
	}
	return t.location(within, line)
}

func (t *Tree) location(within string, line int) *reports.Location {
	if info, err := os.Stat(filepath.Join(t.dir, within)); err != nil || !info.Mode().IsRegular() || !filepath.IsLocal(within) {
		return nil
	}
	return &reports.Location{File: t.prefix + filepath.ToSlash(filepath.Clean(within)), Line: max(1, line)}
}

// copies are the folders whose files are not the ones that a maintainer edits.
var copies = []string{"vendor", "node_modules", "testdata", "bundle"}

// walk visits the project's own files that are wanted, by their paths within it.
func walk(dir string, wants func(name string) bool, visit func(name string, text []byte)) {
	files := os.DirFS(dir)
	// What cannot be read has no definition.
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
		case entry.IsDir() && (entry.Name()[0] == '.' || slices.Contains(copies, entry.Name())):
			return fs.SkipDir
		case entry.Type().IsRegular() && wants(name):
			text, _ := fs.ReadFile(files, name)
			visit(name, text)
		}
		return nil
	})
}
