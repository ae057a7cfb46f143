package publish

import (
	"context"
	"fmt"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/reconform/reconform/fakes/syncagent/internal/api"
	"github.com/reconform/reconform/fakes/syncagent/internal/kube"
	"github.com/reconform/reconform/fakes/syncagent/internal/problem"
)

// Schemas makes an APIResourceSchema for each PublishedResource. It edits and
// deletes none: workspaces may hold objects that were stored under an old one.
type Schemas struct {
	Catalog  *Catalog
	Provider *kube.Cluster
	Problems problem.Reporter
	Agent    string
}

// Reconcile brings the named PublishedResource's schema up to date.
func (s *Schemas) Reconcile(ctx context.Context, name string) error {
	pr, err := s.Catalog.Get(ctx, name)
	if pr == nil {
		return err
	}
	return s.Problems.Report(ctx, pr, "CannotPublish", s.publish(ctx, pr))
}

func (s *Schemas) publish(ctx context.Context, pr *api.PublishedResource) error {
	projected, err := s.Catalog.Project(ctx, pr)
	if err != nil {
		return err
	}
	want, err := newSchema(projected, s.Agent)
	if err != nil {
		return err
	}
	ref := kube.Ref{Resource: api.Schemas, Name: want.GetName()}
	have, err := s.Provider.Get(ctx, ref)
	if have == nil && err == nil {
		_, err = s.Provider.For(ref).Create(ctx, want, metav1.CreateOptions{})
	}
	if err != nil {
		return fmt.Errorf("making %s: %w", ref, err)
	}

	// The APIExport lists what the status names, so the status comes last.
	if pr.Status.ResourceSchemaName == ref.Name {
		return nil
	}
	_, err = s.Catalog.Service.Patch(ctx, kube.Ref{Resource: api.PublishedResources, Name: pr.Name},
		map[string]any{"status": map[string]any{"resourceSchemaName": ref.Name}}, "status")
	return err
}

// newSchema names the schema after its content, and after the agent whose label it bears.
func newSchema(projected *Projected, agent string) (*unstructured.Unstructured, error) {
	encoded, err := json.Marshal(projected.spec)
	if err != nil {
		return nil, err
	}
	var spec map[string]any
	if err := json.Unmarshal(encoded, &spec); err != nil {
		return nil, err
	}
	obj := &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
	obj.SetGroupVersionKind(api.Schemas.GroupVersion().WithKind("APIResourceSchema"))
	obj.SetName(fmt.Sprintf("v%.8s.%s", api.Digest(agent, string(encoded)), projected.Kcp.GroupResource()))
	obj.SetLabels(map[string]string{api.AgentName: agent})
	obj.SetAnnotations(map[string]string{api.AgentName: agent, api.SourceGeneration: strconv.FormatInt(projected.Generation, 10)})
	return obj, nil
}
