package apply_test

import (
	"context"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	fakes "github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/fakes/operator/internal/apply"
	"github.com/reconform/reconform/harness"
)

func TestApply(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "apply")
}

var (
	cluster    client.Client
	thirdParty client.Client
	applier    *apply.Applier
)

var _ = BeforeSuite(func(ctx SpecContext) {
	// The recordings were made with nothing but the apiserver writing to the objects.
	env, err := harness.Start(ctx, harness.Options{Fakes: fakes.Options{NoGarbageCollection: true, NoServiceAccounts: true, NoWorkloads: true}})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(env.Stop)

	scheme := runtime.NewScheme()
	Expect(clientgoscheme.AddToScheme(scheme)).To(Succeed())
	cluster, err = client.New(env.Config(), client.Options{Scheme: scheme})
	Expect(err).NotTo(HaveOccurred())
	thirdParty = client.WithFieldOwner(cluster, "third-party")
	applier = apply.New(cluster)
})

func newNamespace(ctx context.Context) string {
	GinkgoHelper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "apply-"}}
	Expect(cluster.Create(ctx, namespace)).To(Succeed())
	return namespace.Name
}

func mustApply(ctx context.Context, manifest *unstructured.Unstructured) *unstructured.Unstructured {
	GinkgoHelper()
	live, err := applier.Apply(ctx, manifest, apply.Fallback{})
	Expect(err).NotTo(HaveOccurred())
	return live
}

func fetch(ctx context.Context, manifest *unstructured.Unstructured) *unstructured.Unstructured {
	GinkgoHelper()
	live := &unstructured.Unstructured{}
	live.SetGroupVersionKind(manifest.GroupVersionKind())
	Expect(cluster.Get(ctx, client.ObjectKeyFromObject(manifest), live)).To(Succeed())
	return live
}
