package applyset

import (
	"context"
	"os"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/reconform/reconform/fakes/applyset/internal/source"
)

const (
	fieldManager = "configsync.gke.io"

	sourcePoll  = 10 * time.Millisecond
	passTimeout = time.Minute
	firstRetry  = 20 * time.Millisecond
	lastRetry   = 5 * time.Second
	// quietFailures is how many passes in a row may fail before the status says
	// so. A lost race or a hiccup of the apiserver is over by then.
	quietFailures = 2
	// contestDelay is how long a RootSync reports a conflict with another
	// RootSync before it takes the object.
	contestDelay = 500 * time.Millisecond
)

type reconciler struct {
	identity
	parts
	link    string
	client  dynamic.Interface
	mapper  meta.RESTMapper
	watches *watches
	metrics *metrics
	wakeups chan struct{}

	commit    commit
	applied   map[source.Key]string    // the resourceVersion that applying this commit left
	contested map[source.Key]time.Time // since when another RootSync has held it
	failures  int                      // passes in a row that failed
}

// parts are the joints of the reconciler at which a defect can be put in.
type parts struct {
	selector  string
	lookup    func(context.Context, ref) (*unstructured.Unstructured, error)
	mayTake   func(live *unstructured.Unstructured) right
	mayRemove func(live *unstructured.Unstructured) bool
	strip     func(live *unstructured.Unstructured)
	write     func(ctx context.Context, at ref, desired *unstructured.Unstructured) (*unstructured.Unstructured, error)
	// ahead is the inventory to record before the first write to a member.
	ahead    func(recorded, wanted inventory) inventory
	classify func(error) string
	report   func(found []problem) []problem
}

func newReconciler(config *rest.Config, who identity, link string) (*reconciler, error) {
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	client, err := dynamic.NewForConfigAndClient(config, httpClient)
	if err != nil {
		return nil, err
	}
	mapper, err := apiutil.NewDynamicRESTMapper(config, httpClient)
	if err != nil {
		return nil, err
	}
	r := &reconciler{identity: who, link: link, client: client, mapper: mapper, metrics: newMetrics(), wakeups: make(chan struct{}, 1)}
	r.watches = newWatches(client, r.wake)
	r.parts = parts{
		selector:  partOfLabel + "=" + who.id(),
		lookup:    r.get,
		mayTake:   who.rightTo,
		mayRemove: who.owns,
		strip:     who.unmark,
		write:     r.apply,
		ahead:     inventory.Union,
		classify:  codeOf,
		report:    func(found []problem) []problem { return found },
	}
	return r, nil
}

// wake asks for a pass. A request during a pass is kept for the next one.
func (r *reconciler) wake() {
	select {
	case r.wakeups <- struct{}{}:
	default:
	}
}

func (r *reconciler) run(ctx context.Context) {
	log := klog.FromContext(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer r.watches.wait()
	background.Go(func() { r.followSource(ctx) })

	r.watches.start(ctx, r.parentWatch())
	log.Info("Reconciler started", "sync", r.key().String(), "applySet", r.id())
	var again <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.wakeups:
		case <-again:
		}
		after, err := r.pass(ctx)
		if err != nil {
			log.Info("Will retry", "reason", err.Error())
			after = min(firstRetry<<min(r.failures, 10), lastRetry)
			r.failures++
		} else {
			r.failures = 0
		}
		again = nil
		if after > 0 {
			again = time.After(after)
		}
	}
}

// followSource polls, because no file notification tells of a swapped link on
// every system.
func (r *reconciler) followSource(ctx context.Context) {
	ticker := time.NewTicker(sourcePoll)
	defer ticker.Stop()
	for seen := ""; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if target, _ := os.Readlink(r.link); target != seen {
			seen = target
			r.wake()
		}
	}
}

// pass brings everything up to date once. It returns when to look again if
// nothing happens before; zero for never. Watches that it starts end with ctx.
func (r *reconciler) pass(ctx context.Context) (time.Duration, error) {
	p := &pass{reconciler: r, watchCtx: ctx}
	ctx, cancel := context.WithTimeout(ctx, passTimeout)
	defer cancel()
	err := p.run(ctx)
	return p.again, err
}
