// Package invariant checks a user's expression: against every revision of some objects, or against an instance and its children.
package invariant

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/redact"
	"github.com/reconform/reconform/harness/internal/observe/tap"
)

// History follows every revision of one resource. It watches with no selector,
// so that it can tell when it has caught up.
type History struct {
	Resource  schema.GroupResource
	namespace string
	client    dynamic.ResourceInterface
	stop      context.CancelFunc

	mu    sync.Mutex
	judge *judge
	// seen is the newest revision judged, and written the newest that the tap has seen written.
	seen, written uint64
	live          map[types.UID]uint64
	broken        bool
	advanced      chan struct{}
}

// New makes the History of a resource in a namespace, or in all if that is empty.
func New(spec v1alpha1.InvariantSpec, client dynamic.Interface, resource schema.GroupVersionResource, namespace string, redactor *redact.Redactor) (*History, error) {
	j, err := newJudge(spec, redactor)
	if err != nil {
		return nil, err
	}
	return &History{
		Resource: resource.GroupResource(), namespace: namespace, client: client.Resource(resource).Namespace(namespace),
		judge: j, live: map[types.UID]uint64{}, advanced: make(chan struct{}),
	}, nil
}

// Stop ends the watch that Start began.
func (h *History) Stop() { h.stop() }

func revisionOf(text string) uint64 {
	revision, _ := strconv.ParseUint(text, 10, 64) // etcd's revisions are numbers.
	return revision
}

// Start judges the objects as they are, and then each revision until ctx ends or Stop is called.
// subscribe shows it the writes to its cluster.
func (h *History) Start(ctx context.Context, subscribe func(func(*tap.Exchange)) (cancel func())) error {
	list, err := h.client.List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for i := range list.Items {
		h.observe(&list.Items[i], false)
	}
	h.seen = revisionOf(list.GetResourceVersion())
	ctx, h.stop = context.WithCancel(ctx)
	context.AfterFunc(ctx, subscribe(h.awaitCreation))
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, list.GetResourceVersion(), &cache.ListWatch{WatchFuncWithContext: h.client.Watch})
	if err != nil {
		h.stop()
		return err
	}
	go func() {
		cause := errors.New("the watch ended")
		for event := range watcher.ResultChan() {
			if event.Type == watch.Error {
				cause = apierrors.FromObject(event.Object)
			} else if object, ok := event.Object.(*unstructured.Unstructured); ok {
				h.observe(object, event.Type == watch.Deleted)
			}
		}
		h.mu.Lock()
		defer h.mu.Unlock()
		h.judge.giveUp(cause)
		h.broken = true
		close(h.advanced)
	}()
	return nil
}

func (h *History) observe(object *unstructured.Unstructured, deleted bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.judge.observe(object, deleted)
	revision := revisionOf(object.GetResourceVersion())
	h.seen, h.live[object.GetUID()] = max(h.seen, revision), revision
	if deleted {
		delete(h.live, object.GetUID())
	}
	close(h.advanced)
	h.advanced = make(chan struct{})
}

// Verdict waits until every revision up to now has been judged.
func (h *History) Verdict(ctx context.Context) (v1alpha1.InvariantStatus, error) {
	h.mu.Lock()
	newest := h.written
	h.mu.Unlock()
	list, err := h.client.List(ctx, metav1.ListOptions{})
	if apierrors.IsNotFound(err) {
		list, err = &unstructured.UnstructuredList{}, nil // The CRD is gone, and its objects with it.
		list.SetResourceVersion(strconv.FormatUint(newest, 10))
	}
	if err != nil {
		return v1alpha1.InvariantStatus{}, err
	}
	listed, listRevision := map[types.UID]bool{}, revisionOf(list.GetResourceVersion())
	for _, item := range list.Items {
		listed[item.GetUID()], newest = true, max(newest, revisionOf(item.GetResourceVersion()))
	}
	for {
		h.mu.Lock()
		caughtUp := h.seen >= newest
		for uid, revision := range h.live {
			// An object that the list lacks is newer than the list, or its deletion is still to come.
			caughtUp = caughtUp && (listed[uid] || revision > listRevision)
		}
		status, advanced, broken := h.judge.status, h.advanced, h.broken
		h.mu.Unlock()
		if caughtUp || broken {
			return status, nil
		}
		select {
		case <-advanced:
		case <-ctx.Done():
			return status, fmt.Errorf("its watch has not caught up: %w", context.Cause(ctx))
		}
	}
}

// awaitCreation makes the verdict wait for an object that is being created. A list would miss one that came and went.
func (h *History) awaitCreation(x *tap.Exchange) {
	if x.Subresource != "" || x.GroupResource() != h.Resource || h.namespace != "" && x.Namespace != h.namespace {
		return
	}
	x.Observe(tap.Observer{Answered: func(a *tap.Answer) {
		if a.Code == http.StatusCreated {
			h.mu.Lock()
			defer h.mu.Unlock()
			h.written = max(h.written, a.Revision)
		}
	}})
}
