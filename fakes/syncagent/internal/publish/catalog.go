// Package publish turns PublishedResources into APIResourceSchemas, and keeps
// the APIExport's schemas and permission claims in step with them.
package publish

import (
	"context"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/fakes/syncagent/internal/api"
	"github.com/reconform/reconform/fakes/syncagent/internal/kube"
	"github.com/reconform/reconform/fakes/syncagent/internal/problem"
)

// Catalog reads the agent's PublishedResources and their CRDs from the service cluster.
type Catalog struct {
	Service  *kube.Cluster
	Selector labels.Selector

	groups sync.Map // the API groups that Project has searched
}

// Get returns the PublishedResource, or nil if it is gone, going or another agent's.
func (c *Catalog) Get(ctx context.Context, name string) (*api.PublishedResource, error) {
	obj, err := c.Service.Get(ctx, kube.Ref{Resource: api.PublishedResources, Name: name})
	if obj == nil || obj.GetDeletionTimestamp() != nil || !c.Selector.Matches(labels.Set(obj.GetLabels())) {
		return nil, err
	}
	return api.Decode(obj)
}

// List returns all that Get would, sorted by name.
func (c *Catalog) List(ctx context.Context) ([]*api.PublishedResource, error) {
	objs, err := c.Service.List(ctx, api.PublishedResources, "", c.Selector.String())
	if err != nil {
		return nil, err
	}
	var all []*api.PublishedResource
	for i := range objs {
		pr, err := api.Decode(&objs[i])
		if err != nil {
			return nil, err
		}
		if pr.DeletionTimestamp == nil {
			all = append(all, pr)
		}
	}
	return all, nil
}

// Concerns reports whether a change to the named CRD could change an answer of Project.
func (c *Catalog) Concerns(crdName string) bool {
	_, group, _ := strings.Cut(crdName, ".")
	_, searched := c.groups.Load(group)
	return searched
}

// Project finds the CRD that pr publishes, and projects it.
func (c *Catalog) Project(ctx context.Context, pr *api.PublishedResource) (*Projected, error) {
	crd, err := c.find(ctx, schema.GroupKind{Group: pr.Spec.Resource.APIGroup, Kind: pr.Spec.Resource.Kind})
	if err != nil {
		return nil, err
	}
	return project(crd, pr.Spec)
}

func (c *Catalog) find(ctx context.Context, gk schema.GroupKind) (*apiextensionsv1.CustomResourceDefinition, error) {
	c.groups.Store(gk.Group, true)

	// The usual plural spares a list of every CRD.
	usual, _ := meta.UnsafeGuessKindToResource(gk.WithVersion(""))
	if crd, err := c.getIfKind(ctx, usual.GroupResource().String(), gk.Kind); crd != nil || err != nil {
		return crd, err
	}
	all, err := c.Service.Metadata.Resource(api.CRDs).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	for _, item := range all.Items {
		if _, group, _ := strings.Cut(item.Name, "."); group != gk.Group {
			continue
		}
		if crd, err := c.getIfKind(ctx, item.Name, gk.Kind); crd != nil || err != nil {
			return crd, err
		}
	}
	return nil, problem.Errorf("no CRD defines the kind %s", gk)
}

func (c *Catalog) getIfKind(ctx context.Context, name, kind string) (*apiextensionsv1.CustomResourceDefinition, error) {
	obj, err := c.Service.Get(ctx, kube.Ref{Resource: api.CRDs, Name: name})
	if obj == nil {
		return nil, err
	}
	crd := &apiextensionsv1.CustomResourceDefinition{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, crd); err != nil || crd.Spec.Names.Kind != kind {
		return nil, err
	}
	return crd, nil
}
