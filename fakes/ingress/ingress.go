// Package ingress is the reference controller of the profiles flattened-errors and programmed: an ingress controller for a DB-less Kong.
//
// Kong takes or rejects its configuration whole, so there is one thing to reconcile. Each pass translates
// every object, pushes the result, and tells each object's owner how it went, in Events and in its status.
package ingress

//go:generate go run ./internal/crdgen ../../scenarios/flattened-errors

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	ctrlsource "sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/reconform/reconform/fakes/ingress/internal/admin"
	"github.com/reconform/reconform/fakes/ingress/internal/translate"
	"github.com/reconform/reconform/fakes/reference"
)

// Reference returns the controller and its deliberate defects.
func Reference() reference.Controller {
	c := reference.Controller{Name: "ingress", Run: run}
	for _, d := range defects() {
		c.Defects = append(c.Defects, d.Defect)
	}
	return c
}

type options struct {
	kubeconfig, namespace string
	translator            translate.Translator
	kongURL               string
	kongTimeout, kongPoll time.Duration
	address               netip.Addr
	fallback              bool
}

func parseOptions(args []string) (options, error) {
	var o options
	flags := pflag.NewFlagSet("ingress", pflag.ContinueOnError)
	flags.StringVar(&o.kubeconfig, "kubeconfig", os.Getenv("KUBECONFIG"), "path of the kubeconfig")
	flags.StringVar(&o.namespace, "watch-namespace", "", "the namespace to watch; by default all")
	flags.StringVar(&o.translator.IngressClass, "ingress-class", "kong", "the ingress class to serve")
	flags.StringVar((*string)(&o.translator.GatewayController), "gateway-controller-name", "konghq.com/kic-gateway-controller", "the controllerName of the GatewayClasses to serve")
	flags.StringVar(&o.kongURL, "kong-admin-url", "", "URL of Kong's Admin API (required)")
	flags.DurationVar(&o.kongTimeout, "kong-timeout", 30*time.Second, "how long to wait for an answer from Kong")
	flags.DurationVar(&o.kongPoll, "kong-poll-interval", time.Second, "how often to check that Kong has not restarted empty")
	flags.TextVar(&o.address, "publish-address", netip.Addr{}, "the IP address for the status of Ingresses (required)")
	flags.BoolVar(&o.fallback, "fallback", false, "after a rejection, push everything but the rejected objects and those that use them")
	switch err := flags.Parse(args); {
	case err != nil:
		return o, err
	case flags.NArg() > 0:
		return o, fmt.Errorf("unexpected argument %q", flags.Arg(0))
	case o.kongURL == "" || !o.address.IsValid():
		return o, errors.New("--kong-admin-url and --publish-address are required")
	case o.kongTimeout <= 0 || o.kongPoll <= 0:
		return o, errors.New("--kong-timeout and --kong-poll-interval must be positive")
	}
	return o, nil
}

func run(ctx context.Context, args []string, defect string) error {
	o, err := parseOptions(args)
	if err != nil {
		return err
	}
	spoil, err := findDefect(defect)
	if err != nil {
		return err
	}
	kong, err := admin.New(o.kongURL, o.kongTimeout)
	if err != nil {
		return err
	}
	mgr, err := newManager(o)
	if err != nil {
		return err
	}
	r := newReconciler(o, mgr.GetClient(), mgr.GetAPIReader(), kong)
	spoil(r)
	if err := register(mgr, r, o.kongPoll); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func newManager(o options) (manager.Manager, error) {
	cfg, err := clientcmd.BuildConfigFromFlags("", o.kubeconfig)
	if err != nil {
		return nil, err
	}
	cfg.QPS = -1
	scheme, err := newScheme()
	if err != nil {
		return nil, err
	}
	return manager.New(cfg, manager.Options{
		Scheme:     scheme,
		Cache:      cache.Options{DefaultNamespaces: map[string]cache.Config{o.namespace: {}}, NewInformer: currentInformer},
		Metrics:    metricsserver.Options{BindAddress: "0"},
		Controller: config.Controller{SkipNameValidation: new(true)},
	})
}

// register starts a pass at start-up, after any change to a watched object, and when Kong has lost its configuration.
func register(mgr manager.Manager, r *reconciler, kongPoll time.Duration) error {
	everything := reconcile.Request{NamespacedName: client.ObjectKey{Name: "kong"}}
	b := builder.ControllerManagedBy(mgr).Named("kong").WithOptions(controller.Options{
		// The keeper's memory cannot be trusted after a panic, and a new process loses nothing.
		RecoverPanic: new(false),
		RateLimiter:  workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](20*time.Millisecond, 250*time.Millisecond),
	})
	enqueue := handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []reconcile.Request {
		return []reconcile.Request{everything}
	})
	for _, kind := range watchedKinds() {
		b = b.Watches(kind.object, enqueue, builder.WithPredicates(r.relevant))
	}
	return b.WatchesRawSource(ctrlsource.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		queue.Add(everything)
		go r.keeper.watch(ctx, kongPoll, func() { queue.Add(everything) })
		return nil
	})).Complete(r)
}
