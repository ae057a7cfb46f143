package cluster_test

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/reconform/reconform/fakes/cluster"
)

var listKinds = map[string]schema.GroupVersionKind{
	"pods":                            corev1.SchemeGroupVersion.WithKind("PodList"),
	"endpoints":                       corev1.SchemeGroupVersion.WithKind("EndpointsList"),
	"persistentvolumeclaims":          corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaimList"),
	"endpointslices.discovery.k8s.io": {Group: "discovery.k8s.io", Version: "v1", Kind: "EndpointSliceList"},
	"poddisruptionbudgets.policy":     policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudgetList"),
	"replicasets.apps":                appsv1.SchemeGroupVersion.WithKind("ReplicaSetList"),
	"controllerrevisions.apps":        appsv1.SchemeGroupVersion.WithKind("ControllerRevisionList"),
	"deployments.apps":                appsv1.SchemeGroupVersion.WithKind("DeploymentList"),
	"statefulsets.apps":               appsv1.SchemeGroupVersion.WithKind("StatefulSetList"),
	"daemonsets.apps":                 appsv1.SchemeGroupVersion.WithKind("DaemonSetList"),
}

var (
	details = []string{"pods", "replicasets.apps", "controllerrevisions.apps", "endpoints", "endpointslices.discovery.k8s.io"}
	outline = []string{"deployments.apps", "statefulsets.apps", "daemonsets.apps", "poddisruptionbudgets.policy", "persistentvolumeclaims"}
)

// incidental are the fields that differ between two namespaces in which the same has happened.
var incidental = []string{
	"uid", "resourceVersion", "namespace", "managedFields", "generation", "observedGeneration",
	"ip", "podIP", "podIPs", "addresses", "notReadyAddresses", "targetRef", "volumeName",
}

func dropIncidental(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			dropIncidental(item)
		}
	case map[string]any:
		for key, field := range value {
			isTime := strings.Contains(key, "Time") || strings.HasSuffix(key, "At")
			if isTime || slices.Contains(incidental, key) {
				delete(value, key)
			}
			dropIncidental(field)
		}
	}
}

// dump returns the objects of some resources as YAML.
func (w *world) dump(resources ...string) (objects []string) {
	GinkgoHelper()
	for _, resource := range resources {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(listKinds[resource])
		Expect(w.List(w.ctx, list)).To(Succeed())
		for _, o := range list.Items {
			if o.GetGenerateName() != "" {
				o.SetName("")
			}
			dropIncidental(o.Object)
			text, err := yaml.Marshal(o.Object)
			Expect(err).NotTo(HaveOccurred())
			objects = append(objects, string(text))
		}
	}
	slices.Sort(objects)
	return objects
}

// podsOf is webPods for another label.
func podsOf(app string) string { return strings.ReplaceAll(webPods, "app: web", "app: "+app) }

var _ = Describe("On demand", func() {
	// Each spec does the same in both namespaces. Nothing is left out in the complete one.
	var w, complete *world
	var demand *cluster.Demand
	BeforeEach(func() {
		w, complete = newWorld(apiserver), newWorld(apiserver)
		demand = cluster.NewDemand(complete.namespace.Name)
		runFakes(cluster.Options{Demand: demand, Features: cluster.Node | cluster.Volumes | cluster.DefaultStorageClass | cluster.Protection})
		DeferCleanup(func() {
			for _, each := range []*world{w, complete} {
				each.remove(each.namespace, background)
				Eventually(each.exists).WithArguments(each.namespace).Should(BeFalse())
			}
			runFakes(cluster.Options{})
			Expect(w.DeleteAllOf(w.ctx, &corev1.Node{})).To(Succeed())
			Expect(w.DeleteAllOf(w.ctx, &storagev1.StorageClass{})).To(Succeed())
		})
	})

	// step ends once the complete namespace shows the texts, and the other agrees with it.
	step := func(do func(*world), texts ...string) {
		GinkgoHelper()
		do(complete)
		do(w)
		Eventually(func(g Gomega) {
			truth := complete.dump(outline...)
			for _, text := range texts {
				g.Expect(truth).To(ContainElement(ContainSubstring(text)))
			}
			g.Expect(w.dump(outline...)).To(Equal(truth))
		}).Should(Succeed())
	}
	// firstLook is what an operator finds with its first request.
	firstLook := func(resource string) []string {
		demand.Await(w.ctx, schema.ParseGroupResource(resource), "", "")
		return w.dump(resource)
	}
	deploy := func(w *world) {
		create[appsv1.Deployment](w, `{metadata: {name: web}, spec: {replicas: 2, %s}}`, webPods)
	}
	last := func(w *world) client.Object { return w.made[len(w.made)-1] }
	const claims = `volumeClaimTemplates: [{metadata: {name: data}, spec: {` + smallClaim + `}}]`

	DescribeTable("workloads report the same, and the first request finds the truth", func(order []string) {
		step(func(w *world) {
			deploy(w)
			create[appsv1.StatefulSet](w, `{metadata: {name: db}, spec: {replicas: 3, %s, %s}}`, claims, podsOf("db"))
			create[appsv1.DaemonSet](w, `{metadata: {name: agent}, spec: {%s}}`, podsOf("agent"))
			create[corev1.Service](w, `{metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80, targetPort: http}]}}`)
			create[policyv1.PodDisruptionBudget](w, `{metadata: {name: web}, spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}}`)
		}, "readyReplicas: 2", "readyReplicas: 3", "numberReady: 1", "disruptionsAllowed: 1")
		step(func(w *world) {
			for _, workload := range w.made[:3] {
				w.setImage(workload, "v2", "unready")
			}
		}, "unavailableReplicas: 1", "currentReplicas: 2", "numberUnavailable: 1")

		demand.Await(w.ctx, schema.GroupResource{Resource: "pods"}, "", complete.namespace.Name)
		Expect(w.dump(details...)).To(BeEmpty())
		for _, resource := range order {
			Expect(firstLook(resource)).To(And(Not(BeEmpty()), Equal(complete.dump(resource))), resource)
		}
		step(func(w *world) { w.setImage(w.made[0], "v3", "ready") }, "NewReplicaSetAvailable")
		step(func(w *world) { w.remove(w.made[0], background) }, "currentHealthy: 0")
		Eventually(func(g Gomega) { g.Expect(w.dump(details...)).To(Equal(complete.dump(details...))) }).Should(Succeed())
	},
		Entry("for Pods", details),
		Entry("for their owners", []string{"controllerrevisions.apps", "replicasets.apps", "endpointslices.discovery.k8s.io", "pods"}),
	)

	It("writes only a Deployment's status, and tries each Pod", func() {
		step(deploy, "NewReplicaSetAvailable")
		Expect(wire.in(w.namespace.Name)).To(HaveEach(BeElementOf("POST serviceaccounts", "POST pods", "PUT deployments/web/status")))
	})

	DescribeTable("reports a Pod that the apiserver refuses", func(asked string) {
		demand.Await(w.ctx, schema.ParseGroupResource(asked), "", "")
		d := create[appsv1.Deployment](w, `{metadata: {name: web}, spec: {%s}}`,
			strings.Replace(webPods, "containers:", "priorityClassName: missing, containers:", 1))
		Eventually(live(w, d)).Should(HaveField("Status.Conditions", ContainElement(HaveField("Message", ContainSubstring("no PriorityClass")))))
	}, Entry("while Pods are left out", "secrets"), Entry("while only the status of ReplicaSets is", "pods"))

	It("has Pods wait for their claim, and keep it", func() {
		step(func(w *world) {
			create[appsv1.Deployment](w, `{metadata: {name: web},
				spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {%s}}}}`, mountsData)
		}, "unavailableReplicas: 1")
		step(func(w *world) {
			create[corev1.PersistentVolumeClaim](w, `{metadata: {name: data}, spec: {%s}}`, smallClaim)
		}, "readyReplicas: 1")
		w.remove(last(w), background)
		w.settlesOn("web", "data waits for kubernetes.io/pvc-protection")
		w.remove(w.made[0], background)
		w.settlesOn()
	})

	It("lets the claims of a StatefulSet go with their Pods", func() {
		const policy = `persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}`
		step(func(w *world) {
			create[appsv1.StatefulSet](w, `{metadata: {name: db}, spec: {replicas: 2, %s, %s, %s}}`, policy, claims, webPods)
		}, "readyReplicas: 2")
		step(func(w *world) { w.patch(last(w), `spec: {replicas: 1}`) }, "readyReplicas: 1")
		Eventually(w.dump).WithArguments("persistentvolumeclaims").Should(HaveLen(1))
	})

	It("keeps the old Pods of a StatefulSet that is orphaned and made again", func() {
		const set = `{metadata: {name: db}, spec: {replicas: 2, updateStrategy: {type: OnDelete}, %s}}`
		step(func(w *world) { create[appsv1.StatefulSet](w, set, webPods) }, "readyReplicas: 2")
		step(func(w *world) {
			w.remove(last(w), orphan)
			w.settlesOn()
			create[appsv1.StatefulSet](w, set, strings.Replace(webPods, "v1", "v2", 1))
		}, "readyReplicas: 2")
		Expect(w.running()).To(ConsistOf("v1 ready", "v1 ready"))
	})

	DescribeTable("leaves no Pod of a deleted Deployment", func(remove func(*world)) {
		step(deploy, "NewReplicaSetAvailable")
		remove(w)
		Eventually(firstLook).WithArguments("pods").Should(BeEmpty())
	},
		Entry("in the background", func(w *world) { w.remove(last(w), background) }),
		Entry("in the foreground, though a finalizer keeps it", func(w *world) {
			w.patch(last(w), `metadata: {finalizers: [%s]}`, hold)
			DeferCleanup(w.release, last(w))
			w.remove(last(w), foreground)
			w.settlesOn("web waits for " + hold)
		}),
	)

	It("lets a Pod's finalizer hold up a deletion", func() {
		step(func(w *world) {
			create[appsv1.Deployment](w, `{metadata: {name: web}, spec: {%s}}`,
				strings.Replace(webPods, "{labels:", fmt.Sprintf("{finalizers: [%s], labels:", hold), 1))
		}, "NewReplicaSetAvailable")
		for _, each := range []*world{w, complete} {
			each.remove(last(each), foreground)
			each.settlesOn("web waits for foregroundDeletion")
			each.release(&each.pods()[0])
		}
	})

	// hook is never called, because no object has its label.
	const hook = `{metadata: {name: hook}, webhooks: [{name: hook.example.com, sideEffects: None, admissionReviewVersions: [v1],
		objectSelector: {matchLabels: {never: set}}, clientConfig: {service: {namespace: default, name: none}},
		rules: [{operations: [CREATE], apiGroups: [%q], apiVersions: [v1], resources: [%q]}]}]}`
	DescribeTable("makes what admission may look at, though no request has asked", func(add func() client.Object, wanted []string) {
		step(func(w *world) {
			deploy(w)
			create[corev1.Service](w, `{metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}`)
		}, "NewReplicaSetAvailable")
		DeferCleanup(w.remove, add(), background)
		Eventually(func() []string { return w.dump(details...) }).Should(Equal(complete.dump(wanted...)))
	},
		Entry("a webhook for Pods", func() client.Object {
			return create[admissionv1.MutatingWebhookConfiguration](w, hook, "", "pods")
		}, details[:3]),
		Entry("a webhook for everything", func() client.Object {
			return create[admissionv1.ValidatingWebhookConfiguration](w, hook, "*", "*")
		}, details),
		Entry("a policy", func() client.Object {
			return create[admissionv1.ValidatingAdmissionPolicyBinding](w,
				`{metadata: {name: any}, spec: {policyName: any, validationActions: [Warn]}}`)
		}, details),
		Entry("a quota", func() client.Object { return create[corev1.ResourceQuota](w, `{metadata: {name: any}}`) }, details),
	)
})
