// Package render turns a kustomization, a Helm chart or plain YAML into objects. It contacts no other machine.
package render

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/reconform/reconform/harness/internal/base/manifest"
)

// Format is how manifests are written.
type Format string

// The formats, by their usual names.
const (
	Plain     Format = "plain YAML"
	Kustomize Format = "kustomize"
	Helm      Format = "Helm"
)

// FormatOf tells the format of a file or folder.
func FormatOf(path string) Format {
	if kustomizationIn(path) != "" {
		return Kustomize
	}
	if _, err := os.Stat(filepath.Join(path, "Chart.yaml")); err == nil {
		return Helm
	}
	return Plain
}

// Renderer holds what the formats need.
type Renderer struct {
	// Kubectl returns the path of a kubectl. It is called only for a kustomization.
	Kubectl func(context.Context) (string, error)
	// Release is for charts.
	Release Release
	// Warn is told where the objects differ from what the format's own installer would make. It may be nil.
	Warn func(text string)
}

// Render reads the manifests at root. A plain folder is read at any depth.
func (r Renderer) Render(ctx context.Context, root string) (all []manifest.Object, err error) {
	if _, err := os.Lstat(root); errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New(root + " does not exist")
	}
	err = manifest.Walk(root, func(path string, isDir bool) (err error) {
		var objects []manifest.Object
		switch format := FormatOf(path); {
		case format == Kustomize:
			objects, err = r.kustomize(ctx, path)
			err = cmp.Or(err, fs.SkipDir)
		case format == Helm:
			objects, err = r.Release.render(ctx, path, r.warn)
			err = cmp.Or(err, fs.SkipDir)
		case !isDir && (path == root || manifest.HasExtension(path)):
			objects, err = manifest.ReadFile(path)
		}
		all = append(all, objects...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

func (r Renderer) warn(text string) {
	if r.Warn != nil {
		r.Warn(text)
	}
}

// rendered names the output of a tool in messages, whose line numbers are those of the output.
func rendered(path string) string { return path + " (rendered)" }
