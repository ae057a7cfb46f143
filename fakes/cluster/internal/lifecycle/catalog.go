package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/metadata"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

// A catalog knows every kind, and mirrors the metadata of their objects. It asks
// discovery once, and then follows the CRDs.
type catalog struct {
	group  *control.Group
	client metadata.Interface
	crds   control.Client[*apiextensionsv1.CustomResourceDefinition]

	onObject []func(o object, exists bool)
	onKind   []func(schema.GroupKind)

	mu    sync.Mutex
	kinds map[schema.GroupKind]*kind
}

func newCatalog(group *control.Group, api *control.API) *catalog {
	return &catalog{
		group: group, client: api.Metadata, kinds: map[schema.GroupKind]*kind{},
		crds: control.ClientFor(api, &apiextensionsv1.CustomResourceDefinition{}, "customresourcedefinitions", ""),
	}
}

// These kinds change all the time and are hardly ever owned, so their garbage is not collected.
const harnessGroup = "reconform.test"

var eventKind = schema.GroupKind{Kind: "Event"}

func (c *catalog) start(server *discovery.DiscoveryClient) error {
	ctx := c.group.Context()
	lists, err := server.ServerPreferredResourcesWithContext(ctx)
	if discovery.IsGroupDiscoveryFailedError(err) {
		slog.WarnContext(ctx, "cluster fakes: some kinds are left out", "error", err)
	} else if err != nil {
		return fmt.Errorf("discovery: %w", err)
	}
	for _, list := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "watch", "delete"}}, lists) {
		gv, err := schema.ParseGroupVersion(list.GroupVersion)
		if err != nil {
			return fmt.Errorf("discovery: %w", err)
		}
		if gv.Group == "events.k8s.io" {
			continue // the core group's Events under another name
		}
		for _, r := range list.APIResources {
			c.serve(gv.WithKind(r.Kind), r.Name, r.Namespaced)
		}
	}

	crds := control.NewMirror("customresourcedefinitions", c.crds, c.crdChanged)
	crds.Trim = func(crd *apiextensionsv1.CustomResourceDefinition) {
		crd.Annotations = nil
		for i := range crd.Spec.Versions {
			crd.Spec.Versions[i].Schema = nil
		}
	}
	if err := c.group.Watch(crds); err != nil {
		return err
	}
	for _, k := range c.served(func(k *kind) bool { return k.collected }) {
		// One broken kind must not stop the rest. Its mirror keeps trying, and says so.
		_ = k.mirror.Started(ctx)
	}
	return context.Cause(ctx)
}

func (c *catalog) crdChanged(before, after *apiextensionsv1.CustomResourceDefinition) {
	crd := cmp.Or(after, before)
	if !apihelpers.IsCRDConditionTrue(crd, apiextensionsv1.Established) {
		return
	}
	gk := schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Status.AcceptedNames.Kind}
	version := ""
	for _, v := range crd.Spec.Versions {
		// The storage version needs no conversion webhook.
		if v.Served && (v.Storage || version == "") {
			version = v.Name
		}
	}
	if after == nil || version == "" {
		c.retire(gk)
	} else {
		c.serve(gk.WithVersion(version), crd.Spec.Names.Plural, crd.Spec.Scope == apiextensionsv1.NamespaceScoped)
	}
	for _, notify := range c.onKind {
		notify(gk)
	}
}

func (c *catalog) serve(gvk schema.GroupVersionKind, plural string, namespaced bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if k := c.kinds[gvk.GroupKind()]; k != nil && !k.retired.Load() {
		k.version.Store(&gvk.Version)
		return
	}
	k := &kind{client: c.client, resource: schema.GroupResource{Group: gvk.Group, Resource: plural}, namespaced: namespaced}
	k.version.Store(&gvk.Version)
	c.kinds[gvk.GroupKind()] = k
	if gvk.GroupKind() == eventKind {
		return
	}
	k.mirror = control.NewMirror(k.resource.String(), k, func(before, after *metav1.PartialObjectMetadata) {
		for _, notify := range c.onObject {
			notify(object{cmp.Or(after, before), k}, after != nil)
		}
	})
	k.mirror.Trim = func(o *metav1.PartialObjectMetadata) { o.Labels, o.Annotations = nil, nil }
	ctx, stop := context.WithCancel(c.group.Context())
	k.stop = stop
	k.watch = sync.OnceFunc(func() {
		c.group.Go(func(context.Context) {
			k.mirror.Run(ctx)
			if k.retired.Load() {
				k.mirror.Clear()
			}
		})
	})
	k.collected = gvk.Group != harnessGroup
	if k.collected {
		k.watch()
	}
}

// retire keeps the kind's entry, because references to its objects may remain.
func (c *catalog) retire(gk schema.GroupKind) {
	if k := c.lookup(gk); k != nil {
		k.retired.Store(true)
		if k.mirror != nil {
			k.stop()
		}
	}
}

// lookup returns a kind that is or was served, or nil.
func (c *catalog) lookup(gk schema.GroupKind) *kind {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.kinds[gk]
}

// served returns the kinds that are served now and that keep accepts.
func (c *catalog) served(keep func(*kind) bool) []*kind {
	c.mu.Lock()
	var kinds []*kind
	for _, k := range c.kinds {
		kinds = append(kinds, k)
	}
	c.mu.Unlock()
	return slices.DeleteFunc(kinds, func(k *kind) bool { return k.retired.Load() || !keep(k) })
}

// mirroredIn returns what the mirrors hold for a namespace.
func (c *catalog) mirroredIn(namespace string) []object {
	var objects []object
	for _, k := range c.served(func(k *kind) bool { return k.namespaced && k.mirror != nil }) {
		for _, meta := range k.mirror.In(namespace) {
			objects = append(objects, object{meta, k})
		}
	}
	return objects
}
