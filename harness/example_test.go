package harness_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/reconform/reconform/harness"
)

// A controller runs in this process, and the trace shows what it wrote. In a
// test, New takes the place of Start and Stop.
func Example() {
	ctx := context.Background()
	env, err := harness.Start(ctx, harness.Options{})
	must(err)
	defer func() { must(env.Stop()) }()
	defer startCopier(env.Config())()

	core := kubernetes.NewForConfigOrDie(env.TestConfig()).CoreV1()
	configMaps, secrets := core.ConfigMaps("default"), core.Secrets("default")
	copied := func(want bool) {
		must(wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
			_, err := secrets.Get(ctx, "settings", metav1.GetOptions{})
			return (err == nil) == want, client.IgnoreNotFound(err)
		}))
	}

	_, err = configMaps.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "settings"}}, metav1.CreateOptions{})
	must(err)
	copied(true)
	must(configMaps.Delete(ctx, "settings", metav1.DeleteOptions{}))
	copied(false) // by the fake garbage collector, so it is not in the controller's trace

	for _, w := range env.Writes() {
		if w.Namespace == "default" && w.Changed {
			fmt.Println(w.Verb, w.Resource, w.Name, w.Code)
		}
	}
	// Output: create secrets settings 201
}

// startCopier runs a controller that copies each ConfigMap into a Secret.
func startCopier(cfg *rest.Config) (stop func()) {
	ctrl.SetLogger(logr.Discard())
	scheme := runtime.NewScheme()
	must(corev1.AddToScheme(scheme))
	manager, err := ctrl.NewManager(cfg, ctrl.Options{
		Scheme:     scheme,
		Metrics:    server.Options{BindAddress: "0"},
		Controller: config.Controller{SkipNameValidation: new(true)}, // it is started more than once
	})
	must(err)
	c := manager.GetClient()
	must(ctrl.NewControllerManagedBy(manager).For(&corev1.ConfigMap{}).Complete(reconcile.AsReconciler(c, copier{c})))

	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- manager.Start(ctx) }()
	return func() {
		cancel()
		must(<-stopped)
	}
}

type copier struct{ client.Client }

func (c copier) Reconcile(ctx context.Context, source *corev1.ConfigMap) (ctrl.Result, error) {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: source.Namespace, Name: source.Name}}
	_, err := ctrl.CreateOrUpdate(ctx, c, secret, func() error {
		secret.Data = map[string][]byte{}
		for key, value := range source.Data {
			secret.Data[key] = []byte(value)
		}
		return ctrl.SetControllerReference(source, secret, c.Scheme())
	})
	return ctrl.Result{}, err
}

func must(err error) {
	if err != nil {
		log.Panic(err)
	}
}
