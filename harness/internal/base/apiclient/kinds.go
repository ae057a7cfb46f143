package apiclient

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/rest"
)

// kinds remembers what an apiserver serves. client-go's discovery would do, but
// it decodes with the global scheme, and so races with whoever registers types there.
type kinds struct {
	rest  *rest.RESTClient
	known sync.Map // schema.GroupVersion to []metav1.APIResource
}

func prefixOf(group string) string {
	if group == "" {
		return "/api"
	}
	return "/apis"
}

// find asks the apiserver again before it gives up.
func (k *kinds) find(ctx context.Context, gv schema.GroupVersion, what string, match func(metav1.APIResource) bool) (metav1.APIResource, error) {
	if cached, ok := k.known.Load(gv); ok {
		resources := cached.([]metav1.APIResource)
		if i := slices.IndexFunc(resources, match); i >= 0 {
			return resources[i], nil
		}
	}
	var list metav1.APIResourceList
	body, err := k.rest.Get().AbsPath(prefixOf(gv.Group), gv.Group, gv.Version).DoRaw(ctx)
	if err == nil {
		err = json.Unmarshal(body, &list)
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return metav1.APIResource{}, err
	}
	k.known.Store(gv, list.APIResources)
	if i := slices.IndexFunc(list.APIResources, match); i >= 0 {
		return list.APIResources[i], nil
	}
	return metav1.APIResource{}, fmt.Errorf("the apiserver does not serve %s in %s", what, gv)
}

// Locate finds a kind's resource, and the namespace to use: the one given, or none for a cluster-scoped kind.
func (c *Client) Locate(ctx context.Context, kind schema.GroupVersionKind, namespace string) (schema.GroupVersionResource, string, error) {
	found, err := c.kinds.find(ctx, kind.GroupVersion(), kind.Kind, func(r metav1.APIResource) bool {
		return r.Kind == kind.Kind && !strings.Contains(r.Name, "/")
	})
	if !found.Namespaced {
		namespace = ""
	}
	return kind.GroupVersion().WithResource(found.Name), namespace, err
}

// Namespaced reports whether a resource is served, and lives in namespaces.
func (c *Client) Namespaced(ctx context.Context, resource schema.GroupVersionResource) bool {
	found, err := c.kinds.find(ctx, resource.GroupVersion(), resource.Resource, func(r metav1.APIResource) bool { return r.Name == resource.Resource })
	return err == nil && found.Namespaced
}

// Version is the apiserver's, as in "v1.37.2".
func (c *Client) Version(ctx context.Context) (string, error) {
	var info version.Info
	body, err := c.rest.Get().AbsPath("/version").DoRaw(ctx)
	if err == nil {
		err = json.Unmarshal(body, &info)
	}
	return info.GitVersion, err
}
