package harness_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness"
)

func TestHarness(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Go API")
}

// registerTypes adds to client-go's global scheme until ctx ends, as a suite's other tests may.
func registerTypes(ctx context.Context) {
	for i := 0; ctx.Err() == nil; i++ {
		version := schema.GroupVersion{Group: "race.reconform.test", Version: fmt.Sprint("v", i%50)}
		scheme.Scheme.AddKnownTypes(version, &corev1.ConfigMap{})
		<-time.After(time.Millisecond) // Only to leave the cores to the apiservers.
	}
}

var _ = Describe("an environment", Ordered, ContinueOnFailure, func() {
	var env *harness.Env
	var controller, test kubernetes.Interface
	configMap := func(name string) *corev1.ConfigMap {
		return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}}
	}

	// This is the race of Kong/kubernetes-ingress-controller#4414. It takes the race detector to be sure of seeing it.
	BeforeAll(func(ctx SpecContext) {
		By("starting two of them while another goroutine registers types")
		registering, stop := context.WithCancel(ctx)
		var registrar, starters sync.WaitGroup
		registrar.Go(func() { registerTypes(registering) })
		var envs [2]*harness.Env
		var errs [2]error
		for i := range envs {
			starters.Go(func() { envs[i], errs[i] = harness.Start(ctx, harness.Options{}) })
		}
		starters.Wait()
		stop()
		registrar.Wait()
		Expect(errs).To(HaveEach(Succeed()))
		Expect(envs[0].Config().Host).NotTo(Equal(envs[1].Config().Host))
		Expect(envs[1].Stop()).To(Succeed())

		env = envs[0]
		DeferCleanup(env.Stop)
		config := env.Config()
		config.ContentType = "application/vnd.kubernetes.protobuf"
		controller, test = kubernetes.NewForConfigOrDie(config), kubernetes.NewForConfigOrDie(env.TestConfig())
	})

	It("answers nobody without credentials, and keeps them private", func(ctx SpecContext) {
		stranger := kubernetes.NewForConfigOrDie(rest.AnonymousClientConfig(env.Config()))
		_, err := stranger.CoreV1().Namespaces().List(ctx, metav1.ListOptions{})
		Expect(err).To(MatchError(apierrors.IsUnauthorized, "IsUnauthorized"))
		Expect(os.Stat(env.Kubeconfig())).To(HaveField("Mode()", os.FileMode(0o600)))
	})

	It("records which of the controller's protobuf writes changed something", func(ctx SpecContext) {
		maps := controller.CoreV1().ConfigMaps("default")
		created, err := maps.Create(ctx, configMap("traced"), metav1.CreateOptions{})
		Expect(err).NotTo(HaveOccurred())
		Expect(maps.Update(ctx, created, metav1.UpdateOptions{})).Error().NotTo(HaveOccurred())
		_, err = maps.Create(ctx, configMap("traced"), metav1.CreateOptions{})
		Expect(err).To(HaveOccurred())
		Expect(maps.Delete(ctx, "traced", metav1.DeleteOptions{})).To(Succeed())
		Expect(test.CoreV1().ConfigMaps("default").Create(ctx, configMap("the-tests-own"), metav1.CreateOptions{})).Error().NotTo(HaveOccurred())

		write := func(verb string, code int, changed bool) harness.Write {
			return harness.Write{Verb: verb, Resource: "configmaps", Namespace: "default", Name: "traced", Code: code, Changed: changed}
		}
		Expect(env.Writes()).To(Equal([]harness.Write{write("create", 201, true), write("update", 200, false), write("create", 409, false), write("delete", 200, true)}))
	})

	It("knows the controller by its client certificate alone", func(ctx SpecContext) {
		config := env.Config()
		config.BearerToken = ""
		maps := kubernetes.NewForConfigOrDie(config).CoreV1().ConfigMaps("default")
		Expect(maps.Create(ctx, configMap("certified"), metav1.CreateOptions{})).Error().NotTo(HaveOccurred())
		Expect(env.Writes()).To(ContainElement(HaveField("Name", "certified")))
	})

	It("refuses the requests that a fault selects", func(ctx SpecContext) {
		fault, err := env.Inject(ctx, harness.Fault{Verbs: []string{"create"}, Name: "hit-.*", Status: http.StatusConflict, Skip: 1, Times: 1})
		Expect(err).NotTo(HaveOccurred())
		var refused []string
		for _, name := range []string{"hit-1", "miss", "hit-2", "hit-3"} {
			if _, err := controller.CoreV1().ConfigMaps("default").Create(ctx, configMap(name), metav1.CreateOptions{}); apierrors.IsConflict(err) {
				refused = append(refused, name)
			}
		}
		Expect(refused).To(Equal([]string{"hit-2"}))
		Expect(fault.Fired()).To(Equal(1))
	})

	It("carries out a write whose answer it drops", func(ctx SpecContext) {
		Expect(env.Inject(ctx, harness.Fault{Name: "dropped", Action: harness.Drop})).Error().NotTo(HaveOccurred())
		_, err := controller.CoreV1().ConfigMaps("default").Create(ctx, configMap("dropped"), metav1.CreateOptions{})
		Expect(err).To(HaveOccurred())
		Expect(test.CoreV1().ConfigMaps("default").Get(ctx, "dropped", metav1.GetOptions{})).Error().NotTo(HaveOccurred())
	})

	It("holds a write until the fault is removed", func(ctx SpecContext) {
		fault, err := env.Inject(ctx, harness.Fault{Name: "held", Action: harness.Hold})
		Expect(err).NotTo(HaveOccurred())
		answered := make(chan error, 1)
		go func() {
			_, err := controller.CoreV1().ConfigMaps("default").Create(ctx, configMap("held"), metav1.CreateOptions{})
			answered <- err
		}()
		Eventually(ctx, fault.Fired).Should(Equal(1))
		_, err = test.CoreV1().ConfigMaps("default").Get(ctx, "held", metav1.GetOptions{})
		Expect(err).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
		fault.Remove()
		Expect(<-answered).To(Succeed())
	})

	DescribeTable("runs kuttl cases with harness objects", func(ctx SpecContext, problem string, steps ...string) {
		files := fstest.MapFS{}
		for i := 0; i < len(steps); i += 2 {
			files["case/"+steps[i]] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(steps[i+1], "HARNESS", "apiVersion: reconform.test/v1alpha1, metadata: {name: it}"))}
		}
		dir := GinkgoT().TempDir()
		Expect(os.CopyFS(dir, files)).To(Succeed())
		if err := env.RunKuttl(ctx, dir); problem == "" {
			Expect(err).NotTo(HaveOccurred())
		} else {
			Expect(err).To(MatchError(ContainSubstring(problem)))
		}
	},
		Entry("an Invariant sees an object that came and went", "",
			"00-watch.yaml", never("object.metadata.name == 'brief'"), "01-write.yaml", cameAndWent,
			"01-assert.yaml", "{HARNESS, kind: Invariant, status: {verdict: Violated, revisions: 1}}"),
		Entry("a violation that no step reads fails the case", "the Invariant it is Violated at the end",
			"00-watch.yaml", never("deleted"), "01-write.yaml", cameAndWent),
		Entry("an expression that fails is no pass", "the Invariant it is Error at the end",
			"00-watch.yaml", never("object.data.missing == 'x'"), "01-write.yaml", cameAndWent),
		Entry("an expression that does not compile is refused", "undeclared reference to 'objet'",
			"00-watch.yaml", never("objet.x")),
		Entry("a Write that is refused fails its step", "requests[0] was refused: 404",
			"00-write.yaml", "{HARNESS, kind: Write, spec: {requests: [{verb: delete, object: "+brief+"}]}}"),
		Entry("so does one that was meant to be, and is not", "meant to be refused",
			"00-write.yaml", "{HARNESS, kind: Write, spec: {requests: [{verb: create, refused: true, object: "+brief+"}]}}"),
		Entry("a Source keeps its files inside", "leads out of the revision",
			"00-source.yaml", "{HARNESS, kind: Source, spec: {revision: a, files: [{name: ../x}]}}"),
		Entry("a revision is published only once", "was published with other files",
			"00-source.yaml", "{HARNESS, kind: Source, spec: {revision: a, files: [{name: one}]}}",
			"01-source.yaml", "{HARNESS, kind: Source, spec: {revision: a, files: [{name: two}]}}"),
		Entry("a new Kong is empty", "",
			"00-kong.yaml", "{HARNESS, kind: Kong}", "00-assert.yaml", "{HARNESS, kind: Kong, status: {empty: true, pushes: 0, names: {routes: []}}}"),
		Entry("a Kong that never was is refused", "2.8",
			"00-kong.yaml", "{HARNESS, kind: Kong, spec: {version: '2.8'}}"),
	)
})

const (
	brief       = "{apiVersion: v1, kind: ConfigMap, metadata: {name: brief}}"
	cameAndWent = "{HARNESS, kind: Write, spec: {requests: [{verb: create, object: " + brief + "}, {verb: delete, object: " + brief + "}]}}"
)

func never(expression string) string {
	return fmt.Sprintf("{HARNESS, kind: Invariant, spec: {objects: {apiVersion: v1, kind: ConfigMap}, never: %q}}", expression)
}
