package gate

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/observe/tap"
)

// maxDue bounds the writes that one watch is expected to deliver.
const maxDue = 500

// Watches follows a subject's open watches, so that a gate can wait until a write has reached them.
// Its zero value has none, and it is safe for concurrent use.
type Watches struct {
	mu   sync.Mutex
	open map[*watch]bool
}

type watch struct {
	request *tap.Exchange
	// selector is nil if we cannot tell which objects the watch selects.
	selector     labels.Selector
	opened, last time.Time
	// due is called at the next delivery.
	due []func()
	// heartbeatDue says that the next delivery is the renewal of a leader lock.
	heartbeatDue bool
}

func (w *watch) covers(write *tap.Exchange) bool {
	r := w.request
	return r.Cluster == write.Cluster && r.GroupResource() == write.GroupResource() && (r.Namespace == "" || r.Namespace == write.Namespace)
}

// Follow tracks a watch for as long as it is open. It calls news for each delivery that is surely about the subject's own sandbox.
func (all *Watches) Follow(x *tap.Exchange, news func()) {
	w := &watch{request: x}
	x.Observe(tap.Observer{
		Sent: func() { all.add(w) },
		Streamed: func() {
			if all.deliver(w) {
				news()
			}
		},
		Ended: func() {
			all.deliver(w)
			all.mu.Lock()
			defer all.mu.Unlock()
			delete(all.open, w)
		},
	})
}

func (all *Watches) add(w *watch) {
	w.opened = time.Now()
	if query := w.request.Query(); query.Get("fieldSelector") == "" {
		w.selector, _ = labels.Parse(query.Get("labelSelector")) // The apiserver refuses a bad one.
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.open == nil {
		all.open = map[*watch]bool{}
	}
	all.open[w] = true
}

// deliver reports whether the data is news. A watch across namespaces also carries other sandboxes' changes, so it counts only at first.
func (all *Watches) deliver(w *watch) (news bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	w.last = time.Now()
	for _, arrived := range w.due {
		arrived()
	}
	news = w.request.Namespace != "" || w.selector != nil && !w.selector.Empty() || w.last.Sub(w.opened) < limits.Time.Delivery
	news, w.due, w.heartbeatDue = news && !w.heartbeatDue, nil, false
	return news
}

// each calls do, under the lock, for the watches that would show a write, and reports whether there are any.
func (all *Watches) each(write *tap.Exchange, do func(*watch)) (found bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for w := range all.open {
		if w.covers(write) {
			do(w)
			found = true
		}
	}
	return found
}

// AwaitDelivery keeps g shut until a write that was sent at the given time has reached the watches that select its object.
func (all *Watches) AwaitDelivery(g *Gate, write *tap.Exchange, a *tap.Answer, sent time.Time) {
	all.each(write, func(w *watch) {
		if w.selector != nil && w.selector.Matches(labels.Set(a.Meta.Labels)) && w.last.Before(sent) && len(w.due) < maxDue {
			w.due = append(w.due, g.Expect(limits.Time.Delivery))
		}
	})
}

// IgnoreDelivery keeps the event of a write that is about to be sent from counting as news.
func (all *Watches) IgnoreDelivery(write *tap.Exchange) {
	all.each(write, func(w *watch) { w.heartbeatDue = true })
}

// Cover reports whether a watch would show a write.
func (all *Watches) Cover(write *tap.Exchange) bool { return all.each(write, func(*watch) {}) }

// IsOpen reports whether there is a watch on a resource, in any namespace.
func (all *Watches) IsOpen(resource schema.GroupResource) bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	for w := range all.open {
		if w.request.GroupResource() == resource {
			return true
		}
	}
	return false
}

// Cut ends the watches that would show a write, and reports whether there were any.
func (all *Watches) Cut(write *tap.Exchange) bool {
	return all.each(write, func(w *watch) { w.request.Cut() })
}
