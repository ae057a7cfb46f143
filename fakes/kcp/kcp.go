// Package kcp does the part of kcp's own controllers on a plain apiserver that
// has CRDs for the kcp kinds. It serves the schemas that APIExports list as real
// types, and fills in the status of exports, endpoint slices and bindings.
//
// All workspaces share the one apiserver, and permission claims are not enforced.
package kcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/klog/v2"
)

var (
	apis           = schema.GroupVersion{Group: "apis.kcp.io", Version: "v1alpha1"}
	exports        = apis.WithResource("apiexports")
	schemas        = apis.WithResource("apiresourceschemas")
	endpointSlices = apis.WithResource("apiexportendpointslices")
	bindings       = apis.WithResource("apibindings")
	crds           = schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}
)

const startTimeout = time.Minute

type standIn struct {
	url       string
	client    dynamic.Interface
	discovery *discovery.DiscoveryClient
	stores    map[schema.GroupVersionResource]cache.Store
	// discovered holds the served types that discovery has shown, by CRD name.
	discovered map[string]revision
}

// Start returns once the fake is watching, and runs it until ctx ends. The
// endpoint slices get cfg.Host, which must serve /clusters/<any>/... as /...
func Start(ctx context.Context, cfg *rest.Config) error {
	cfg = rest.CopyConfig(cfg)
	cfg.QPS = -1
	s := &standIn{url: cfg.Host, stores: map[schema.GroupVersionResource]cache.Store{}, discovered: map[string]revision{}}
	var err error
	if s.client, err = dynamic.NewForConfig(cfg); err != nil {
		return err
	}
	if s.discovery, err = discovery.NewDiscoveryClientForConfig(cfg); err != nil {
		return err
	}

	// There are few objects, so every change reconciles them all.
	queue := workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[struct{}](5*time.Millisecond, time.Second))
	context.AfterFunc(ctx, queue.ShutDown)
	wake := func(any) { queue.Add(struct{}{}) }
	handler := cache.ResourceEventHandlerFuncs{AddFunc: wake, UpdateFunc: func(_, obj any) { wake(obj) }, DeleteFunc: wake}
	informers := dynamicinformer.NewDynamicSharedInformerFactory(s.client, 0)
	for _, gvr := range []schema.GroupVersionResource{exports, schemas, endpointSlices, bindings, crds} {
		informer := informers.ForResource(gvr).Informer()
		if _, err := informer.AddEventHandler(handler); err != nil {
			return err
		}
		s.stores[gvr] = informer.GetStore()
	}
	informers.Start(ctx.Done())
	starting, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for gvr, synced := range informers.WaitForCacheSync(starting.Done()) {
		if !synced {
			return fmt.Errorf("the kcp fake cannot watch %s; is its CRD installed?", gvr.GroupResource())
		}
	}

	go func() {
		for key, closed := queue.Get(); !closed; key, closed = queue.Get() {
			if err := s.reconcile(ctx); err != nil {
				klog.FromContext(ctx).V(2).Info("The kcp fake will retry", "cause", err.Error())
				queue.AddRateLimited(key)
			} else {
				queue.Forget(key)
			}
			queue.Done(key)
		}
	}()
	return nil
}

func (s *standIn) reconcile(ctx context.Context) error {
	outcomes, err := s.serveSchemas(ctx)
	errs := []error{err}
	for _, export := range s.all(exports) {
		errs = append(errs, s.setStatus(ctx, exports, export, map[string]any{"identityHash": identityHash(export)}))
	}
	for _, slice := range s.all(endpointSlices) {
		errs = append(errs, s.setStatus(ctx, endpointSlices, slice, s.sliceStatus(slice)))
	}
	for _, binding := range s.all(bindings) {
		errs = append(errs, s.setStatus(ctx, bindings, binding, s.bindingStatus(binding, outcomes)))
	}
	return errors.Join(errs...)
}

// all returns the cached objects, sorted by name.
func (s *standIn) all(gvr schema.GroupVersionResource) []*unstructured.Unstructured {
	var objs []*unstructured.Unstructured
	for _, item := range s.stores[gvr].List() {
		objs = append(objs, item.(*unstructured.Unstructured))
	}
	slices.SortFunc(objs, func(a, b *unstructured.Unstructured) int { return strings.Compare(a.GetName(), b.GetName()) })
	return objs
}

// get returns the cached object, or nil.
func (s *standIn) get(gvr schema.GroupVersionResource, name string) *unstructured.Unstructured {
	item, _, _ := s.stores[gvr].GetByKey(name) // An informer's store never fails.
	obj, _ := item.(*unstructured.Unstructured)
	return obj
}
