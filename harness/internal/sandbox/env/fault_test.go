package env_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/watch"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/sandbox/install"
	"github.com/reconform/reconform/harness/internal/sandbox/objects"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

var _ = Describe("A fault", func() {
	var s *stage
	BeforeEach(func(ctx SpecContext) { s = newStage(ctx, "") })
	edit := func(ctx context.Context, as *kubernetes.Clientset, m *corev1.ConfigMap) error {
		m = m.DeepCopy()
		m.Data = map[string]string{"k": rand.Text()}
		return errorOf(s.maps(as).Update(ctx, m, metav1.UpdateOptions{}))
	}

	It("answers a create with AlreadyExists only when the object exists", func(ctx SpecContext) {
		s.inject("error", "409", "s,configmaps")
		injected := statusOf(errorOf(s.create(ctx, s.subject, "a")))
		Expect(statusOf(errorOf(s.create(ctx, direct, "a")))).To(Equal(injected))
		Expect(injected.Reason).To(Equal(metav1.StatusReasonAlreadyExists))
	})

	It("gives a Fault's 409 the reason that the verb has", func(ctx SpecContext) {
		old := got(s.create(ctx, direct, "a"))
		Expect(edit(ctx, direct, old)).To(Succeed())
		Expect(objects.Apply(ctx, s.Sandbox, "Fault", "f", v1alpha1.FaultSpec{Action: v1alpha1.Respond, Status: 409})).To(Succeed())
		for _, try := range []func(*kubernetes.Clientset) error{
			func(as *kubernetes.Clientset) error { return errorOf(s.create(ctx, as, "a")) },
			func(as *kubernetes.Clientset) error { return edit(ctx, as, old) },
		} {
			injected, real := statusOf(try(s.subject)), statusOf(try(direct))
			Expect(injected.Message).To(ContainSubstring("refused by the Fault"))
			injected.Message, injected.TypeMeta = real.Message, real.TypeMeta
			Expect(injected).To(Equal(real))
		}
	})

	It("lets a rival write before a conflict, also on an object with no managed fields", func(ctx SpecContext) {
		old := got(s.create(ctx, direct, "a"))
		Expect(old.ManagedFields).To(BeEmpty())
		f := s.inject("error", "409", "s,configmaps")
		injected := statusOf(edit(ctx, s.subject, old))
		Expect(statusOf(edit(ctx, direct, old))).To(Equal(injected))
		Expect(f.Describe()).To(ContainSubstring("rival"))
	})

	It("gives no conflict to a patch without a precondition", func(ctx SpecContext) {
		got(s.create(ctx, direct, "a"))
		f := s.inject("error", "409", "s,configmaps")
		got(s.maps(s.subject).Patch(ctx, "a", types.MergePatchType, []byte(`{"data": {"k": "v"}}`), metav1.PatchOptions{}))
		Expect(f.Describe()).To(BeEmpty())
	})

	It("is the harness's error if the rival cannot write", func(ctx SpecContext) {
		old := got(s.create(ctx, direct, "a"))
		remove := got(install.Webhook{Name: s.Namespace, Namespace: s.Namespace, HostPort: 1, Webhook: subject.Webhook{
			Rules: []subject.Rule{{Operations: []string{"UPDATE"}, APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"configmaps"}}},
		}}.Register(ctx, environment.Main().Direct))
		defer remove(ctx)
		Eventually(func() error {
			return errorOf(s.maps(direct).Update(ctx, old, metav1.UpdateOptions{DryRun: []string{metav1.DryRunAll}}))
		}).Should(MatchError(ContainSubstring("failed calling webhook")))
		f := s.inject("error", "409", "s,configmaps")
		Expect(edit(ctx, s.subject, old)).NotTo(Succeed())
		Expect(s.Err()).To(MatchError(ContainSubstring("the rival's write")))
		Expect(f.Describe()).To(BeEmpty())
	})

	It("asks to retry later with a 429, as a refused eviction does", func(ctx SpecContext) {
		post := func(config *rest.Config, path, body string) (*http.Response, metav1.Status) {
			response := got(got(rest.HTTPClientFor(config)).Post(strings.TrimSuffix(config.Host, "/")+"/api/v1/namespaces/"+s.Namespace+path, "application/json", strings.NewReader(body)))
			defer response.Body.Close()
			var status metav1.Status
			Expect(json.NewDecoder(response.Body).Decode(&status)).To(Succeed())
			return response, status
		}
		pods := direct.CoreV1().Pods(s.Namespace)
		got(pods.Create(ctx, &corev1.Pod{ObjectMeta: named("p"), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "c", Image: "i"}}}}, metav1.CreateOptions{}))
		Eventually(func() corev1.PodPhase { return got(pods.Get(ctx, "p", metav1.GetOptions{})).Status.Phase }).Should(Equal(corev1.PodRunning))
		got(direct.PolicyV1().PodDisruptionBudgets(s.Namespace).Create(ctx, &policyv1.PodDisruptionBudget{
			ObjectMeta: named("b"), Spec: policyv1.PodDisruptionBudgetSpec{Selector: &metav1.LabelSelector{}, MinAvailable: new(intstr.FromInt32(1))},
		}, metav1.CreateOptions{}))
		real, realStatus := post(environment.Main().Tap.Upstream, "/pods/p/eviction", `{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "p"}}`)

		s.inject("error", "429", "s,configmaps")
		injected, status := post(s.subjectConfig(), "/configmaps", `{"metadata": {"name": "a"}}`)
		Expect(injected.StatusCode).To(Equal(real.StatusCode))
		Expect(status.Reason).To(Equal(realStatus.Reason))
		for response, status := range map[*http.Response]metav1.Status{real: realStatus, injected: status} {
			Expect(cmp.Or(response.Header.Get("Retry-After"), "0")).To(Equal(fmt.Sprint(status.Details.RetryAfterSeconds)))
		}
		Expect(status.Details.RetryAfterSeconds).To(BeNumerically(">", 0))
	})

	DescribeTable("hits a write once", func(ctx SpecContext, kind, variant string, carriedOut bool) {
		Expect(s.process.Start(ctx)).To(Succeed())
		f := s.inject(kind, variant, "s,configmaps")
		Expect(errorOf(s.create(ctx, s.subject, "a"))).NotTo(Succeed())
		Expect(errorOf(s.maps(direct).Get(ctx, "a", metav1.GetOptions{})) == nil).To(Equal(carriedOut))
		Expect(f.Describe()).To(ContainSubstring("create of configmaps $NAMESPACE/a"))
		got(s.create(ctx, s.subject, "b"))
		Expect(s.process.Status()).To(And(HaveField("Starts", BeEquivalentTo(1)), HaveField("Exits", BeEmpty())))
	},
		Entry("with a 500, before it is carried out", "error", "500", false),
		Entry("by losing its answer", "error", "drop", true),
		Entry("with a crash that the Controller's status does not show", "crash", "", true),
	)

	It("expires a watch with an event, until the subject has listed again", func(ctx SpecContext) {
		first := func(w watch.Interface) (event watch.Event) {
			defer w.Stop()
			Eventually(w.ResultChan()).Should(Receive(&event))
			return event
		}
		// The apiserver's history of a custom resource begins with its CRD.
		faults := environment.Main().Direct.Resource(schema.GroupVersionResource{Group: v1alpha1.Group, Version: v1alpha1.Version, Resource: "faults"})
		real := first(got(faults.Watch(ctx, metav1.ListOptions{ResourceVersion: "1"})))
		expired := statusOf(apierrors.FromObject(real.Object))

		from := metav1.ListOptions{ResourceVersion: got(s.maps(s.subject).List(ctx, metav1.ListOptions{})).ResourceVersion}
		open := got(s.maps(s.subject).Watch(ctx, from))
		s.inject("watch", "", "configmaps")
		got(s.create(ctx, s.driver, "a"))
		Eventually(open.ResultChan()).Should(BeClosed())
		injected := first(got(s.maps(s.subject).Watch(ctx, from)))
		Expect([]watch.EventType{real.Type, injected.Type}).To(HaveEach(watch.Error))
		Expect(injected.Object).To(And(
			HaveField("Code", expired.Code), HaveField("Reason", expired.Reason),
			HaveField("Message", HavePrefix("too old resource version"))))

		from.ResourceVersion = got(s.maps(s.subject).List(ctx, metav1.ListOptions{})).ResourceVersion
		open = got(s.maps(s.subject).Watch(ctx, from))
		got(s.create(ctx, s.driver, "b"))
		Expect(first(open).Type).To(Equal(watch.Added))
	})

	DescribeTable("gives a restarted subject an older list, only if it takes any", func(ctx SpecContext, variant string, listed int) {
		// The subject lists as it starts, as an informer does.
		var lists [][]corev1.ConfigMap
		launch := s.process.Launcher
		s.process.Launcher = subject.LauncherFunc(func(ctx context.Context, p *subject.Process) (subject.Launch, error) {
			for _, version := range []string{"", "0"} {
				lists = append(lists, got(s.maps(s.subject).List(ctx, metav1.ListOptions{ResourceVersion: version})).Items)
			}
			return launch.Launch(ctx, p)
		})
		Expect(s.process.Start(ctx)).To(Succeed())
		f := s.inject("stale", variant, "configmaps")
		got(s.create(ctx, s.driver, "a"))
		got(s.create(ctx, s.subject, "b"))
		f.Finish(ctx)
		Expect(lists[2:]).To(HaveExactElements(HaveLen(2), HaveLen(listed)))
	},
		Entry("from before the scenario's write", "", 0),
		Entry("from right after it", "after", 1),
	)

	It("fails a streaming list as an apiserver without etcd does, so that an informer falls back, and says so", func(ctx SpecContext) {
		var streamed watch.Event
		var cached []string
		restarted, launch := false, s.process.Launcher
		s.process.Launcher = subject.LauncherFunc(func(ctx context.Context, p *subject.Process) (subject.Launch, error) {
			if restarted {
				stream := got(s.maps(s.subject).Watch(ctx, metav1.ListOptions{SendInitialEvents: new(true)}))
				streamed = <-stream.ResultChan()
				ctx, stop := context.WithCancel(ctx)
				defer stop()
				informer := coreinformers.NewConfigMapInformer(s.subject, s.Namespace, 0, nil)
				go informer.RunWithContext(ctx)
				Eventually(informer.HasSynced).Should(BeTrue())
				cached = informer.GetStore().ListKeys()
			}
			restarted = true
			return launch.Launch(ctx, p)
		})
		Expect(s.process.Start(ctx)).To(Succeed())
		f := s.inject("stale", "after", "configmaps")
		got(s.create(ctx, s.driver, "a"))
		got(s.create(ctx, s.subject, "b"))
		f.Finish(ctx)
		Expect(streamed.Object).To(And(HaveField("Code", BeEquivalentTo(500)), HaveField("Reason", metav1.StatusReasonInternalError)))
		Expect(cached).To(ConsistOf(s.Namespace + "/a"))
		Expect(f.Describe()).To(ContainSubstring("Kubernetes 1.32, and 1.34 or later"))
	})

	DescribeTable("counts an older list as offered, if a restarted subject", func(ctx SpecContext, restart func(context.Context), sentence OmegaMatcher) {
		launch := s.process.Launcher
		s.process.Launcher = subject.LauncherFunc(func(ctx context.Context, p *subject.Process) (subject.Launch, error) {
			restart(ctx)
			return launch.Launch(ctx, p)
		})
		Expect(s.process.Start(ctx)).To(Succeed())
		f := s.inject("stale", "", "configmaps")
		got(s.create(ctx, s.driver, "a"))
		f.Finish(ctx)
		Expect(f.Describe()).To(sentence)
	},
		Entry("asks for the present one", func(ctx context.Context) { got(s.maps(s.subject).List(ctx, metav1.ListOptions{})) }, ContainSubstring("asked for the present one")),
		Entry("but not if it lists nothing", func(context.Context) {}, BeEmpty()),
	)
})
