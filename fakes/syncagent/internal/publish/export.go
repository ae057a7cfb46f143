package publish

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/fakes/syncagent/internal/api"
	"github.com/reconform/reconform/fakes/syncagent/internal/kube"
	"github.com/reconform/reconform/fakes/syncagent/internal/problem"
)

// ExportParts are the replaceable decisions of an Export.
type ExportParts struct {
	// Owns returns the resources that a PublishedResource adds to the APIExport.
	Owns func(context.Context, *Catalog, *api.PublishedResource) ([]schema.GroupResource, error)
	// Needs returns the resources that it uses.
	Needs func(*api.PublishedResource) []Claim
	// Refused says whether a claim has to be left out.
	Refused func(Claim) bool
}

// Export keeps an APIExport's schemas and permission claims up to date.
type Export struct {
	ExportParts

	Catalog  *Catalog
	Provider *kube.Cluster
	Agent    string
}

type exportSpec struct {
	Schemas []string `json:"latestResourceSchemas,omitempty"`
	Claims  []Claim  `json:"permissionClaims,omitempty"`
}

// Owns returns the resource that pr's schema describes, whether or not the
// schema exists yet. Waiting for it would claim the resource in the meantime.
func Owns(ctx context.Context, catalog *Catalog, pr *api.PublishedResource) ([]schema.GroupResource, error) {
	projected, err := catalog.Project(ctx, pr)
	if problem.Is(err) {
		// Schemas reports it. The other PublishedResources go on.
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return []schema.GroupResource{projected.Kcp.GroupResource()}, nil
}

// Reconcile brings the named APIExport up to date. It never creates one.
func (e *Export) Reconcile(ctx context.Context, name string) error {
	ref := kube.Ref{Resource: api.Exports, Name: name}
	export, err := e.Provider.Get(ctx, ref)
	if export == nil {
		return err
	}
	var have struct {
		Spec exportSpec `json:"spec"`
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(export.Object, &have); err != nil {
		return fmt.Errorf("reading %s: %w", ref, err)
	}
	want, err := e.desired(ctx, have.Spec)
	if err != nil {
		return err
	}
	if slices.Equal(want.Schemas, have.Spec.Schemas) && reflect.DeepEqual(want.Claims, have.Spec.Claims) && export.GetAnnotations()[api.AgentName] == e.Agent {
		return nil
	}
	_, err = e.Provider.Patch(ctx, ref, map[string]any{
		"metadata": map[string]any{"resourceVersion": export.GetResourceVersion(), "annotations": map[string]string{api.AgentName: e.Agent}},
		"spec":     want,
	})
	return err
}

func (e *Export) desired(ctx context.Context, have exportSpec) (exportSpec, error) {
	published, err := e.Catalog.List(ctx)
	if err != nil {
		return exportSpec{}, err
	}
	var ready []string
	own := sets.New[schema.GroupResource]()
	needed := []Claim{claimAll(api.Events, "")}
	for _, pr := range published {
		owned, err := e.Owns(ctx, e.Catalog, pr)
		if err != nil {
			return exportSpec{}, err
		}
		own.Insert(owned...)
		needed = append(needed, slices.DeleteFunc(e.Needs(pr), e.Refused)...)
		if pr.Status.ResourceSchemaName != "" {
			ready = append(ready, pr.Status.ResourceSchemaName)
		}
	}
	schemas := mergeSchemas(have.Schemas, ready)
	for _, name := range schemas {
		own.Insert(resourceOf(name))
	}
	return exportSpec{Schemas: schemas, Claims: mergeClaims(have.Claims, needed, own)}, nil
}
