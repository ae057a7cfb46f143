package widgets_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/envtest/komega"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"example.com/widgets"
	"github.com/reconform/reconform/harness"
	"github.com/reconform/reconform/harness/matchers"
)

func TestWidgets(t *testing.T) {
	ctx, g := t.Context(), NewWithT(t)
	g.SetDefaultEventuallyTimeout(time.Minute)
	ctrl.SetLogger(zap.New())
	scheme := runtime.NewScheme()
	g.Expect(clientgoscheme.AddToScheme(scheme)).To(Succeed())

	env := harness.New(ctx, t, harness.Options{Install: []string{"crds"}})

	hooks := envtest.WebhookInstallOptions{Paths: []string{"webhook.yaml"}, LocalServingHost: "127.0.0.1"}
	g.Expect(hooks.Install(env.TestConfig())).To(Succeed())
	t.Cleanup(func() { g.Expect(hooks.Cleanup()).To(Succeed()) })
	hookServer := webhook.NewServer(webhook.Options{Host: hooks.LocalServingHost, Port: hooks.LocalServingPort, CertDir: hooks.LocalServingCertDir})

	manager, err := ctrl.NewManager(env.Config(), ctrl.Options{Scheme: scheme, WebhookServer: hookServer, Metrics: server.Options{BindAddress: "0"}})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(widgets.Setup(manager)).To(Succeed())
	stopped := make(chan error)
	go func() { stopped <- manager.Start(ctx) }()
	t.Cleanup(func() { g.Expect(<-stopped).To(Succeed()) })

	c, err := client.New(env.TestConfig(), client.Options{Scheme: scheme})
	g.Expect(err).NotTo(HaveOccurred())
	k := komega.New(c)

	g.Eventually(func() error { return c.Create(ctx, widgets.New("default", "grey", "shop"), client.DryRunAll) }).
		Should(MatchError(ContainSubstring("no Widget is grey")))

	// The controller gets over a refusal.
	fault, err := env.Inject(ctx, harness.Fault{Verbs: []string{"create"}, Resource: "deployments", Status: 500, Times: 1})
	g.Expect(err).NotTo(HaveOccurred())
	widget := widgets.New("default", "blue", "shop")
	g.Expect(c.Create(ctx, widget)).To(Succeed())
	g.Eventually(k.Object(widget)).Should(matchers.HaveCondition("Ready", "True").WithReason("Running"))
	g.Eventually(k.ObjectList(&corev1.EventList{})).Should(matchers.HaveEvent("Deployed").For(widget).WithMessage(Equal("Running shop")))
	g.Expect(fault.Fired()).To(Equal(1))

	// It follows its Deployment's health.
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "blue"}}
	g.Eventually(k.Update(deployment, func() { deployment.Annotations = map[string]string{"reconform.test/pods": "failed"} })).Should(Succeed())
	g.Eventually(k.Object(widget)).Should(matchers.HaveCondition("Ready", "False"))

	// It leaves the Widget's spec to the user, and the Deployment's end to the garbage collector.
	g.Expect(c.Delete(ctx, widget)).To(Succeed())
	g.Eventually(k.ObjectList(&appsv1.DeploymentList{})).Should(HaveField("Items", BeEmpty()))
	g.Expect(env.Writes()).To(matchers.HaveWritten("widgets/status").WithChange())
	g.Expect(env.Writes()).NotTo(matchers.HaveWritten("widgets"))
	g.Expect(env.Writes()).NotTo(matchers.HaveWritten("deployments").WithVerb("delete"))

	g.Expect(env.RunKuttl(ctx, "kuttl")).To(Succeed())
}
