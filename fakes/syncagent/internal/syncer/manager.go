// Package syncer copies primaries to the service cluster and their status back,
// along with their related objects. Each PublishedResource has a loop of its own.
package syncer

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/fakes/syncagent/internal/api"
	"github.com/reconform/reconform/fakes/syncagent/internal/kube"
	"github.com/reconform/reconform/fakes/syncagent/internal/locate"
	"github.com/reconform/reconform/fakes/syncagent/internal/mirror"
	"github.com/reconform/reconform/fakes/syncagent/internal/problem"
	"github.com/reconform/reconform/fakes/syncagent/internal/publish"
)

// Parts are the replaceable steps of a sync.
type Parts struct {
	// Enabled says whether a PublishedResource gets a loop.
	Enabled func(*api.PublishedResource) bool
	// Locate finds an entry's objects.
	Locate func(context.Context, locate.Search) ([]locate.Pair, error)
	// Mirror brings a destination object up to date.
	Mirror func(context.Context, mirror.Job) (*unstructured.Unstructured, error)
	// Remove deletes a destination object, and reports whether it is gone.
	Remove func(context.Context, *kube.Cluster, kube.Ref) (bool, error)
	// Release takes a finalizer off an origin object.
	Release func(context.Context, *kube.Cluster, kube.Ref, *unstructured.Unstructured, string) error
}

// Config is what all loops share.
type Config struct {
	Parts

	Catalog  *publish.Catalog
	Provider *kube.Cluster
	Problems problem.Reporter
	Agent    string
	Export   string
	// Namespace holds the state Secrets, on the service cluster.
	Namespace string
}

// Manager runs one loop for each PublishedResource on each endpoint of the APIExport.
type Manager struct {
	config    Config
	wake      func()
	endpoints map[string]*endpoint
	loops     map[loopKey]*loop
}

// loopKey changes whenever a loop has to be built anew.
type loopKey struct {
	endpoint      string
	uid           types.UID
	generation    int64
	crdGeneration int64
}

// endpoint is a virtual workspace, which serves the workspaces that bind the APIExport.
type endpoint struct {
	url string
	// all lists and watches across workspaces.
	all  *kube.Cluster
	stop context.CancelFunc
}

// NewManager returns a Manager that calls wake when it needs another Reconcile.
func NewManager(config Config, wake func()) *Manager {
	return &Manager{config: config, wake: wake, endpoints: map[string]*endpoint{}, loops: map[loopKey]*loop{}}
}

// Reconcile starts and stops loops for the named APIExportEndpointSlice.
// They run until ctx ends. It must not be called concurrently.
func (m *Manager) Reconcile(ctx context.Context, slice string) error {
	if err := m.followEndpoints(ctx, slice); err != nil {
		return err
	}
	wanted, err := m.wanted(ctx)
	if err != nil {
		return err
	}
	// An old loop has ended before its successor starts, so the two never fight.
	for key, l := range m.loops {
		if wanted[key] == nil {
			l.stop()
			delete(m.loops, key)
		}
	}

	var errs []error
	for url, e := range m.endpoints {
		bound, err := m.workspaces(ctx, e)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		for key, l := range wanted {
			if key.endpoint != url {
				continue
			}
			if m.loops[key] == nil {
				if err := l.start(ctx); err != nil {
					errs = append(errs, fmt.Errorf("PublishedResource %s: %w", l.pr.Name, err))
					continue
				}
				m.loops[key] = l
			}
			m.loops[key].bind(bound)
		}
	}
	return errors.Join(errs...)
}

// wanted returns the loops that should run, not yet started.
func (m *Manager) wanted(ctx context.Context) (map[loopKey]*loop, error) {
	published, err := m.config.Catalog.List(ctx)
	if err != nil {
		return nil, err
	}
	wanted := map[loopKey]*loop{}
	for _, pr := range published {
		if !m.config.Enabled(pr) || pr.Status.ResourceSchemaName == "" {
			continue
		}
		projected, err := m.config.Catalog.Project(ctx, pr)
		if problem.Is(err) {
			continue // The schema controller reports it.
		} else if err != nil {
			return nil, err
		}
		for url, e := range m.endpoints {
			wanted[loopKey{url, pr.UID, pr.Generation, projected.Generation}] = &loop{Config: m.config, pr: pr, projected: projected, endpoint: e}
		}
	}
	return wanted, nil
}

func (m *Manager) followEndpoints(ctx context.Context, name string) error {
	obj, err := m.config.Provider.Get(ctx, kube.Ref{Resource: api.EndpointSlices, Name: name})
	if err != nil {
		return err
	}
	var slice struct {
		Status struct {
			Endpoints []struct {
				URL string `json:"url"`
			} `json:"endpoints"`
		} `json:"status"`
	}
	if obj != nil {
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, &slice); err != nil {
			return err
		}
	}

	listed := sets.New[string]()
	for _, item := range slice.Status.Endpoints {
		listed.Insert(item.URL)
		if m.endpoints[item.URL] != nil {
			continue
		}
		all, err := m.config.Provider.At(item.URL + "/clusters/*")
		if err != nil {
			return err
		}
		watching, stop := context.WithCancel(ctx)
		all.Watch(watching, api.Bindings, kube.Filter{}, func(metav1.Object) { m.wake() })
		m.endpoints[item.URL] = &endpoint{url: item.URL, all: all, stop: stop}
	}
	maps.DeleteFunc(m.endpoints, func(url string, e *endpoint) bool {
		if !listed.Has(url) {
			e.stop()
		}
		return !listed.Has(url)
	})
	return nil
}

// workspaces returns the logical clusters with a Ready binding to the APIExport.
func (m *Manager) workspaces(ctx context.Context, e *endpoint) (sets.Set[string], error) {
	bindings, err := e.all.List(ctx, api.Bindings, "", "")
	if err != nil {
		return nil, err
	}
	bound := sets.New[string]()
	for _, obj := range bindings {
		var binding struct {
			Status struct {
				Conditions []metav1.Condition `json:"conditions"`
			} `json:"status"`
		}
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, &binding); err != nil {
			return nil, err
		}
		export, _, _ := unstructured.NestedString(obj.Object, "spec", "reference", "export", "name")
		if export == m.config.Export && meta.IsStatusConditionTrue(binding.Status.Conditions, "Ready") {
			bound.Insert(obj.GetAnnotations()[api.Cluster])
		}
	}
	return bound, nil
}
