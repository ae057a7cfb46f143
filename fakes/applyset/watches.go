package applyset

import (
	"context"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
)

// target is what one watch covers.
type target struct {
	resource       schema.GroupVersionResource
	namespace      string
	labels, fields string
}

func (r *reconciler) memberWatch(resource schema.GroupVersionResource) target {
	return target{resource: resource, namespace: r.confinedTo(), labels: r.selector}
}

func (i identity) parentWatch() target    { return only(i.parentRef()) }
func (i identity) inventoryWatch() target { return only(i.inventoryRef()) }

func only(at ref) target {
	return target{resource: at.resource, namespace: at.namespace, fields: fields.OneTermEqualSelector("metadata.name", at.name).String()}
}

// watches is the set of running watches. Only the pass may call its methods.
type watches struct {
	client  dynamic.Interface
	wake    func()
	feed    func(*view) cache.ReflectorStore // what a watch's events go to
	views   map[target]*view
	running sync.WaitGroup
}

func newWatches(client dynamic.Interface, wake func()) *watches {
	return &watches{client: client, wake: wake, views: map[target]*view{}, feed: func(v *view) cache.ReflectorStore { return v }}
}

// start starts a watch unless it is running. There is no need to wait for its
// first list, which asks for a pass like any event.
func (w *watches) start(ctx context.Context, t target) {
	if w.views[t] != nil {
		return
	}
	ctx, stop := context.WithCancel(ctx)
	v := &view{wake: w.wake, stop: stop}
	w.views[t] = v

	client := w.client.Resource(t.resource).Namespace(t.namespace)
	source := &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			options.LabelSelector, options.FieldSelector = t.labels, t.fields
			list, err := client.List(ctx, options)
			if apierrors.IsNotFound(err) {
				_ = v.Replace(nil, "") // The kind is gone, and its objects with it.
			}
			return list, err
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.LabelSelector, options.FieldSelector = t.labels, t.fields
			return client.Watch(ctx, options)
		},
	}
	reflector := cache.NewReflectorWithOptions(source, &unstructured.Unstructured{}, w.feed(v), cache.ReflectorOptions{
		Name:    t.resource.Resource,
		Backoff: &wait.Backoff{Duration: firstRetry, Factor: 2, Steps: 10, Cap: lastRetry},
	})
	w.running.Go(func() { reflector.RunWithContext(ctx) })
}

// keep stops every other watch.
func (w *watches) keep(targets sets.Set[target]) {
	for t, v := range w.views {
		if !targets.Has(t) {
			v.stop()
			delete(w.views, t)
		}
	}
}

// wait returns when the watches have ended, after their context has.
func (w *watches) wait() { w.running.Wait() }

// version is the resourceVersion at which a running watch last showed the
// object; empty if it does not show it.
func (w *watches) version(t target, at ref) string {
	v := w.views[t]
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.versions[cache.NewObjectName(at.namespace, at.name)]
}

// view is what one watch shows. It takes the place of an informer, which is
// silent about an object that came and went between two lists.
type view struct {
	wake, stop func()
	mu         sync.Mutex
	versions   map[cache.ObjectName]string
}

func (v *view) change(edit func()) error {
	v.mu.Lock()
	edit()
	v.mu.Unlock()
	v.wake()
	return nil
}

func (v *view) put(object any) {
	u := object.(*unstructured.Unstructured)
	v.versions[cache.MetaObjectToName(u)] = u.GetResourceVersion()
}

func (v *view) reset(objects []any) {
	v.versions = map[cache.ObjectName]string{}
	for _, object := range objects {
		v.put(object)
	}
}

func (v *view) Add(object any) error    { return v.Update(object) }
func (v *view) Update(object any) error { return v.change(func() { v.put(object) }) }
func (v *view) Resync() error           { return nil }

func (v *view) Delete(object any) error {
	return v.change(func() { delete(v.versions, cache.MetaObjectToName(object.(*unstructured.Unstructured))) })
}

func (v *view) Replace(objects []any, _ string) error {
	return v.change(func() { v.reset(objects) })
}
