// Package apiclient sends objects of any kind to an apiserver, with no scheme.
package apiclient

import (
	"context"
	"fmt"
	"net/http"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

// FieldManager is the harness's own name in managed fields.
const FieldManager = "reconform"

// Client is a dynamic client that can also show status codes.
type Client struct {
	dynamic.Interface
	kinds *kinds
	rest  *rest.RESTClient
}

// New makes a Client.
func New(config *rest.Config) (*Client, error) {
	config = dynamic.ConfigFor(config)
	config.WarningHandler = rest.NoWarnings{}
	config.UserAgent = FieldManager
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, err
	}
	return &Client{Interface: dynamic.New(client), kinds: &kinds{rest: client}, rest: client}, nil
}

// As is a Client for the same apiserver with other credentials.
func (c *Client) As(config *rest.Config) (*Client, error) {
	other, err := New(config)
	if err == nil {
		other.kinds = c.kinds
	}
	return other, err
}

// Request begins a request about object. One that names no namespace is put in the one given.
func (c *Client) Request(ctx context.Context, method string, object *unstructured.Unstructured, namespace string) (*rest.Request, error) {
	if object.GetNamespace() != "" {
		namespace = object.GetNamespace()
	}
	resource, namespace, err := c.Locate(ctx, object.GroupVersionKind(), namespace)
	if err != nil {
		return nil, err
	}
	object.SetNamespace(namespace)
	r := c.rest.Verb(method).AbsPath(prefixOf(resource.Group), resource.Group, resource.Version).NamespaceIfScoped(namespace, namespace != "").Resource(resource.Resource)
	if method != http.MethodPost {
		r = r.Name(object.GetName())
	}
	return r, nil
}

// Apply applies object server-side, by force.
func (c *Client) Apply(ctx context.Context, object *unstructured.Unstructured, namespace string) error {
	r, err := c.Request(ctx, http.MethodPatch, object, namespace)
	if err == nil {
		var body []byte
		if body, err = object.MarshalJSON(); err == nil {
			err = r.SetHeader("Content-Type", string(types.ApplyPatchType)).
				Param("fieldManager", FieldManager).Param("force", "true").Body(body).Do(ctx).Error()
		}
	}
	if err != nil {
		return fmt.Errorf("%s %s: %w", object.GetKind(), object.GetName(), err)
	}
	return nil
}

// Namespace is a namespace to apply.
func Namespace(name string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": name}}}
}
