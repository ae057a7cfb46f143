package session

import (
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/tap"
)

const (
	// maxSummary bounds each list in a Controller's status.
	maxSummary = 500
	// deliveryLimit is how long the gate waits for a write to reach a watch.
	deliveryLimit = 300 * time.Millisecond
)

// traffic is what a Process has asked of the apiservers since it last started.
type traffic struct {
	trafficMu sync.Mutex
	writes    []v1alpha1.SubjectWrite
	reads     []v1alpha1.SubjectWatch
	watches   map[*openWatch]bool
}

type openWatch struct {
	cluster   string
	resource  schema.GroupResource
	namespace string
	// selector is nil if we cannot tell which objects the watch selects.
	selector     labels.Selector
	opened, last time.Time
	// due is called at the next delivery.
	due []func()
	cut context.CancelFunc
}

func (w *openWatch) covers(x *tap.Exchange) bool {
	return w.cluster == x.Cluster && w.resource == x.GroupResource() && (w.namespace == "" || w.namespace == x.Namespace)
}

func (t *traffic) resetTraffic() {
	t.trafficMu.Lock()
	defer t.trafficMu.Unlock()
	t.writes, t.reads = nil, nil
}

func (t *traffic) summarize() ([]v1alpha1.SubjectWrite, []v1alpha1.SubjectWatch) {
	t.trafficMu.Lock()
	defer t.trafficMu.Unlock()
	return append([]v1alpha1.SubjectWrite{}, t.writes...), append([]v1alpha1.SubjectWatch{}, t.reads...)
}

func (t *traffic) noteWrite(x *tap.Exchange, a *tap.Answer) {
	like := v1alpha1.SubjectWrite{
		Verb: x.Verb, Group: x.APIGroup, Resource: x.Resource, Subresource: x.Subresource, Namespace: RefOf(x).Namespace, Name: x.Name, Code: int32(a.Code),
	}
	t.trafficMu.Lock()
	defer t.trafficMu.Unlock()
	i := slices.IndexFunc(t.writes, func(w v1alpha1.SubjectWrite) bool { w.Count, w.Changes = 0, 0; return w == like })
	if i < 0 {
		if i = len(t.writes); i == maxSummary {
			return
		}
		t.writes = append(t.writes, like)
	}
	t.writes[i].Count++
	if a.Changed {
		t.writes[i].Changes++
	}
}

func (t *traffic) noteRead(x *tap.Exchange) {
	query := x.Query()
	read := v1alpha1.SubjectWatch{
		Verb: x.Verb, Group: x.APIGroup, Resource: x.Resource, Namespace: x.Namespace,
		LabelSelector: query.Get("labelSelector"), FieldSelector: query.Get("fieldSelector"),
	}
	t.trafficMu.Lock()
	defer t.trafficMu.Unlock()
	if len(t.reads) < maxSummary && !slices.Contains(t.reads, read) {
		t.reads = append(t.reads, read)
	}
}

func (t *traffic) openWatch(x *tap.Exchange, cut context.CancelFunc) *openWatch {
	w := &openWatch{cluster: x.Cluster, resource: x.GroupResource(), namespace: x.Namespace, opened: time.Now(), cut: cut}
	if query := x.Query(); query.Get("fieldSelector") == "" {
		w.selector, _ = labels.Parse(query.Get("labelSelector")) // The apiserver refuses a bad one.
	}
	t.trafficMu.Lock()
	defer t.trafficMu.Unlock()
	if t.watches == nil {
		t.watches = map[*openWatch]bool{}
	}
	t.watches[w] = true
	return w
}

func (t *traffic) closeWatch(w *openWatch) {
	t.delivered(w)
	t.trafficMu.Lock()
	defer t.trafficMu.Unlock()
	delete(t.watches, w)
}

// delivered notes data on a watch, and reports whether it is surely news for
// this subject's session. A watch across namespaces also carries other sessions' changes.
func (t *traffic) delivered(w *openWatch) bool {
	t.trafficMu.Lock()
	defer t.trafficMu.Unlock()
	w.last = time.Now()
	for _, arrived := range w.due {
		arrived()
	}
	w.due = nil
	return w.namespace != "" || w.selector != nil && !w.selector.Empty() || w.last.Sub(w.opened) < deliveryLimit
}

// expectEvent keeps the gate shut until a write has reached the watches that select its object.
func (t *traffic) expectEvent(s *Session, x *tap.Exchange, a *tap.Answer, began time.Time) {
	t.trafficMu.Lock()
	defer t.trafficMu.Unlock()
	for w := range t.watches {
		if w.covers(x) && w.selector != nil && w.selector.Matches(labels.Set(a.Meta.Labels)) && w.last.Before(began) && len(w.due) < maxSummary {
			w.due = append(w.due, s.gate.expect(deliveryLimit))
		}
	}
}

func (t *traffic) watchesNow(x *tap.Exchange) bool {
	t.trafficMu.Lock()
	defer t.trafficMu.Unlock()
	for w := range t.watches {
		if w.covers(x) {
			return true
		}
	}
	return false
}

// CutWatches ends the open watches that would show a write, and reports whether there were any.
func (t *traffic) CutWatches(write *tap.Exchange) (cut bool) {
	t.trafficMu.Lock()
	defer t.trafficMu.Unlock()
	for w := range t.watches {
		if w.covers(write) {
			w.cut()
			cut = true
		}
	}
	return cut
}
