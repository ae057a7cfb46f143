package manifest

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// HasExtension reports whether a file is named like YAML or JSON.
func HasExtension(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(path))
}

// Read reads files, and the manifests directly in folders. A file that is named twice is read once, in its last place.
func Read(paths ...string) ([]Object, error) {
	var files []string
	for _, path := range paths {
		entries, err := os.ReadDir(path)
		if err != nil {
			files = append(files, path) // Reading it as a file tells what is wrong, if anything.
		}
		for _, entry := range entries {
			if HasExtension(entry.Name()) && entry.Name() != "kustomization.yaml" {
				files = append(files, filepath.Join(path, entry.Name()))
			}
		}
	}
	var all []Object
	for i, file := range files {
		if !slices.Contains(files[i+1:], file) {
			objects, err := ReadFile(file)
			if err != nil {
				return nil, err
			}
			all = append(all, objects...)
		}
	}
	return all, nil
}

// ReadTree reads the manifests in a folder at any depth, as kuttl does.
func ReadTree(dir string) (all []Object, err error) {
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !HasExtension(path) {
			return err
		}
		objects, err := ReadFile(path)
		all = append(all, objects...)
		return err
	})
	return all, err
}
