package kube

import (
	"context"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"

	"github.com/reconform/reconform/fakes/syncagent/internal/api"
)

// Filter narrows a watch. The zero value lets everything through.
type Filter struct {
	Labels string
	Name   string
}

// Watched is what a watch has seen so far.
type Watched struct{ store cache.Store }

// All returns every object.
func (w Watched) All() []metav1.Object {
	var all []metav1.Object
	for _, item := range w.store.List() {
		all = append(all, unqualified(item.(*metav1.PartialObjectMetadata)))
	}
	return all
}

// qualify puts an object's workspace before its namespace. An informer knows objects by
// namespace and name alone, and would take namesakes in two workspaces for one object.
func qualify(item runtime.Object) {
	if obj, ok := item.(*metav1.PartialObjectMetadata); ok {
		obj.Namespace = obj.Annotations[api.Cluster] + "|" + obj.Namespace
	}
}

func unqualified(obj *metav1.PartialObjectMetadata) metav1.Object {
	plain := *obj
	plain.Namespace = strings.TrimPrefix(obj.Namespace, obj.Annotations[api.Cluster]+"|")
	return &plain
}

// Watch calls changed for every object that exists, changes or goes, in all
// namespaces, until ctx ends. A change reports the old state as well as the new,
// since it may have removed what ties the object to a primary.
func (c *Cluster) Watch(ctx context.Context, gvr schema.GroupVersionResource, filter Filter, changed func(metav1.Object)) Watched {
	narrow := func(opts metav1.ListOptions) metav1.ListOptions {
		opts.LabelSelector = filter.Labels
		if filter.Name != "" {
			opts.FieldSelector = "metadata.name=" + filter.Name
		}
		return opts
	}
	report := func(item any) {
		if tombstone, ok := item.(cache.DeletedFinalStateUnknown); ok {
			item = tombstone.Obj
		}
		if obj, ok := item.(*metav1.PartialObjectMetadata); ok {
			changed(unqualified(obj))
		}
	}
	client := c.Metadata.Resource(gvr)
	store, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ObjectType: &metav1.PartialObjectMetadata{},
		ListerWatcher: &cache.ListWatch{
			ListWithContextFunc: func(ctx context.Context, opts metav1.ListOptions) (runtime.Object, error) {
				list, err := client.List(ctx, narrow(opts))
				if err != nil {
					return nil, err
				}
				for i := range list.Items {
					qualify(&list.Items[i])
				}
				return list, nil
			},
			WatchFuncWithContext: func(ctx context.Context, opts metav1.ListOptions) (watch.Interface, error) {
				events, err := client.Watch(ctx, narrow(opts))
				if err != nil {
					return nil, err
				}
				return watch.Filter(events, func(event watch.Event) (watch.Event, bool) {
					qualify(event.Object)
					return event, true
				}), nil
			},
		},
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    report,
			UpdateFunc: func(before, after any) { report(before); report(after) },
			DeleteFunc: report,
		},
	})
	go informer.RunWithContext(ctx)
	return Watched{store}
}
