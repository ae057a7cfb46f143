package cluster_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
)

const (
	background = metav1.DeletePropagationBackground
	foreground = metav1.DeletePropagationForeground
	orphan     = metav1.DeletePropagationOrphan

	// patience covers kube-controller-manager, which looks for new kinds every 30 s.
	patience = 90 * time.Second
)

var _ = Describe("The fakes", func() { behavesLikeKubernetes(func() *rest.Config { return apiserver }) })

// behavesLikeKubernetes holds the cases that `make test-peers` also puts to kube-controller-manager.
func behavesLikeKubernetes(server func() *rest.Config) {
	var w *world
	BeforeEach(func() { w = newWorld(server()) })

	Describe("garbage collection", Label("compared"), func() {
		It("follows a chain of owners through several kinds", func() {
			root := w.add("ClusterRole", "root")
			child := w.add("Widget", "child", ownedBy(root))
			w.add("Secret", "grandchild", ownedBy(child))
			w.add("ConfigMap", "bystander")
			w.settlesOn("root", "child <root", "grandchild <child", "bystander")
			w.remove(root, background)
			w.settlesOn("bystander")
		})

		It("keeps an object until its last owner goes", func() {
			a, b := w.add("ConfigMap", "a"), w.add("Widget", "b")
			w.add("Widget", "shared", ownedBy(a), ownedBy(b))
			w.remove(a, background)
			w.settlesOn("b", "shared <b")
			w.remove(b, background)
			w.settlesOn()
		})

		It("leaves dependents alone while a finalizer holds their owner", func() {
			owner := w.add("ConfigMap", "owner", held)
			w.add("Secret", "child", blocking(owner))
			w.remove(owner, background)
			w.settlesOn("owner waits for "+hold, "child <owner")
			w.release(owner)
			w.settlesOn()
		})

		It("collects an object whose owner never existed, has another UID or is in another namespace", func() {
			w.add("ConfigMap", "namesake")
			w.add("Secret", "a", naming(metav1.OwnerReference{APIVersion: "v1", Kind: "ConfigMap", Name: "never", UID: "1"}))
			w.add("Secret", "b", naming(metav1.OwnerReference{APIVersion: "v1", Kind: "ConfigMap", Name: "namesake", UID: "2"}))
			w.add("Secret", "c", ownedBy(newWorld(w.cfg).add("ConfigMap", "abroad")))
			w.settlesOn("namesake")
		})

		It("keeps an object whose owner cannot be looked up", func() {
			w.add("Secret", "a", naming(metav1.OwnerReference{APIVersion: "example.com/v1", Kind: "Unheard", Name: "unknown-kind", UID: "3"}))
			w.add("ClusterRole", "b", naming(metav1.OwnerReference{APIVersion: "v1", Kind: "ConfigMap", Name: "namespaced", UID: "4"}))
			w.settlesOn("a <unknown-kind", "b <namespaced")
		})

		It("collects what a Lease owned", func() {
			lease := w.add("Lease", "lease")
			w.add("Secret", "child", ownedBy(lease))
			w.settlesOn("lease", "child <lease")
			w.remove(lease, background)
			w.settlesOn()
		})

		It("holds a foreground deletion for blocking dependents only, at any depth", func() {
			owner := w.add("ConfigMap", "owner")
			child := w.add("Widget", "child", blocking(owner))
			grandchild := w.add("Secret", "grandchild", blocking(child), held)
			w.add("Secret", "loose", ownedBy(owner), held)
			w.settlesOn("owner", "child <owner", "grandchild <child", "loose <owner")
			w.remove(owner, foreground)
			w.settlesOn("owner waits for foregroundDeletion", "child <owner waits for foregroundDeletion",
				"grandchild <child waits for "+hold, "loose <owner waits for "+hold)
			w.release(grandchild)
			w.settlesOn("loose <owner waits for " + hold)
		})

		It("spares a dependent with another owner in a foreground deletion", func() {
			a, b := w.add("ConfigMap", "a"), w.add("ConfigMap", "b")
			w.add("Secret", "shared", blocking(a), blocking(b))
			w.settlesOn("a", "b", "shared <a <b")
			w.remove(a, foreground)
			w.settlesOn("b", "shared <b")
		})

		It("ends the foreground deletion of a cycle", func() {
			a := w.add("ConfigMap", "a")
			b := w.add("ConfigMap", "b", blocking(a))
			blocking(b)(a)
			Expect(w.Update(w.ctx, a)).To(Succeed())
			w.settlesOn("a <b", "b <a")
			w.remove(a, foreground)
			w.settlesOn()
		})

		It("orphans dependents, and keeps their other references", func() {
			a, b := w.add("ConfigMap", "a"), w.add("ConfigMap", "b")
			child := w.add("Widget", "child", blocking(a))
			w.add("Secret", "grandchild", ownedBy(child))
			w.add("Secret", "shared", ownedBy(a), ownedBy(b))
			w.settlesOn("a", "b", "child <a", "grandchild <child", "shared <a <b")
			w.remove(a, orphan)
			w.settlesOn("b", "child", "grandchild <child", "shared <b")
		})

		It("agrees with a model on a random graph", func() { followsModel(w, 1) })

		It("follows a CRD that comes, goes and comes again", func() {
			for range 2 {
				crd := installCRD(w.cfg, "Gadget")
				owner := w.add("ConfigMap", "owner")
				w.add("Gadget", "child", ownedBy(owner))
				w.remove(owner, background)
				w.settlesOn()

				w.add("Secret", "child", ownedBy(w.add("Gadget", "owner")))
				w.settlesOn("owner", "child <owner")
				w.remove(crd, background)
				Eventually(w.exists).WithArguments(crd).Should(BeFalse())
				w.settlesOn()
			}
		})

		It("lets a claim go that only its protection holds", func() {
			claim := create[corev1.PersistentVolumeClaim](w, `{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`)
			Expect(claim.Finalizers).To(ConsistOf("kubernetes.io/pvc-protection"))
			w.remove(claim, background)
			w.settlesOn()
		})
	})

	Describe("namespace deletion", Label("compared"), func() {
		gone := func() {
			GinkgoHelper()
			Eventually(w.exists).WithArguments(w.namespace).WithTimeout(patience).Should(BeFalse())
			Expect(w.state()).To(BeEmpty())
		}
		conditions := func() (lines []string, err error) {
			ns, err := live(w, w.namespace)()
			for _, c := range ns.Status.Conditions {
				lines = append(lines, string(c.Type)+"="+string(c.Status)+" "+c.Reason+": "+c.Message)
			}
			return lines, err
		}
		expectConditions := func(content, finalizers string) {
			GinkgoHelper()
			Eventually(conditions).WithTimeout(patience).Should(HaveExactElements(
				"NamespaceDeletionDiscoveryFailure=False ResourcesDiscovered: All resources successfully discovered",
				"NamespaceDeletionGroupVersionParsingFailure=False ParsedGroupVersions: All legacy kube types successfully parsed",
				"NamespaceDeletionContentFailure=False ContentDeleted: All content successfully deleted, may be waiting on finalization",
				"NamespaceContentRemaining="+content, "NamespaceFinalizersRemaining="+finalizers))
		}

		It("removes content of every sort, and what the namespace owns", func() {
			neighbour := newWorld(w.cfg)
			neighbour.add("ConfigMap", "settings")
			fill(w)
			w.add("ClusterRole", "role", naming(metav1.OwnerReference{APIVersion: "v1", Kind: "Namespace", Name: w.namespace.Name, UID: w.namespace.UID}))
			w.remove(w.namespace, background)
			w.settlesOn()
			gone()
			neighbour.settlesOn("settings")
		})

		It("waits for finalizers, and names them", func() {
			a, b, lease := w.add("Widget", "a", held), w.add("Widget", "b", held), w.add("Lease", "lease", held)
			w.add("ConfigMap", "free")
			w.remove(w.namespace, background)
			expectConditions(
				"True SomeResourcesRemain: Some resources are remaining: leases.coordination.k8s.io has 1 resource instances, widgets.example.com has 2 resource instances",
				"True SomeFinalizersRemain: Some content in the namespace has finalizers remaining: "+hold+" in 3 resource instances")
			w.settlesOn("a waits for "+hold, "b waits for "+hold, "lease waits for "+hold)
			w.release(a)
			w.release(b)
			w.release(lease)
			gone()
		})

		It("removes Pods before anything else", func() {
			pod := create[corev1.Pod](w, `{metadata: {name: pod, finalizers: [%s]}, spec: {containers: [{name: app, image: app}]}}`, hold)
			w.add("ConfigMap", "settings")
			w.remove(w.namespace, background)
			Eventually(conditions).WithTimeout(patience).ShouldNot(BeEmpty())
			w.settlesOn("pod waits for "+hold, "settings")
			w.release(pod)
			gone()
		})

		It("leaves the namespace's other finalizers", func() {
			w.patch(w.namespace, `metadata: {finalizers: [%s]}`, hold)
			w.add("ConfigMap", "settings")
			w.remove(w.namespace, background)
			expectConditions("False ContentRemoved: All content successfully removed", "False ContentHasNoFinalizers: All content-preserving finalizers finished")
			Eventually(live(w, w.namespace)).Should(HaveField("Spec.Finalizers", BeEmpty()))
			w.release(w.namespace)
			gone()
		})
	})

	It("provide a default ServiceAccount, and replace it", Label("compared"), func() {
		account := live(w, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: "default"}})
		var first *corev1.ServiceAccount
		Eventually(func() (err error) { first, err = account(); return err }).Should(Succeed())
		w.remove(first, background)
		Eventually(account).Should(HaveField("UID", Not(Equal(first.UID))))
	})
}

// fill gives a namespace what a test typically leaves behind.
func fill(w *world) {
	GinkgoHelper()
	owner := w.add("Widget", "widget")
	w.add("ConfigMap", "settings", ownedBy(owner))
	w.add("Secret", "password", blocking(owner))
	w.add("Lease", "leader")
	create[corev1.Event](w, `{metadata: {name: event}, involvedObject: {kind: Widget, namespace: %s, name: widget}}`, w.namespace.Name)
	create[corev1.Service](w, `{metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}`)
	create[corev1.Pod](w, `{metadata: {name: web, labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}`)
}
