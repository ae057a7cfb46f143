package cluster_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var _ = Describe("A namespace that is deleted while an operator finalizes", func() {
	var w *world
	BeforeEach(func() { w = newWorld(apiserver) })

	// keepsUntilReleased deletes the namespace, and expects its Secret to outlast a later namespace.
	keepsUntilReleased := func(finalizing client.Object) {
		GinkgoHelper()
		secret, later := w.add("Secret", "password"), newWorld(apiserver)
		w.remove(w.namespace, background)
		later.remove(later.namespace, background)
		Eventually(later.exists).WithArguments(later.namespace).Should(BeFalse())
		Expect(w.exists(secret)).To(BeTrue())
		w.release(finalizing)
		Eventually(w.exists).WithArguments(w.namespace).Should(BeFalse())
	}

	It("keeps its content, though no watch has reported the object's deletion", func() {
		widget := w.add("Widget", "widget", held)
		w.settlesOn("widget")
		release := wire.hold("widgets")
		w.remove(widget, background)
		secret := w.add("Secret", "password")
		w.remove(w.namespace, background)
		Eventually(wire.in).WithArguments(w.namespace.Name).Should(ContainElement("GET widgets/widget"))
		w.settlesOn("widget waits for "+hold, secret.GetName())
		release()
		w.release(widget)
		Eventually(w.exists).WithArguments(w.namespace).Should(BeFalse())
	})

	It("keeps its content for a dependent of what was deleted", func() {
		owner := w.add("ConfigMap", "owner", held)
		widget := w.add("Widget", "widget", held, ownedBy(owner))
		w.settlesOn("owner", "widget <owner")
		w.release(owner)
		w.remove(owner, background)
		keepsUntilReleased(widget)
	})

	It("keeps its content for a finalizer of its own", func() {
		w.patch(w.namespace, `metadata: {finalizers: [%s]}`, hold)
		keepsUntilReleased(w.namespace)
	})

	It("still scales workloads, and gives up on a finalizer that never ends", func() {
		d := create[appsv1.Deployment](w, `{metadata: {name: web}, spec: {%s}}`, webPods)
		Eventually(w.running).Should(ConsistOf("v1 ready"))
		w.remove(w.add("Widget", "widget", held), background)
		w.settlesOn("web", "widget waits for "+hold)
		w.remove(w.namespace, background)
		w.patch(d, `spec: {replicas: 0}`)
		Eventually(live(w, d)).Should(HaveField("Status.ObservedGeneration", d.Generation))
		w.settlesOn("widget waits for " + hold)
	})
})
