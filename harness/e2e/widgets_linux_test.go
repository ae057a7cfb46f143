package e2e

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

var widgetResource = schema.GroupVersionResource{Group: "shop.example.test", Version: "v1", Resource: "widgets"}

// widgets is a small controller: each Widget gets the ConfigMap NAME-c, and then status.ready. It can be given traits.
//
// A Widget's spec.size, if it has one, is copied to that ConfigMap.
//
// Sound: slow (acts after 300 ms), lease (elects a leader, with a Lease of an hour), backoff (retries after ten minutes),
// resync (looks at each Widget again every 30 s), late (adds NAME-e after 4 s, or at once after a restart)
// and ages (adds NAME-old when the Widget's creationTimestamp is five minutes old).
//
// Faulty: fragile (makes NAME-d only in the pass that made NAME-c), forgetful (a restart deletes a ready Widget's child),
// amnesic (resizes only a child that this process has made), grows (never lowers the size in its child),
// givesup (never retries), once (serves only its first Widget), panic (logs a recovered panic),
// hot (rewrites the status for ever), fatal (exits at a Widget) and vocal (only complains).
type widgets struct {
	traits     sets.Set[string]
	core       *kubernetes.Clientset
	widgets    dynamic.NamespaceableResourceInterface
	work       chan types.NamespacedName
	seen, made sets.Set[types.UID]
	resyncs    map[types.NamespacedName]*time.Timer
}

func (p puppet) serveWidgets() {
	ctx := context.Background()
	c := &widgets{
		traits: sets.New(strings.Split(p.namespace, ",")...), core: must(kubernetes.NewForConfig(p.config)),
		widgets: must(dynamic.NewForConfig(p.config)).Resource(widgetResource), work: make(chan types.NamespacedName, 1<<16),
		seen: sets.New[types.UID](), made: sets.New[types.UID](), resyncs: map[types.NamespacedName]*time.Timer{},
	}
	if !c.traits.Has("lease") {
		c.run(ctx)
	}
	leaderelection.RunOrDie(ctx, leaderelection.LeaderElectionConfig{
		Lock: &resourcelock.LeaseLock{
			LeaseMeta: metav1.ObjectMeta{Namespace: "default", Name: "widgets"}, Client: c.core.CoordinationV1(),
			LockConfig: resourcelock.ResourceLockConfig{Identity: rand.Text()},
		},
		// A run that sat out the Lease would not end in time.
		LeaseDuration: time.Hour, RenewDeadline: time.Minute, RetryPeriod: 2 * time.Second,
		Callbacks: leaderelection.LeaderCallbacks{OnStartedLeading: c.run, OnStoppedLeading: func() { os.Exit(1) }},
	})
}

func (c *widgets) run(ctx context.Context) {
	go wait.UntilWithContext(ctx, c.watch, 50*time.Millisecond)
	for name := range c.work {
		again := func() { c.work <- name }
		err := c.reconcile(ctx, name)
		if err != nil {
			fmt.Println("reconcile:", err)
		}
		switch {
		case c.traits.Has("resync"):
			if timer := c.resyncs[name]; timer != nil {
				timer.Stop()
			}
			c.resyncs[name] = time.AfterFunc(30*time.Second, again)
		case err == nil || c.traits.Has("givesup"):
		case c.traits.Has("backoff"):
			time.AfterFunc(10*time.Minute, again)
		default:
			time.AfterFunc(20*time.Millisecond, again)
		}
	}
}

// watch lists, and then watches until that fails.
func (c *widgets) watch(ctx context.Context) {
	enqueue := func(o metav1.Object) { c.work <- types.NamespacedName{Namespace: o.GetNamespace(), Name: o.GetName()} }
	list, err := c.widgets.List(ctx, metav1.ListOptions{})
	if err != nil {
		return
	}
	for _, widget := range list.Items {
		enqueue(&widget)
	}
	events, err := c.widgets.Watch(ctx, metav1.ListOptions{ResourceVersion: list.GetResourceVersion()})
	if err != nil {
		return
	}
	defer events.Stop()
	for event := range events.ResultChan() {
		widget, ok := event.Object.(*unstructured.Unstructured)
		if !ok {
			return
		}
		enqueue(widget)
	}
}

// addLate makes NAME-e, unless the Widget has gone meanwhile.
func (c *widgets) addLate(ctx context.Context, widget *unstructured.Unstructured, create func(suffix string) error) {
	if live, err := c.widgets.Namespace(widget.GetNamespace()).Get(ctx, widget.GetName(), metav1.GetOptions{}); err == nil && live.GetUID() == widget.GetUID() {
		fmt.Println("adding late:", create("-e"))
	}
}

func (c *widgets) reconcile(ctx context.Context, name types.NamespacedName) error {
	client, children := c.widgets.Namespace(name.Namespace), c.core.CoreV1().ConfigMaps(name.Namespace)
	widget, err := client.Get(ctx, name.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	first, status := !c.seen.Has(widget.GetUID()), widget.Object["status"]
	c.seen.Insert(widget.GetUID())
	create := func(suffix string) error {
		_, err := children.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
			Name: name.Name + suffix, OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(widget, widget.GroupVersionKind())},
		}}, metav1.CreateOptions{})
		return err
	}
	if c.traits.Has("slow") && first {
		time.Sleep(300 * time.Millisecond) // It stands for a call to something slow.
	}
	switch {
	case c.traits.Has("vocal"):
		return c.complain(ctx, widget)
	case c.traits.Has("fatal"):
		os.Exit(3)
	case c.traits.Has("panic") && first:
		fmt.Println(`E0101 09:00:00.0 1 panic.go:262] "Observed a panic" panic="runtime error: index out of range"`)
	case c.traits.Has("once") && len(c.seen) > 1:
		return nil
	case c.traits.Has("forgetful") && first && status != nil:
		return children.Delete(ctx, name.Name+"-c", metav1.DeleteOptions{})
	}
	if err = create("-c"); err == nil {
		if c.made.Insert(widget.GetUID()); c.traits.Has("fragile") {
			err = create("-d")
		}
	}
	if c.traits.Has("late") && first && status == nil {
		time.AfterFunc(4*time.Second, func() { c.addLate(ctx, widget, create) })
	} else if c.traits.Has("late") && first {
		c.addLate(ctx, widget, create)
	}
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return err
	}
	if c.traits.Has("ages") {
		if left := 5*time.Minute - time.Since(widget.GetCreationTimestamp().Time); left > 0 {
			time.AfterFunc(left, func() { c.work <- name })
		} else if err := create("-old"); err != nil && !apierrors.IsAlreadyExists(err) {
			return err
		}
	}
	if size, sized, _ := unstructured.NestedString(widget.Object, "spec", "size"); sized {
		child, err := children.Get(ctx, name.Name+"-c", metav1.GetOptions{})
		forgotten := err == nil && c.traits.Has("amnesic") && child.Data != nil && !c.made.Has(widget.GetUID())
		if err == nil && !forgotten && child.Data["size"] != size && (!c.traits.Has("grows") || child.Data["size"] < size) {
			child.Data = map[string]string{"size": size}
			_, err = children.Update(ctx, child, metav1.UpdateOptions{})
		}
		if err != nil {
			return err
		}
	}
	patch := `{"status": {"ready": true}}`
	if c.traits.Has("hot") {
		patch = `{"status": {"ready": true, "pass": "` + rand.Text() + `"}}`
	} else if status != nil {
		return nil
	}
	_, err = client.Patch(ctx, name.Name, types.MergePatchType, []byte(patch), metav1.PatchOptions{}, "status")
	return err
}
