package cluster_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"regexp"
	"runtime/pprof"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/fakes/cluster"
)

// backgroundGoroutines counts the goroutines of the sorts that the fakes start.
func backgroundGoroutines() (n int) {
	var stacks strings.Builder
	Expect(pprof.Lookup("goroutine").WriteTo(&stacks, 2)).To(Succeed())
	ours := regexp.MustCompile(`fakes/cluster/internal|client-go/tools/cache|workqueue|StreamWatcher`)
	for stack := range strings.SplitSeq(stacks.String(), "\n\n") {
		if ours.MatchString(stack) {
			n++
		}
	}
	return n
}

var _ = Describe("Start", func() {
	It("fails, and says why, where it may not watch", func(ctx context.Context) {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "not for you", http.StatusForbidden) }))
		defer server.Close()
		_, err := cluster.Start(ctx, &rest.Config{Host: server.URL}, cluster.Options{})
		Expect(err).To(MatchError(And(ContainSubstring("watching namespaces"), ContainSubstring("not for you"))))
	})

	It("leaves no goroutine, and catches up on what happened while it was stopped", func() {
		w := newWorld(apiserver)
		DeferCleanup(runFakes, cluster.Options{})
		Expect(backgroundGoroutines()).To(BeNumerically(">", goroutinesWithoutFakes))
		stopFakes()
		Eventually(backgroundGoroutines).Should(BeNumerically("<=", goroutinesWithoutFakes))

		owner := w.add("ConfigMap", "owner")
		w.add("Secret", "child", ownedBy(owner))
		w.remove(owner, background)
		doomed := newWorld(apiserver)
		fill(doomed)
		doomed.remove(doomed.namespace, background)
		runFakes(cluster.Options{})
		w.settlesOn()
		Eventually(doomed.exists).WithArguments(doomed.namespace).Should(BeFalse())
		doomed.settlesOn()
	})

	DescribeTable("switches off one fake and no other", func(o cluster.Options) {
		DeferCleanup(runFakes, cluster.Options{})
		runFakes(o)
		w, doomed := newWorld(apiserver), newWorld(apiserver)
		garbage := w.add("Secret", "garbage", naming(metav1.OwnerReference{APIVersion: "v1", Kind: "ConfigMap", Name: "never", UID: "1"}))
		pod := create[corev1.Pod](w, `{metadata: {name: pod}, spec: {containers: [{name: app, image: app}]}}`)
		doomed.remove(doomed.namespace, background)
		undone := func() (cluster.Options, error) {
			pod, err := live(w, pod)()
			return cluster.Options{
				NoGarbageCollection: w.exists(garbage),
				NoNamespaceDeletion: w.exists(doomed.namespace),
				NoServiceAccounts:   !w.exists(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: "default"}}),
				NoWorkloads:         pod.Status.Phase == corev1.PodPending,
			}, err
		}
		Eventually(undone).Should(Equal(o))
		Consistently(undone, "200ms", "50ms").Should(Equal(o))
	},
		Entry("garbage collection", cluster.Options{NoGarbageCollection: true}),
		Entry("namespace deletion", cluster.Options{NoNamespaceDeletion: true}),
		Entry("ServiceAccounts", cluster.Options{NoServiceAccounts: true}),
		Entry("workloads", cluster.Options{NoWorkloads: true}),
	)
})

var _ = Describe("With watches that have caught up", func() {
	var w *world
	// Fresh watches are not trusted, so wait until a deletion lists only what is never watched.
	BeforeEach(func() {
		Eventually(func() []string {
			w := newWorld(apiserver)
			w.remove(w.namespace, background)
			Eventually(w.exists).WithArguments(w.namespace).Should(BeFalse())
			return wire.in(w.namespace.Name)
		}).WithPolling(patience / 300).Should(HaveEach(MatchRegexp(
			`^(GET events|\w+ serviceaccounts.*|PUT finalize)$`)))
		w = newWorld(apiserver)
	})

	It("keeps a dependent whose owner its watch has yet to report", func() {
		release := wire.hold("widgets")
		owner := w.add("Widget", "owner")
		w.add("Secret", "child", ownedBy(owner))
		Eventually(wire.in).WithArguments(w.namespace.Name).Should(ContainElement("GET widgets/owner"))
		w.settlesOn("owner", "child <owner")
		release()
		w.remove(owner, background)
		w.settlesOn()
	})

	It("collects without asking for an owner whose deletion it has seen", func() {
		owner := w.add("Widget", "owner")
		w.settlesOn("owner")
		w.add("Secret", "child", ownedBy(owner))
		w.settlesOn("owner", "child <owner")
		asked := len(wire.in(w.namespace.Name))
		w.remove(owner, background)
		w.settlesOn()
		Expect(wire.in(w.namespace.Name)[asked:]).NotTo(ContainElement("GET widgets/owner"))
	})

	It("orphans a dependent that its watch has yet to report", func() {
		release := wire.hold("secrets")
		owner := w.add("ConfigMap", "owner")
		w.add("Secret", "child", ownedBy(owner))
		w.remove(owner, orphan)
		w.settlesOn("child")
		release() // the collector now sees the child as it was, with an owner that is gone
		Eventually(wire.in).WithArguments(w.namespace.Name).Should(ContainElement("PATCH secrets/child"))
		w.settlesOn("child")
	})

	It("removes content that is reported late, and spares that of a new namespace of the same name", func() {
		release := wire.hold("secrets")
		w.add("Secret", "old")
		w.remove(w.namespace, background)
		Eventually(w.exists).WithArguments(w.namespace).Should(BeFalse())
		create[corev1.Namespace](w, `metadata: {name: %s}`, w.namespace.Name)
		Eventually(func() error {
			return w.Create(w.ctx, parse[corev1.ConfigMap](`metadata: {generateName: probe-}`))
		}).Should(Succeed(), "admission takes a moment to see the new namespace")
		w.add("Secret", "new")
		release()
		w.settlesOn(w.namespace.Name, "new")
	})

	It("follows a CRD to its next version", func() {
		crd := installCRD(apiserver, "Gizmo")
		DeferCleanup(w.remove, crd, background)
		owner := w.add("Gizmo", "owner")
		child := w.add("Secret", "child", ownedBy(owner))
		w.patch(crd, `spec: {versions: [{name: v1, served: false, storage: false, %[1]s}, {name: v2, served: true, storage: true, %[1]s}]}`,
			`schema: {openAPIV3Schema: {type: object}}`)
		owner.SetAPIVersion("example.com/v2")
		Eventually(live(w, owner)).ShouldNot(BeNil())
		w.settlesOn("owner", "child <owner")
		w.remove(owner, background)
		Eventually(w.exists).WithArguments(child).Should(BeFalse())
	})
})
