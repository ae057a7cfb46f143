// Package source reads the objects that a commit declares.
package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	k8syaml "k8s.io/apimachinery/pkg/util/yaml"
)

// Key identifies an object, whatever its API version.
type Key struct {
	Group     string `json:"group"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// GroupKind returns the object's kind.
func (k Key) GroupKind() schema.GroupKind {
	return schema.GroupKind{Group: k.Group, Kind: k.Kind}
}

func (k Key) String() string {
	return path.Join(k.GroupKind().String(), k.Namespace, k.Name)
}

// Object is a declared object.
type Object struct {
	*unstructured.Unstructured
	Key Key
	// Path is the file that declares it, relative to the commit's directory.
	Path string
	// DependsOn lists what must be applied before it.
	DependsOn []Key
}

// Error is a fault in one file of a commit.
type Error struct {
	Path string
	Err  error
}

func (e Error) Error() string { return e.Path + ": " + e.Err.Error() }

// Read returns the objects of every YAML and JSON file, in the order in which
// to apply them. An object without a namespace gets the given one.
//
// If there is any fault it returns no object, since the absence of an object
// from a commit is an order to delete it.
func Read(commit fs.FS, namespace string) ([]Object, []Error) {
	var objects []Object
	var faults []Error
	_ = fs.WalkDir(commit, ".", func(name string, entry fs.DirEntry, err error) error {
		if ext := strings.ToLower(path.Ext(name)); err == nil && !entry.IsDir() && (ext == ".yaml" || ext == ".yml" || ext == ".json") {
			var found []Object
			found, err = readFile(commit, name, namespace)
			objects = append(objects, found...)
		}
		if err != nil {
			faults = append(faults, Error{name, err})
		}
		return nil
	})
	if faults != nil {
		return nil, faults
	}
	return order(objects)
}

func readFile(commit fs.FS, name, namespace string) ([]Object, error) {
	content, err := fs.ReadFile(commit, name)
	if err != nil {
		return nil, err
	}
	documents := yaml.NewDecoder(bytes.NewReader(content))
	var objects []Object
	for {
		var document yaml.Node
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		}
		root := document.Content[0]
		if root.ShortTag() == "!!null" {
			continue
		}
		object, err := declare(root, namespace)
		if err != nil {
			return nil, fmt.Errorf("the object at line %d: %w", root.Line, err)
		}
		object.Path = name
		objects = append(objects, object)
	}
}

func declare(root *yaml.Node, namespace string) (Object, error) {
	// By way of text, so that scalars get the types that kubectl gives them.
	text, err := yaml.Marshal(root)
	if err != nil {
		return Object{}, err
	}
	var fields map[string]any
	if err := k8syaml.UnmarshalStrict(text, &fields); err != nil {
		return Object{}, err
	}
	u := &unstructured.Unstructured{Object: fields}
	kind := u.GroupVersionKind()
	if kind.Version == "" || kind.Kind == "" || u.GetName() == "" {
		return Object{}, errors.New("apiVersion, kind and metadata.name are required, as strings")
	}
	// The getters of Unstructured would drop these without a word.
	if value := fields["metadata"].(map[string]any)["namespace"]; value != nil && value != u.GetNamespace() {
		return Object{}, fmt.Errorf("metadata.namespace: %v is not a string", value)
	}
	for _, field := range []string{"labels", "annotations"} {
		if _, _, err := unstructured.NestedNullCoercingStringMap(fields, "metadata", field); err != nil {
			return Object{}, err
		}
	}
	if u.GetNamespace() == "" {
		u.SetNamespace(namespace)
	}
	dependsOn, err := dependencies(u.GetAnnotations()[dependsOnAnnotation])
	return Object{Unstructured: u, Key: Key{kind.Group, kind.Kind, u.GetNamespace(), u.GetName()}, DependsOn: dependsOn}, err
}
