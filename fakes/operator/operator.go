// Package operator is the reference controller of the merge-upgrades profile. It
// installs and upgrades Instances of an OperatorVersion, with a three-way merge
// that removes what a version dropped and keeps what others added.
package operator

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/pflag"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/reconform/reconform/fakes/reference"
)

var (
	api          = schema.GroupVersion{Group: "kudo.dev", Version: "v1beta1"}
	instanceKind = api.WithKind("Instance")
	versionKind  = api.WithKind("OperatorVersion")
)

// Reference returns the operator and its defects.
func Reference() reference.Controller {
	c := reference.Controller{Name: "operator", Run: run}
	for _, d := range defects {
		c.Defects = append(c.Defects, d.Defect)
	}
	return c
}

func run(ctx context.Context, args []string, defect string) error {
	flags := pflag.NewFlagSet("operator", pflag.ContinueOnError)
	kubeconfig := flags.String("kubeconfig", "", "path of the kubeconfig")
	namespace := flags.String("namespace", "", "serve only this namespace")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q", flags.Arg(0))
	}
	mgr, err := newManager(*kubeconfig, *namespace)
	if err != nil {
		return err
	}
	direct, err := client.New(mgr.GetConfig(), client.Options{Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(), HTTPClient: mgr.GetHTTPClient()})
	if err != nil {
		return err
	}
	r := newReconciler(client.WithFieldOwner(direct, "reference-operator"))
	if err := inject(defect, r, mgr.GetCache()); err != nil {
		return err
	}

	// The watches only say when to look: the reconciler reads from the apiserver.
	err = builder.ControllerManagedBy(mgr).
		For(empty(instanceKind)).
		Watches(empty(versionKind), handler.EnqueueRequestsFromMapFunc(instancesOf(mgr.GetCache()))).
		Owns(&appsv1.Deployment{}, builder.OnlyMetadata).
		Owns(&appsv1.StatefulSet{}, builder.OnlyMetadata).
		Owns(&appsv1.DaemonSet{}, builder.OnlyMetadata).
		Owns(&batchv1.Job{}, builder.OnlyMetadata).
		WithOptions(controller.Options{
			RateLimiter:        workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](20*time.Millisecond, 10*time.Second),
			SkipNameValidation: new(true),
			// The next pass often hides what a panic has left undone, and a new process loses nothing.
			RecoverPanic: new(false),
		}).
		Complete(r)
	if err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func newManager(kubeconfig, namespace string) (manager.Manager, error) {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	options := manager.Options{Scheme: runtime.NewScheme(), Metrics: metrics.Options{BindAddress: "0"}}
	if err := clientgoscheme.AddToScheme(options.Scheme); err != nil {
		return nil, err
	}
	if namespace != "" {
		options.Cache.DefaultNamespaces = map[string]cache.Config{namespace: {}}
	}
	return manager.New(config, options)
}

// instancesOf maps an OperatorVersion to the Instances that ask for it.
func instancesOf(reader client.Reader) handler.MapFunc {
	return func(ctx context.Context, version client.Object) []reconcile.Request {
		instances := &unstructured.UnstructuredList{}
		instances.SetGroupVersionKind(api.WithKind("InstanceList"))
		if err := reader.List(ctx, instances, client.InNamespace(version.GetNamespace())); err != nil {
			log.FromContext(ctx).Error(err, "Listing Instances")
		}
		var requests []reconcile.Request
		for _, instance := range instances.Items {
			if name, _, _ := unstructured.NestedString(instance.Object, "spec", "operatorVersion", "name"); name == version.GetName() {
				requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&instance)})
			}
		}
		return requests
	}
}

func empty(kind schema.GroupVersionKind) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(kind)
	return object
}
