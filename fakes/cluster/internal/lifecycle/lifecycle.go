// Package lifecycle fakes the controllers that remove objects of any kind: the
// garbage collector, the namespace controller, and those that hold protection
// finalizers.
package lifecycle

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

// Fakes is a choice of fakes and the catalog that they share. Choose, call Watch, and then Start.
type Fakes struct {
	store   *control.Store
	catalog *catalog
	queues  []interface{ Start(*control.Group) }
}

// New returns Fakes with none chosen.
func New(store *control.Store) *Fakes {
	return &Fakes{store: store, catalog: newCatalog(store.Group, store.API)}
}

// OnRemoval calls removed with the namespace of each object that goes.
func (f *Fakes) OnRemoval(removed func(namespace string)) {
	f.catalog.onObject = append(f.catalog.onObject, func(o object, exists bool) {
		if !exists {
			removed(o.Namespace)
		}
	})
}

// OnPresence calls present for each object that is found or has changed.
func (f *Fakes) OnPresence(present func(r schema.GroupResource, namespace string)) {
	f.catalog.onObject = append(f.catalog.onObject, func(o object, exists bool) {
		if exists {
			present(o.kind.resource, o.Namespace)
		}
	})
}

// Count asks the apiserver how many objects a resource has in a namespace, if it is served.
func (f *Fakes) Count(ctx context.Context, r schema.GroupResource, namespace string) (n int, served bool, err error) {
	kinds := f.catalog.served(func(k *kind) bool { return k.resource == r && k.namespaced })
	objects, err := listLive(ctx, kinds, namespace)
	return len(objects), len(kinds) > 0, err
}

// Watch returns once every kind is watched, if a chosen fake needs that.
func (f *Fakes) Watch() error {
	if len(f.catalog.onObject) == 0 {
		return nil
	}
	return f.catalog.start(f.store.API.Discovery)
}

// Start runs the chosen fakes.
func (f *Fakes) Start() {
	for _, queue := range f.queues {
		queue.Start(f.store.Group)
	}
}
