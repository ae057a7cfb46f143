// Package kube reaches apiservers, and runs reconcilers on what their watches report.
//
// Watches carry only metadata and only wake a reconciler. Every decision rests
// on a live read, so a late or stale watch can delay the agent but not mislead it.
package kube

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
)

// ErrNotServed says that a cluster does not know a resource.
var ErrNotServed = errors.New("not served")

// Cluster is a service cluster or a kcp workspace.
type Cluster struct {
	dynamic.Interface
	Metadata metadata.Interface

	config    *rest.Config
	http      *http.Client
	discovery *discovery.DiscoveryClient

	mu    sync.Mutex
	types map[schema.GroupVersionResource]Type
}

// Type is a resource that a cluster serves.
type Type struct {
	Resource   schema.GroupVersionResource
	Kind       string
	Namespaced bool
	// HasStatus says that status is a subresource.
	HasStatus bool
}

// Ref names an object.
type Ref struct {
	Resource  schema.GroupVersionResource `json:"resource"`
	Namespace string                      `json:"namespace,omitempty"`
	Name      string                      `json:"name"`
}

func (r Ref) String() string {
	if r.Namespace == "" {
		return r.Resource.GroupResource().String() + " " + r.Name
	}
	return r.Resource.GroupResource().String() + " " + r.Namespace + "/" + r.Name
}

// Ref names an object of the type, without the namespace if the type has none.
func (t Type) Ref(namespace, name string) Ref {
	if !t.Namespaced {
		namespace = ""
	}
	return Ref{Resource: t.Resource, Namespace: namespace, Name: name}
}

// Connect prepares the clients. It sends nothing.
func Connect(config *rest.Config) (*Cluster, error) {
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	return (&Cluster{config: config, http: client}).At(config.Host)
}

// At returns the cluster at another URL, with the same credentials and connections.
func (c *Cluster) At(url string) (*Cluster, error) {
	at := &Cluster{config: rest.CopyConfig(c.config), http: c.http, types: map[schema.GroupVersionResource]Type{}}
	at.config.Host = url
	var errs [3]error
	at.Interface, errs[0] = dynamic.NewForConfigAndClient(at.config, c.http)
	at.Metadata, errs[1] = metadata.NewForConfigAndClient(at.config, c.http)
	at.discovery, errs[2] = discovery.NewDiscoveryClientForConfigAndClient(at.config, c.http)
	return at, errors.Join(errs[:]...)
}

// URL is where the cluster is served.
func (c *Cluster) URL() string { return c.config.Host }

// Type looks a resource up, and remembers it once it is found.
func (c *Cluster) Type(ctx context.Context, gvr schema.GroupVersionResource) (Type, error) {
	c.mu.Lock()
	t, known := c.types[gvr]
	c.mu.Unlock()
	if known {
		return t, nil
	}

	list, err := c.discovery.ServerResourcesForGroupVersionWithContext(ctx, gvr.GroupVersion().String())
	if apierrors.IsNotFound(err) {
		list = &metav1.APIResourceList{}
	} else if err != nil {
		return Type{}, err
	}
	index := func(name string) int {
		return slices.IndexFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Name == name })
	}
	i := index(gvr.Resource)
	if i < 0 {
		return Type{}, fmt.Errorf("resource %s of %s is %w", gvr.Resource, gvr.GroupVersion(), ErrNotServed)
	}
	found := list.APIResources[i]
	t = Type{Resource: gvr, Kind: found.Kind, Namespaced: found.Namespaced, HasStatus: index(gvr.Resource+"/status") >= 0}

	c.mu.Lock()
	defer c.mu.Unlock()
	c.types[gvr] = t
	return t, nil
}

// For returns the client for ref's resource and namespace.
func (c *Cluster) For(ref Ref) dynamic.ResourceInterface {
	return c.Resource(ref.Resource).Namespace(ref.Namespace)
}

// Get returns the object, or nil if there is none.
func (c *Cluster) Get(ctx context.Context, ref Ref) (*unstructured.Unstructured, error) {
	obj, err := c.For(ref).Get(ctx, ref.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return obj, err
}

// List returns the objects that match a label selector; in all namespaces if namespace is empty.
func (c *Cluster) List(ctx context.Context, gvr schema.GroupVersionResource, namespace, selector string) ([]unstructured.Unstructured, error) {
	list, err := c.Resource(gvr).Namespace(namespace).List(ctx, metav1.ListOptions{LabelSelector: selector})
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

// Patch sends patch, encoded as JSON, as a merge patch.
func (c *Cluster) Patch(ctx context.Context, ref Ref, patch any, subresources ...string) (*unstructured.Unstructured, error) {
	data, err := json.Marshal(patch)
	if err != nil {
		return nil, err
	}
	return c.For(ref).Patch(ctx, ref.Name, types.MergePatchType, data, metav1.PatchOptions{}, subresources...)
}
