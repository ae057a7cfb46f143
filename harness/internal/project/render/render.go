// Package render turns a kustomization, a Helm chart or plain YAML into objects. It contacts no other machine.
package render

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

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
}

// Render reads the manifests at path. A plain folder is read at any depth.
func (r Renderer) Render(ctx context.Context, path string) (objects []manifest.Object, err error) {
	switch FormatOf(path) {
	case Kustomize:
		objects, err = r.kustomize(ctx, path)
	case Helm:
		objects, err = r.Release.render(ctx, path)
	default:
		objects, err = r.plain(ctx, path)
	}
	return flatten(objects), err
}

func (r Renderer) plain(ctx context.Context, path string) ([]manifest.Object, error) {
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New(path + " does not exist")
	} else if err != nil {
		return manifest.ReadFile(path)
	}
	var all []manifest.Object
	for _, entry := range entries {
		if !entry.IsDir() && !manifest.HasExtension(entry.Name()) {
			continue
		}
		objects, err := r.Render(ctx, filepath.Join(path, entry.Name()))
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}

// flatten replaces each List by its items.
func flatten(objects []manifest.Object) (flat []manifest.Object) {
	for _, o := range objects {
		if !o.IsList() || o.GetName() != "" {
			flat = append(flat, o)
			continue
		}
		_ = o.EachListItem(func(item runtime.Object) error { // Only what is no object is left out.
			flat = append(flat, manifest.Object{File: o.File, Line: o.Line, Unstructured: item.(*unstructured.Unstructured)})
			return nil
		})
	}
	return flat
}

// rendered names the output of a tool in messages, whose line numbers are those of the output.
func rendered(path string) string { return path + " (rendered)" }
