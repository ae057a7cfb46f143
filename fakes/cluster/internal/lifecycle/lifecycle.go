// Package lifecycle fakes the controllers that create and remove objects of any
// kind: the garbage collector, the namespace controller, the ServiceAccount
// controller, and those that hold protection finalizers.
package lifecycle

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

// Fakes is a choice of fakes and the mirrors that they share. Choose, then call Start.
type Fakes struct {
	group      *control.Group
	api        *control.API
	catalog    *catalog
	namespaces *control.Mirror[*corev1.Namespace]

	onNamespace []func(before, after *corev1.Namespace)
	mirrors     []control.Watcher
	queues      []interface{ Start(*control.Group) }
}

// New returns Fakes with none chosen.
func New(group *control.Group, api *control.API) *Fakes {
	f := &Fakes{group: group, api: api, catalog: newCatalog(group, api)}
	f.namespaces = control.NewMirror("namespaces", f.namespaceClient(), func(before, after *corev1.Namespace) {
		for _, notify := range f.onNamespace {
			notify(before, after)
		}
	})
	f.mirrors = append(f.mirrors, f.namespaces)
	return f
}

func (f *Fakes) namespaceClient() control.Client[*corev1.Namespace] {
	return control.ClientFor(f.api, &corev1.Namespace{}, "namespaces", "")
}

// Start runs the chosen fakes, and returns once they are watching.
func (f *Fakes) Start() error {
	if err := f.group.Watch(f.mirrors...); err != nil {
		return err
	}
	if len(f.catalog.onObject) > 0 {
		f.releaseProtection()
		if err := f.catalog.start(f.api.Discovery); err != nil {
			return err
		}
	}
	for _, queue := range f.queues {
		queue.Start(f.group)
	}
	return nil
}

// Terminating reports whether a namespace is known to be on its way out.
func (f *Fakes) Terminating(namespace string) bool {
	return cmp.Or(f.namespaces.Get("", namespace), &corev1.Namespace{}).DeletionTimestamp != nil
}
