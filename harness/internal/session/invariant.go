package session

import (
	"cmp"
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

	"github.com/reconform/reconform/harness/internal/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/tap"
)

// invariant carries out an Invariant object.
type invariant struct {
	session *Session
	name    string

	mu sync.Mutex
	// history is replaced when the spec changes.
	history *history
	// read is the verdict that the scenario last saw.
	read v1alpha1.Verdict
}

// history follows every revision of one resource. It watches with no selector,
// so that it can tell when it has caught up.
type history struct {
	cluster   string
	resource  schema.GroupResource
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

func revisionOf(text string) uint64 {
	revision, _ := strconv.ParseUint(text, 10, 64) // etcd's revisions are numbers.
	return revision
}

func (i *invariant) apply(ctx context.Context, spec v1alpha1.InvariantSpec) error {
	s := i.session
	kind := schema.FromAPIVersionAndKind(spec.Objects.APIVersion, spec.Objects.Kind)
	if kind.Group == v1alpha1.Group && kind.Kind != "Kong" {
		return errors.New("of the harness objects, an Invariant can watch only Kong")
	}
	cluster, err := s.hub.Cluster(spec.Cluster)
	if err != nil {
		return err
	}
	namespace := cmp.Or(spec.Objects.Namespace, s.Namespace)
	if namespace == "*" {
		namespace = metav1.NamespaceAll
	}
	resource, namespace, err := cluster.Direct.Locate(ctx, kind, namespace)
	if err != nil {
		return err
	}
	h := &history{
		cluster: spec.Cluster, resource: resource.GroupResource(), namespace: namespace,
		client: cluster.Direct.Resource(resource).Namespace(namespace), live: map[types.UID]uint64{}, advanced: make(chan struct{}),
	}
	if h.judge, err = newJudge(spec, s.Redactor); err != nil {
		return err
	}
	if kind.Group == v1alpha1.Group {
		if err := s.storeStatus(ctx, "kongs", ""); err != nil {
			return err
		}
	}
	if err := h.start(ctx); err != nil {
		return err
	}
	i.remove()
	i.mu.Lock()
	defer i.mu.Unlock()
	i.history, i.read = h, ""
	return nil
}

func (h *history) start(ctx context.Context) error {
	list, err := h.client.List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for i := range list.Items {
		h.observe(&list.Items[i], false)
	}
	h.seen = revisionOf(list.GetResourceVersion())
	ctx, h.stop = context.WithCancel(ctx)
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

func (h *history) observe(object *unstructured.Unstructured, deleted bool) {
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

// verdict waits until every revision up to now has been judged.
func (h *history) verdict(ctx context.Context) (v1alpha1.InvariantStatus, error) {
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

func (i *invariant) current() *history {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.history
}

// expect notes a creation that the verdict has to wait for. A list would miss an object that came and went.
func (i *invariant) expect(x *tap.Exchange, a *tap.Answer) {
	h := i.current()
	if h == nil || a.Code != http.StatusCreated || x.Subresource != "" || x.Cluster != h.cluster || x.GroupResource() != h.resource ||
		h.namespace != "" && x.Namespace != h.namespace {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.written = max(h.written, a.Revision)
}

func (i *invariant) watchesKong() bool {
	h := i.current()
	return h != nil && h.resource.Group == v1alpha1.Group
}

func (i *invariant) verdict(ctx context.Context) (v1alpha1.InvariantStatus, error) {
	ctx, cancel := context.WithTimeout(ctx, requestLimit)
	defer cancel()
	if i.watchesKong() {
		if err := i.session.storeStatus(ctx, "kongs", ""); err != nil {
			return v1alpha1.InvariantStatus{}, err
		}
	}
	return i.current().verdict(ctx)
}

func (i *invariant) status(ctx context.Context) (v1alpha1.InvariantStatus, error) {
	status, err := i.verdict(ctx)
	i.mu.Lock()
	defer i.mu.Unlock()
	i.read = status.Verdict
	return status, err
}

func (i *invariant) remove() {
	if h := i.current(); h != nil {
		h.stop()
	}
}

// Unheeded describes each Invariant that does not hold, and whose verdict the scenario has not read.
func (s *Session) Unheeded(ctx context.Context) (problems []string, err error) {
	for _, i := range handlers[*invariant](s) {
		if i.current() == nil {
			continue
		}
		status, err := i.verdict(ctx)
		if err != nil {
			return nil, fmt.Errorf("the Invariant %s: %w", i.name, err)
		}
		i.mu.Lock()
		if status.Verdict != v1alpha1.Holds && status.Verdict != i.read {
			problems = append(problems, fmt.Sprintf("the Invariant %s is %s at the end: %s", i.name, status.Verdict, status.Message))
		}
		i.mu.Unlock()
	}
	return problems, nil
}
