package syncagent

import (
	"context"
	"fmt"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/reconform/reconform/fakes/syncagent/internal/api"
	"github.com/reconform/reconform/fakes/syncagent/internal/kube"
	"github.com/reconform/reconform/fakes/syncagent/internal/locate"
	"github.com/reconform/reconform/fakes/syncagent/internal/mirror"
	"github.com/reconform/reconform/fakes/syncagent/internal/problem"
	"github.com/reconform/reconform/fakes/syncagent/internal/publish"
	"github.com/reconform/reconform/fakes/syncagent/internal/syncer"
)

// schemaWorkers keeps one slow schema from holding up the others.
const schemaWorkers = 4

type parts struct {
	publish.ExportParts
	syncer.Parts
}

func soundParts() parts {
	return parts{
		publish.ExportParts{Owns: publish.Owns, Needs: publish.Needs, Refused: publish.Refused},
		syncer.Parts{
			Enabled: (*api.PublishedResource).SyncEnabled,
			Locate:  locate.Pairs,
			Mirror:  mirror.Sync,
			Remove:  kube.Remove,
			Release: kube.RemoveFinalizer,
		},
	}
}

// agent joins three controllers: for the schemas, the APIExport and the sync loops.
type agent struct {
	parts parts

	service, provider *kube.Cluster
	selector          labels.Selector
	name              string
	namespace         string
	slice             string
}

func (a *agent) run(ctx context.Context) error {
	slice, err := a.provider.Resource(api.EndpointSlices).Get(ctx, a.slice, metav1.GetOptions{})
	if err != nil {
		return fmt.Errorf("reading the APIExportEndpointSlice: %w", err)
	}
	exportName, _, _ := unstructured.NestedString(slice.Object, "spec", "export", "name")
	if exportName == "" {
		return fmt.Errorf("APIExportEndpointSlice %s names no APIExport", a.slice)
	}

	schemaQueue, exportQueue, loopQueue := kube.NewQueue[string]("schema"), kube.NewQueue[string]("export"), kube.NewQueue[string]("loops")
	catalog := &publish.Catalog{Service: a.service, Selector: a.selector}
	problems := problem.Reporter{Service: a.service, Agent: a.name}
	schemas := &publish.Schemas{Catalog: catalog, Provider: a.provider, Problems: problems, Agent: a.name}
	export := &publish.Export{ExportParts: a.parts.ExportParts, Catalog: catalog, Provider: a.provider, Agent: a.name}
	loops := syncer.NewManager(syncer.Config{
		Parts: a.parts.Parts, Catalog: catalog, Provider: a.provider, Problems: problems,
		Agent: a.name, Export: exportName, Namespace: a.namespace,
	}, func() { loopQueue.Add(a.slice) })

	changed := func(pr metav1.Object) {
		schemaQueue.Add(pr.GetName())
		exportQueue.Add(exportName)
		loopQueue.Add(a.slice)
	}
	published := a.service.Watch(ctx, api.PublishedResources, kube.Filter{Labels: a.selector.String()}, changed)
	a.service.Watch(ctx, api.CRDs, kube.Filter{}, func(crd metav1.Object) {
		if catalog.Concerns(crd.GetName()) {
			for _, pr := range published.All() {
				changed(pr)
			}
		}
	})
	a.provider.Watch(ctx, api.Exports, kube.Filter{Name: exportName}, func(metav1.Object) { exportQueue.Add(exportName) })
	a.provider.Watch(ctx, api.EndpointSlices, kube.Filter{Name: a.slice}, func(metav1.Object) { loopQueue.Add(a.slice) })

	var running sync.WaitGroup
	running.Go(func() { schemaQueue.Run(ctx, schemaWorkers, schemas.Reconcile) })
	running.Go(func() { exportQueue.Run(ctx, 1, export.Reconcile) })
	running.Go(func() { loopQueue.Run(ctx, 1, loops.Reconcile) })
	running.Wait()
	return nil
}
