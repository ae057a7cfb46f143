package install

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
)

// IsCRD reports whether an object is a CustomResourceDefinition.
func IsCRD(o steps.Object) bool { return o.GetKind() == "CustomResourceDefinition" }

func isManifest(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(path))
}

// Read reads files, and the manifests directly in folders. A file that is named twice is read once, in its last place.
func Read(paths ...string) ([]steps.Object, error) {
	var files []string
	for _, path := range paths {
		entries, err := os.ReadDir(path)
		if err != nil {
			files = append(files, path) // Reading it as a file tells what is wrong, if anything.
		}
		for _, entry := range entries {
			if isManifest(entry.Name()) && entry.Name() != "kustomization.yaml" {
				files = append(files, filepath.Join(path, entry.Name()))
			}
		}
	}
	var all []steps.Object
	for i, file := range files {
		if !slices.Contains(files[i+1:], file) {
			objects, err := steps.ReadFile(file)
			if err != nil {
				return nil, err
			}
			all = append(all, objects...)
		}
	}
	return all, nil
}

// ReadTree reads the manifests in a folder at any depth, as kuttl does.
func ReadTree(dir string) (all []steps.Object, err error) {
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !isManifest(path) {
			return err
		}
		objects, err := steps.ReadFile(path)
		all = append(all, objects...)
		return err
	})
	return all, err
}

// Parse reads a YAML stream that is in no file. Errors give source as its place.
func Parse(source string, text []byte) ([]steps.Object, error) {
	parsed, err := apiclient.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	objects := make([]steps.Object, len(parsed))
	for i, object := range parsed {
		objects[i] = steps.Object{File: source, Unstructured: object}
	}
	return objects, nil
}
