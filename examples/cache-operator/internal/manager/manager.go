// Package manager is the operator's main function: its flags, its manager and what that runs.
package manager

import (
	"errors"
	"flag"
	"log/slog"
	"os"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	ctrlwebhook "sigs.k8s.io/controller-runtime/pkg/webhook"

	cachev1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
	cachev1alpha1 "github.com/reconform/reconform/examples/cache-operator/api/v1alpha1"
	"github.com/reconform/reconform/examples/cache-operator/internal/controller"
	"github.com/reconform/reconform/examples/cache-operator/internal/webhook"
)

// Main runs the operator until it is signalled, and exits with 1 if it fails.
func Main(steps controller.Steps) {
	options := ctrl.Options{
		Scheme: runtime.NewScheme(), Metrics: metricsserver.Options{BindAddress: "0"},
		LeaderElectionID: "cache-operator.example.com", LeaderElectionReleaseOnCancel: true,
	}
	var webhookOptions ctrlwebhook.Options
	flag.BoolVar(&options.LeaderElection, "leader-elect", false, "run only while holding the Lease")
	flag.StringVar(&options.HealthProbeBindAddress, "health-probe-bind-address", ":8081", "where to serve the probes")
	flag.StringVar(&webhookOptions.Host, "webhook-host", "", "the address on which to serve the webhooks; by default all")
	flag.Parse()
	ctrl.SetLogger(logr.FromSlogHandler(slog.NewTextHandler(os.Stderr, nil)))
	options.WebhookServer = ctrlwebhook.NewServer(webhookOptions)
	if err := run(options, steps); err != nil {
		ctrl.Log.Error(err, "the manager has failed")
		os.Exit(1)
	}
}

func run(options ctrl.Options, steps controller.Steps) error {
	scheme := options.Scheme
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), cachev1.AddToScheme(scheme), cachev1alpha1.AddToScheme(scheme)); err != nil {
		return err
	}
	config, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	mgr, err := ctrl.NewManager(config, options)
	if err != nil {
		return err
	}
	reconciler := &controller.CacheReconciler{Client: mgr.GetClient(), Live: mgr.GetAPIReader(), Steps: steps}
	if err := errors.Join(
		reconciler.SetupWithManager(mgr), webhook.SetupWithManager(mgr),
		mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("webhook", mgr.GetWebhookServer().StartedChecker()),
	); err != nil {
		return err
	}
	return mgr.Start(ctrl.SetupSignalHandler())
}
