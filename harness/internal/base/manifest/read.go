package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/yamlfile"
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

// ReadFile reads all the objects of a YAML or JSON file, as [Parse] does.
// It also refuses two objects that lack the separator between them, of which YAML would keep only the second.
func ReadFile(path string) ([]Object, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, err
	}
	objects, err := Parse(path, text)
	for _, o := range objects {
		if line := secondKind(o.Node); line > 0 {
			err = errors.Join(err, ErrorAt(path, line, "the object has a second kind; put a line with --- between two objects"))
		}
	}
	return objects, err
}

func secondKind(mapping *yaml.Node) (line int) {
	seen := false
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == "kind" && seen {
			return pair[0].Line
		}
		seen = seen || pair[0].Value == "kind"
	}
	return 0
}

// Parse reads all the objects of a text: YAML documents, JSON objects that follow each other, and the items of lists.
// Errors call the text name. With an error, it also returns the objects that it could read.
func Parse(name string, text []byte) ([]Object, error) {
	// YAML takes a lone carriage return for the end of a line, so the search for separators must too.
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	documents, err := parse(name, text, sameLine, splitFurther)
	errs := []error{err}
	var objects []Object
	for _, document := range documents {
		if document.Truncated {
			errs = append(errs, document.ErrorAt("", "more follows this object; mend its indentation, or put a line with --- after it"))
			continue
		}
		items, err := flatten(document)
		objects, errs = append(objects, items...), append(errs, err)
	}
	return objects, errors.Join(errs...)
}

// splitFurther cuts what stands between two separators after each JSON object, and at each line that ends a YAML document.
func splitFurther(text []byte) (parts [][]byte) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	decoder := json.NewDecoder(bytes.NewReader(text))
	var start int
	for {
		var value json.RawMessage
		if decoder.Decode(&value) != nil || value[0] != '{' {
			break
		}
		end := int(decoder.InputOffset())
		parts, start = append(parts, text[start:end]), end
	}
	return append(parts, bytes.SplitAfter(text[start:], []byte("\n...\n"))...)
}

// flatten returns the items of a List or of a list of one kind, at any depth, and any other object as it is.
func flatten(o Object) ([]Object, error) {
	itemKind, isList := strings.CutSuffix(o.GetKind(), "List")
	if !isList || o.GetName() != "" || !o.IsList() && itemKind != "" {
		return []Object{o}, nil
	}
	items, _ := o.Object["items"].([]any)
	if items == nil && o.Object["items"] != nil {
		return nil, o.ErrorAt("items", "items must be a list")
	}
	var all []Object
	var errs []error
	for i, value := range items {
		path := fieldpath.Of("items").Index(i)
		content, _ := value.(map[string]any)
		item := Object{File: o.File, Unstructured: &unstructured.Unstructured{Object: content}}
		item.Line, item.Node = yamlfile.Locate(o.Node, path)
		if content != nil && item.GetKind() == "" {
			// An apiserver leaves these out of the items of a list of one kind.
			item.SetGroupVersionKind(o.GroupVersionKind().GroupVersion().WithKind(itemKind))
		}
		if item.GetKind() == "" || item.Node == nil {
			errs = append(errs, o.ErrorAt(path, "expected an object with apiVersion and kind"))
			continue
		}
		inner, err := flatten(item)
		all, errs = append(all, inner...), append(errs, err)
	}
	return all, errors.Join(errs...)
}
