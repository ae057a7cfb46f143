// Package api holds the types and well-known keys that the sync agent reads and writes.
package api

import (
	"cmp"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// PublishedResource offers a type of the service cluster in kcp.
type PublishedResource struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec   Spec `json:"spec"`
	Status struct {
		// ResourceSchemaName is set once the APIResourceSchema exists.
		ResourceSchemaName string `json:"resourceSchemaName"`
	} `json:"status"`
}

// Spec says what is published, and how its objects travel.
type Spec struct {
	Resource   Source     `json:"resource"`
	Projection Projection `json:"projection"`
	// Naming holds templates for the copy's name and namespace.
	Naming struct {
		Name      string `json:"name"`
		Namespace string `json:"namespace"`
	} `json:"naming"`
	// EnableWorkspacePaths gives templates a .ClusterPath, for one more claim.
	EnableWorkspacePaths bool `json:"enableWorkspacePaths"`
	Synchronization      *struct {
		Enabled bool `json:"enabled"`
	} `json:"synchronization"`
	Related []Entry `json:"related"`
}

// Source names a CRD of the service cluster. Without versions, all are published.
type Source struct {
	APIGroup string   `json:"apiGroup"`
	Kind     string   `json:"kind"`
	Version  string   `json:"version"`
	Versions []string `json:"versions"`
}

// Projection renames the published type. An empty field changes nothing.
type Projection struct {
	Group    string            `json:"group"`
	Versions map[string]string `json:"versions"`
	Kind     string            `json:"kind"`
	Plural   string            `json:"plural"`
	Scope    string            `json:"scope"`
}

// Side is one of the two ends of a sync.
type Side string

// The two sides.
const (
	Kcp     Side = "kcp"
	Service Side = "service"
)

// Other returns the opposite side.
func (s Side) Other() Side {
	if s == Kcp {
		return Service
	}
	return Kcp
}

// Entry describes objects that travel with each primary.
type Entry struct {
	Resource `json:",inline"`

	Identifier string `json:"identifier"`
	Origin     Side   `json:"origin"`
	// Kind is the deprecated way to name Secrets and ConfigMaps.
	Kind         string   `json:"kind"`
	IdentityHash string   `json:"identityHash"`
	Projection   Resource `json:"projection"`
	Object       Object   `json:"object"`
	Watch        *Watch   `json:"watch"`
	Cleanup      bool     `json:"cleanup"`
	SyncStatus   bool     `json:"syncStatus"`
}

// Resource is a group, version and resource as an entry spells them.
type Resource struct {
	Group    string `json:"group"`
	Version  string `json:"version"`
	Resource string `json:"resource"`
}

// Object locates an entry's objects, by default in the namespace of the primary or its copy.
type Object struct {
	Locator `json:",inline"`

	Namespace *Locator `json:"namespace"`
}

// Locator yields names. Given several means, the first one here wins.
type Locator struct {
	Reference *Reference `json:"reference"`
	Selector  *Selector  `json:"selector"`
	Template  *Template  `json:"template"`
}

// Reference reads names from a gjson path of the primary and of its copy.
type Reference struct {
	Path  string `json:"path"`
	Regex *Regex `json:"regex"`
}

// Selector finds origin objects by label, and rewrites their names for the destination.
type Selector struct {
	metav1.LabelSelector `json:",inline"`

	Rewrite Rewrite `json:"rewrite"`
}

// Rewrite turns an origin's name into the destination's.
type Rewrite struct {
	Regex    *Regex    `json:"regex"`
	Template *Template `json:"template"`
}

// Regex replaces what Pattern matches, or the whole value if it is empty.
type Regex struct {
	Pattern     string `json:"pattern"`
	Replacement string `json:"replacement"`
}

// Template is a Go template.
type Template struct {
	Template string `json:"template"`
}

// Watch says which primaries to sync again when an origin object changes.
type Watch struct {
	ByOwner *struct{} `json:"byOwner"`
	// BySelector matches primaries, not the origin object.
	BySelector *metav1.LabelSelector `json:"bySelector"`
}

// Decode reads a PublishedResource as the apiserver sent it.
func Decode(obj *unstructured.Unstructured) (*PublishedResource, error) {
	pr := &PublishedResource{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, pr); err != nil {
		return nil, fmt.Errorf("reading PublishedResource %s: %w", obj.GetName(), err)
	}
	return pr, nil
}

// SyncEnabled reports whether objects of the type are primaries.
func (pr *PublishedResource) SyncEnabled() bool {
	return pr.Spec.Synchronization == nil || pr.Spec.Synchronization.Enabled
}

// On returns the entry's resource as the given side knows it.
func (e Entry) On(side Side) schema.GroupVersionResource {
	gvr := schema.GroupVersionResource(e.Resource)
	if e.Kind != "" {
		gvr = schema.GroupVersionResource{Version: "v1", Resource: strings.ToLower(e.Kind) + "s"}
	}
	if side == e.Origin {
		return gvr
	}
	return schema.GroupVersionResource{
		Group:    cmp.Or(e.Projection.Group, gvr.Group),
		Version:  cmp.Or(e.Projection.Version, gvr.Version),
		Resource: cmp.Or(e.Projection.Resource, gvr.Resource),
	}
}
