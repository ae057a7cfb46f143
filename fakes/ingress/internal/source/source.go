// Package source names the Kubernetes object that a Kong entity came from, and carries that name through Kong's tags.
package source

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Ref identifies an object. It holds the UID, so an object that is recreated under its name inherits nothing.
type Ref struct {
	schema.GroupVersionKind
	Namespace, Name string
	UID             types.UID
}

// Problem is something wrong with an object, in words for its owner.
type Problem struct {
	Object  Ref
	Message string
}

// Of returns the Ref of an object whose kind is set, as it is on objects from a controller-runtime cache.
func Of(obj client.Object) Ref {
	return Ref{obj.GetObjectKind().GroupVersionKind(), obj.GetNamespace(), obj.GetName(), obj.GetUID()}
}

type tagField struct {
	prefix string
	value  *string
}

// tagFields lists the identifying tags in the order that Kong's tools expect.
func (r *Ref) tagFields() []tagField {
	return []tagField{
		{"k8s-name:", &r.Name}, {"k8s-namespace:", &r.Namespace}, {"k8s-kind:", &r.Kind},
		{"k8s-uid:", (*string)(&r.UID)}, {"k8s-group:", &r.Group}, {"k8s-version:", &r.Version},
	}
}

// Tags returns the tags that identify the object.
func (r Ref) Tags() []string {
	var tags []string
	for _, field := range r.tagFields() {
		if *field.value != "" {
			tags = append(tags, field.prefix+*field.value)
		}
	}
	return tags
}

// IsIdentifying reports whether FromTags would read the tag.
func IsIdentifying(tag string) bool {
	ref, _ := FromTags([]string{tag})
	return ref != Ref{}
}

// FromTags finds the object that an entity's tags name, and reports whether they name one in full.
func FromTags(tags []string) (Ref, bool) {
	var r Ref
	for _, field := range r.tagFields() {
		for _, tag := range tags {
			if value, ok := strings.CutPrefix(tag, field.prefix); ok {
				*field.value = value
				break
			}
		}
	}
	clusterScoped := r.Kind == "KongClusterPlugin" || r.Kind == "KongVault"
	return r, r.Name != "" && r.Kind != "" && r.UID != "" && (r.Namespace != "" || clusterScoped)
}
