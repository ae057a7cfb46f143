package cluster_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconform/reconform/fakes/cluster"
)

const (
	smallClaim = `accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}`
	mountsData = `containers: [{name: app, image: v1}], volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]`
	token      = `{type: kubernetes.io/service-account-token, metadata: {name: token, annotations: {kubernetes.io/service-account.name: robot}}}`
)

// withFeatures runs the fakes with some features, and leaves a bare cluster after the spec.
func withFeatures(features cluster.Features) *world {
	runFakes(cluster.Options{Features: features})
	w := newWorld(apiserver)
	DeferCleanup(func() {
		w.remove(w.namespace, background)
		runFakes(cluster.Options{})
		Expect(w.DeleteAllOf(w.ctx, &corev1.Node{})).To(Succeed())
		Expect(w.DeleteAllOf(w.ctx, &storagev1.StorageClass{})).To(Succeed())
	})
	return w
}

var _ = Describe("Features", func() {
	// Admission is the apiserver's, so the harness has its test.
	DescribeTable("switch on one part and no other", func(features cluster.Features) {
		w := withFeatures(features)
		create[storagev1.StorageClass](w, `{metadata: {name: own}, provisioner: example.com/disks}`)
		claim := create[corev1.PersistentVolumeClaim](w, `{metadata: {name: data}, spec: {storageClassName: own, %s}}`, smallClaim)
		pod := create[corev1.Pod](w, `{metadata: {name: pod}, spec: {%s}}`, mountsData)
		secret := create[corev1.Secret](w, token)
		quota := create[corev1.ResourceQuota](w, `{metadata: {name: limits}, spec: {hard: {pods: 9}}}`)
		service := create[corev1.Service](w, `{metadata: {name: web}, spec: {type: LoadBalancer, ports: [{port: 80}]}}`)
		Eventually(w.running).Should(ConsistOf("v1 ready"))
		Eventually(live(w, claim)).Should(HaveField("Status.Phase", corev1.ClaimBound))
		Expect(w.Get(w.ctx, client.ObjectKeyFromObject(claim), claim)).To(Succeed())
		w.remove(claim, background)

		seen := func(g Gomega) (seen cluster.Features) {
			for _, o := range []client.Object{pod, quota, service} {
				g.Expect(w.Get(w.ctx, client.ObjectKeyFromObject(o), o)).To(Succeed())
			}
			for feature, shows := range map[cluster.Features]bool{
				cluster.Tokens:              !w.exists(secret),
				cluster.RootCA:              w.exists(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "kube-root-ca.crt"}}),
				cluster.Node:                pod.Spec.NodeName != "",
				cluster.Volumes:             claim.Spec.VolumeName != "",
				cluster.DefaultStorageClass: w.exists(&storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: "standard"}}),
				cluster.Protection:          w.exists(claim),
				cluster.Quota:               len(quota.Status.Hard) > 0,
				cluster.LoadBalancers:       len(service.Status.LoadBalancer.Ingress) > 0,
			} {
				if shows {
					seen |= feature
				}
			}
			return seen
		}
		Eventually(seen).Should(Equal(features))
		Consistently(seen, "100ms", "50ms").Should(Equal(features))
	},
		func(features cluster.Features) string { return features.String() },
		Entry(nil, cluster.Features(0)),
		// Each two features are apart in one of these.
		Entry(nil, cluster.Tokens|cluster.RootCA|cluster.Node|cluster.Volumes),
		Entry(nil, cluster.Tokens|cluster.RootCA|cluster.DefaultStorageClass|cluster.Protection),
		Entry(nil, cluster.Tokens|cluster.Node|cluster.DefaultStorageClass|cluster.Quota),
		Entry(nil, cluster.LoadBalancers),
	)

	It("give a Secret a token that the apiserver accepts, and that view lets read but not write", func() {
		w := withFeatures(cluster.Tokens)
		create[corev1.ServiceAccount](w, `metadata: {name: robot}`)
		secret := create[corev1.Secret](w, token)
		Eventually(live(w, secret)).Should(HaveField("Data", HaveKeyWithValue("ca.crt", apiserver.CAData)))
		Expect(w.Get(w.ctx, client.ObjectKeyFromObject(secret), secret)).To(Succeed())
		user := "system:serviceaccount:" + w.namespace.Name + ":robot"
		Expect(create[authenticationv1.TokenReview](w, `spec: {token: %s}`, secret.Data["token"]).Status.User.Username).To(Equal(user))

		create[rbacv1.RoleBinding](w, `{metadata: {name: view}, roleRef: {kind: ClusterRole, name: view}, subjects: [{kind: ServiceAccount, name: robot}]}`)
		may := func(verb string) bool {
			return create[authorizationv1.SubjectAccessReview](w, `spec: {user: %q, resourceAttributes: {namespace: %s, verb: %s, resource: pods}}`, user, w.namespace.Name, verb).Status.Allowed
		}
		Eventually(may).WithArguments("list").Should(BeTrue())
		Expect(may("delete")).To(BeFalse())
	})

	It("run a Pod whatever it selects, unless it is made unschedulable, and take it away with its Node", func() {
		w := withFeatures(cluster.Node)
		pod := create[corev1.Pod](w, `{metadata: {name: pod, annotations: {reconform.test/pods: unschedulable}}, spec: {nodeSelector: {disk: none}, containers: [{name: app, image: v1}]}}`)
		Eventually(live(w, pod)).Should(HaveField("Status.Conditions", ConsistOf(HaveField("Reason", corev1.PodReasonUnschedulable))))
		w.setFate(pod, "null")
		Eventually(w.running).Should(ConsistOf("v1 ready"))
		Expect(live(w, pod)()).To(HaveField("Spec.NodeName", "kind-control-plane"))
		w.remove(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "kind-control-plane"}}, background)
		Eventually(w.pods).Should(BeEmpty())
	})

	It("cost a namespace two writes, and a Pod one more than without them", func() {
		w := withFeatures(cluster.AllFeatures)
		d := create[appsv1.Deployment](w, `{metadata: {name: web}, spec: {%s}}`, webPods)
		Eventually(live(w, d)).Should(HaveField("Status.ReadyReplicas", BeEquivalentTo(1)))
		Eventually(wire.in).WithArguments(w.namespace.Name).Should(ConsistOf("POST serviceaccounts", "POST configmaps", "POST replicasets", "POST pods",
			MatchRegexp(`^POST pods/.*/binding$`), MatchRegexp(`^PUT pods/.*/status$`), MatchRegexp(`^PUT replicasets/.*/status$`), "PUT deployments/web/status"))
	})
})

var _ = Describe("Without features", func() {
	It("a claim that comes after its Pod is bound, and grows", func() {
		w := newWorld(apiserver)
		DeferCleanup(w.remove, create[storagev1.StorageClass](w, `{metadata: {name: own}, provisioner: example.com/disks, allowVolumeExpansion: true}`), background)
		create[corev1.Pod](w, `{metadata: {name: pod}, spec: {%s}}`, mountsData)
		Eventually(w.running).Should(ConsistOf("v1 ready"))
		claim := create[corev1.PersistentVolumeClaim](w, `{metadata: {name: data}, spec: {storageClassName: own, %s}}`, smallClaim)
		state := func() (string, error) {
			now, err := live(w, claim)()
			return fmt.Sprint(now.Status.Phase, " ", now.Status.Capacity.Storage()), err
		}
		Eventually(state).Should(Equal("Bound 1Gi"))
		w.patch(claim, `spec: {resources: {requests: {storage: 2Gi}}}`)
		Eventually(state).Should(Equal("Bound 2Gi"))
	})

	It("a DaemonSet follows the Nodes that a test adds", func() {
		w := withFeatures(0)
		create[appsv1.DaemonSet](w, `{metadata: {name: agent}, spec: {%s}}`, webPods)
		Eventually(w.pods).Should(ConsistOf(HaveField("Spec.NodeName", "")))
		a := create[corev1.Node](w, `metadata: {name: a}`)
		create[corev1.Node](w, `metadata: {name: b}`)
		Eventually(w.pods).Should(ConsistOf(HaveField("Spec.NodeName", "a"), HaveField("Spec.NodeName", "b")))
		w.remove(a, background)
		Eventually(w.pods).Should(ConsistOf(HaveField("Spec.NodeName", "b")))
	})
})
