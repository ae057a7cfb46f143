package harness_test

import (
	"context"
	"io"
	goruntime "runtime"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/conversion"

	cachev1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
	cachev1alpha1 "github.com/reconform/reconform/examples/cache-operator/api/v1alpha1"
	"github.com/reconform/reconform/harness"
)

const exampleOperator = "../examples/cache-operator"

func cacheScheme(g Gomega) *runtime.Scheme {
	scheme := runtime.NewScheme()
	g.Expect(cachev1.AddToScheme(scheme)).To(Succeed())
	g.Expect(cachev1alpha1.AddToScheme(scheme)).To(Succeed())
	return scheme
}

// createOld creates a Cache in the old version, and returns it in the new one.
func createOld(ctx context.Context, g Gomega, env *harness.Env) *cachev1.Cache {
	c, err := client.New(env.TestConfig(), client.Options{Scheme: cacheScheme(g)})
	g.Expect(err).NotTo(HaveOccurred())
	old := &cachev1alpha1.Cache{ObjectMeta: metav1.ObjectMeta{Namespace: "default", GenerateName: "old-"}, Spec: cachev1alpha1.CacheSpec{Size: new(int32(3))}}
	g.Expect(c.Create(ctx, old)).To(Succeed())
	var converted cachev1.Cache
	g.Expect(c.Get(ctx, client.ObjectKeyFromObject(old), &converted)).To(Succeed())
	return &converted
}

func TestProject(t *testing.T) {
	g := NewWithT(t)
	env := harness.New(t.Context(), t, harness.Options{Project: &harness.Project{Dir: exampleOperator}, Progress: io.Discard})
	cache := createOld(t.Context(), g, env)
	g.Expect(cache.Spec.Replicas).To(HaveValue(BeEquivalentTo(3)), "conversion")
	g.Expect(cache.Spec.Image).NotTo(BeEmpty(), "the mutating webhook")
	g.Eventually(env.Writes, time.Minute).Should(ContainElement(And(HaveField("Resource", "deployments"), HaveField("Changed", true))))
	g.Expect(env.RunKuttl(t.Context(), exampleOperator+"/test/e2e")).To(Succeed())

	const day = 24 * time.Hour
	g.Expect(env.Advance(t.Context(), -day)).To(MatchError(ContainSubstring("only goes forward")))
	if goruntime.GOOS+"/"+goruntime.GOARCH != "linux/amd64" {
		g.Expect(env.Advance(t.Context(), day)).To(MatchError(ContainSubstring("only on Linux on amd64")))
		return
	}
	g.Expect(env.Advance(t.Context(), day)).To(Succeed())
	later := createOld(t.Context(), g, env)
	g.Expect(later.CreationTimestamp.Time).To(And(
		BeTemporally("~", cache.CreationTimestamp.Add(day), time.Hour), BeTemporally("~", env.Now(), time.Hour)))
	g.Eventually(env.Writes, time.Minute).Should(ContainElement(And(HaveField("Resource", "deployments"), HaveField("Name", later.Name))))
}

func TestRouteConversion(t *testing.T) {
	g := NewWithT(t)
	env := harness.New(t.Context(), t, harness.Options{Install: []string{exampleOperator + "/config/crd/bases"}})
	g.Expect(env.Advance(t.Context(), time.Hour)).To(MatchError(ContainSubstring("be moved")), "there is no project")
	scheme, hooks := cacheScheme(g), envtest.WebhookInstallOptions{LocalServingHost: "127.0.0.1"}
	g.Expect(env.RouteConversion(t.Context(), scheme, hooks)).To(MatchError(ContainSubstring("no certificate yet")))
	g.Expect(hooks.PrepWithoutInstalling()).To(Succeed())
	t.Cleanup(func() { g.Expect(hooks.Cleanup()).To(Succeed()) })
	server := webhook.NewServer(webhook.Options{Host: hooks.LocalServingHost, Port: hooks.LocalServingPort, CertDir: hooks.LocalServingCertDir})
	server.Register("/convert", conversion.NewWebhookHandler(scheme, conversion.NewRegistry()))
	go func() { _ = server.Start(t.Context()) }() // A server that does not start fails the conversion.

	g.Expect(env.RouteConversion(t.Context(), runtime.NewScheme(), hooks)).To(MatchError(ContainSubstring("no installed CRD")))
	g.Expect(env.RouteConversion(t.Context(), scheme, hooks)).To(Succeed())
	g.Eventually(func(g Gomega) {
		g.Expect(createOld(t.Context(), g, env).Spec.Replicas).To(HaveValue(BeEquivalentTo(3)))
	}, time.Minute).Should(Succeed())
}
