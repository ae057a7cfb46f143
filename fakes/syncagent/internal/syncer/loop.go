package syncer

import (
	"context"
	"fmt"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/fakes/syncagent/internal/api"
	"github.com/reconform/reconform/fakes/syncagent/internal/kube"
	"github.com/reconform/reconform/fakes/syncagent/internal/problem"
	"github.com/reconform/reconform/fakes/syncagent/internal/publish"
)

const workers = 4

// loop syncs the primaries of one revision of a PublishedResource.
type loop struct {
	Config

	pr        *api.PublishedResource
	projected *publish.Projected
	endpoint  *endpoint

	service *kube.Cluster
	sides   map[api.Side]side
	queue   *kube.Queue[primaryKey]
	stop    func()

	mu    sync.Mutex
	bound sets.Set[string]
	// workspaces holds a client for each bound workspace that has had a primary.
	workspaces map[string]*kube.Cluster
}

type primaryKey struct{ Cluster, Namespace, Name string }

// side is the primaries in kcp, or their copies on the service cluster.
type side struct {
	kube.Type

	cluster *kube.Cluster
	watched kube.Watched
	// primary names the primary that a watched object is, or is a copy of.
	primary func(metav1.Object) primaryKey
}

func keyOfPrimary(obj metav1.Object) primaryKey {
	return primaryKey{obj.GetAnnotations()[api.Cluster], obj.GetNamespace(), obj.GetName()}
}

func keyOfCopy(obj metav1.Object) primaryKey {
	return primaryKey{obj.GetLabels()[api.RemoteCluster], obj.GetAnnotations()[api.RemoteNamespace], obj.GetAnnotations()[api.RemoteName]}
}

// start fails, with nothing left running, until both sides serve the type.
func (l *loop) start(ctx context.Context) (err error) {
	// New clients look the types up anew, which the CRD may have changed.
	primaries, copies := side{primary: keyOfPrimary}, side{primary: keyOfCopy}
	if primaries.cluster, err = l.Provider.At(l.endpoint.all.URL()); err != nil {
		return err
	}
	if l.service, err = l.Catalog.Service.At(l.Catalog.Service.URL()); err != nil {
		return err
	}
	copies.cluster = l.service
	if primaries.Type, err = primaries.cluster.Type(ctx, l.projected.Kcp); err != nil {
		return err
	}
	// kcp shows a type in discovery some seconds before it has bound it, and a watch that fails meanwhile backs off for long.
	if _, err = primaries.cluster.Metadata.Resource(primaries.Resource).List(ctx, metav1.ListOptions{Limit: 1}); err != nil {
		return err
	}
	if copies.Type, err = copies.cluster.Type(ctx, l.projected.Service); err != nil {
		return err
	}

	ctx, cancel := context.WithCancel(ctx)
	l.queue = kube.NewQueue[primaryKey]("sync " + l.pr.Name)
	l.workspaces = map[string]*kube.Cluster{}
	primaries.watched = primaries.cluster.Watch(ctx, primaries.Resource, kube.Filter{},
		func(obj metav1.Object) { l.queue.Add(keyOfPrimary(obj)) })
	copies.watched = copies.cluster.Watch(ctx, copies.Resource, kube.Filter{Labels: api.AgentName + "=" + l.Agent},
		func(obj metav1.Object) { l.queue.Add(keyOfCopy(obj)) })
	l.sides = map[api.Side]side{api.Kcp: primaries, api.Service: copies}
	for _, entry := range l.pr.Spec.Related {
		l.watchOrigins(ctx, entry)
	}

	var running sync.WaitGroup
	running.Go(func() { l.queue.Run(ctx, workers, l.reconcile) })
	l.stop = func() {
		cancel()
		running.Wait()
	}
	return nil
}

// watchOrigins syncs a primary again when one of the entry's origin objects may have changed.
func (l *loop) watchOrigins(ctx context.Context, entry api.Entry) {
	concerns, err := l.watchRule(entry)
	if concerns == nil || err != nil {
		return // Each sync of the entry reports a bad rule.
	}
	s := l.sides[entry.Origin]
	s.cluster.Watch(ctx, entry.On(entry.Origin), kube.Filter{}, func(origin metav1.Object) {
		for _, obj := range s.watched.All() {
			sameCluster := entry.Origin == api.Service || obj.GetAnnotations()[api.Cluster] == origin.GetAnnotations()[api.Cluster]
			if sameCluster && concerns(origin, obj) {
				l.queue.Add(s.primary(obj))
			}
		}
	})
}

// watchRule returns whether an origin object concerns a primary, or copy, on its side; nil if the entry has no watch.
func (l *loop) watchRule(entry api.Entry) (func(origin, primary metav1.Object) bool, error) {
	switch {
	case entry.Watch == nil:
		return nil, nil
	case entry.Watch.ByOwner != nil:
		t := l.sides[entry.Origin].Type
		kind := schema.GroupKind{Group: t.Resource.Group, Kind: t.Kind}
		return func(origin, primary metav1.Object) bool {
			return (!t.Namespaced || origin.GetNamespace() == primary.GetNamespace()) &&
				slices.ContainsFunc(origin.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
					return owner.Name == primary.GetName() && schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind() == kind
				})
		}, nil
	}
	selector, err := metav1.LabelSelectorAsSelector(entry.Watch.BySelector)
	if err != nil {
		return nil, problem.Errorf("bad watch.bySelector: %w", err)
	}
	return func(_, primary metav1.Object) bool { return selector.Matches(labels.Set(primary.GetLabels())) }, nil
}

// bind sets the workspaces to serve, and syncs the primaries of new ones.
func (l *loop) bind(bound sets.Set[string]) {
	l.mu.Lock()
	added := bound.Difference(l.bound)
	for gone := range l.bound.Difference(bound) {
		delete(l.workspaces, gone)
	}
	l.bound = bound
	l.mu.Unlock()

	for _, obj := range l.sides[api.Kcp].watched.All() {
		if key := keyOfPrimary(obj); added.Has(key.Cluster) {
			l.queue.Add(key)
		}
	}
}

// workspace returns the client of a bound workspace, and nil for any other.
func (l *loop) workspace(name string) (*kube.Cluster, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.bound.Has(name) && l.workspaces[name] == nil {
		workspace, err := l.Provider.At(l.endpoint.url + "/clusters/" + name)
		if err != nil {
			return nil, fmt.Errorf("workspace %s: %w", name, err)
		}
		l.workspaces[name] = workspace
	}
	return l.workspaces[name], nil
}
