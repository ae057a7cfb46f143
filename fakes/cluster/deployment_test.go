package cluster_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// webPods is the selector and template of a workload.
const webPods = `selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}},
  spec: {containers: [{name: app, image: v1, ports: [{name: http, containerPort: 8080}]}]}}`

func (w *world) setImage(workload client.Object, image, fate string) {
	GinkgoHelper()
	w.patch(workload, `spec: {template: {metadata: {annotations: {reconform.test/pods: %s}}, spec: {containers: [{name: app, image: %s}]}}}`, fate, image)
}

func (w *world) setFate(o client.Object, fate string) {
	GinkgoHelper()
	w.patch(o, `metadata: {annotations: {reconform.test/pods: %s}}`, fate)
}

func (w *world) pods() []corev1.Pod {
	GinkgoHelper()
	var list corev1.PodList
	Expect(w.List(w.ctx, &list)).To(Succeed())
	return list.Items
}

// running describes each Pod by its image and how it fares.
func (w *world) running() (lines []string) {
	GinkgoHelper()
	for _, pod := range w.pods() {
		state := string(pod.Status.Phase)
		for _, c := range pod.Status.Conditions {
			if c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue {
				state = "ready"
			}
		}
		for _, s := range pod.Status.ContainerStatuses {
			if s.State.Waiting != nil {
				state = s.State.Waiting.Reason
			}
		}
		lines = append(lines, pod.Spec.Containers[0].Image+" "+state)
	}
	return lines
}

var _ = Describe("A Deployment", func() {
	var w *world
	var d *appsv1.Deployment
	BeforeEach(func() { w = newWorld(apiserver) })

	deploy := func(spec string) {
		GinkgoHelper()
		d = create[appsv1.Deployment](w, `{metadata: {name: web, labels: {team: a}}, spec: {%s, %s}}`, spec, webPods)
	}
	status := func() (string, error) {
		now, err := live(w, d)()
		s := now.Status
		if s.ObservedGeneration != now.Generation {
			return "not observed", err
		}
		line := fmt.Sprintf("%d pods, %d updated, %d available", s.Replicas, s.UpdatedReplicas, s.AvailableReplicas)
		for _, c := range s.Conditions {
			line += fmt.Sprintf(", %s=%s", c.Reason, c.Status)
		}
		return line, err
	}
	rolledOut := func(n int) {
		GinkgoHelper()
		Eventually(status).Should(Equal(fmt.Sprintf("%[1]d pods, %[1]d updated, %[1]d available, MinimumReplicasAvailable=True, NewReplicaSetAvailable=True", n)))
	}
	history := func() (lines []string) {
		var list appsv1.ReplicaSetList
		Expect(w.List(w.ctx, &list)).To(Succeed())
		for _, set := range list.Items {
			lines = append(lines, fmt.Sprintf("#%s %s x%d", set.Annotations["deployment.kubernetes.io/revision"], set.Spec.Template.Spec.Containers[0].Image, set.Status.ReadyReplicas))
		}
		return lines
	}

	It("becomes ready in five writes, none of them to its spec or labels", func() {
		deploy("replicas: 1")
		rolledOut(1)
		Expect(w.running()).To(ConsistOf("v1 ready"))
		Expect(live(w, d)()).To(And(HaveField("Spec", d.Spec), HaveField("Labels", d.Labels), HaveField("Generation", d.Generation),
			HaveField("Annotations", map[string]string{"deployment.kubernetes.io/revision": "1"})))
		Eventually(wire.in).WithArguments(w.namespace.Name).Should(ConsistOf("POST serviceaccounts", "POST replicasets", "POST pods",
			MatchRegexp(`^PUT pods/.*/status$`), MatchRegexp(`^PUT replicasets/.*/status$`), "PUT deployments/web/status"))
		Expect(warnings.Contents()).To(BeEmpty())
	})

	It("scales, replaces a deleted Pod, and takes its Pods with it", func() {
		deploy("replicas: 3")
		rolledOut(3)
		victim := w.pods()[0]
		w.remove(&victim, background)
		Eventually(w.running).Should(ConsistOf("v1 ready", "v1 ready", "v1 ready"))
		Expect(w.exists(&victim)).To(BeFalse())
		for _, n := range []int{1, 0, 2} {
			w.patch(d, `spec: {replicas: %d}`, n)
			rolledOut(n)
			Expect(w.pods()).To(HaveLen(n))
		}
		w.remove(d, foreground)
		w.settlesOn()
		Eventually(w.pods).Should(BeEmpty())
	})

	It("rolls forward and back, and keeps a bounded history", func() {
		deploy("replicas: 2, revisionHistoryLimit: 2")
		for _, image := range []string{"v2", "v3", "v2", "v4"} {
			rolledOut(2)
			w.setImage(d, image, "ready")
		}
		rolledOut(2)
		Expect(w.running()).To(ConsistOf("v4 ready", "v4 ready"))
		Expect(history()).To(ConsistOf("#3 v3 x0", "#4 v2 x0", "#5 v4 x2"))
	})

	DescribeTable("stalls within its strategy's bounds on a template that is held back", func(strategy, stalled string) {
		deploy("replicas: 4, strategy: " + strategy)
		rolledOut(4)
		w.setImage(d, "v2", "unready")
		Eventually(status).Should(Equal(stalled + ", ReplicaSetUpdated=True"))
		w.setFate(d, "ready")
		rolledOut(4)
		Expect(w.running()).To(HaveEach("v2 ready"))
	},
		Entry("the default", "{}", "5 pods, 2 updated, 3 available, MinimumReplicasAvailable=True"),
		Entry("no surge", "{rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}", "4 pods, 1 updated, 3 available, MinimumReplicasAvailable=True"),
		Entry("none unavailable", "{rollingUpdate: {maxSurge: 2, maxUnavailable: 0}}", "6 pods, 2 updated, 4 available, MinimumReplicasAvailable=True"),
		Entry("Recreate", "{type: Recreate}", "4 pods, 4 updated, 0 available, MinimumReplicasUnavailable=False"),
	)

	It("fails on a failing template, and recovers with the next", func() {
		deploy("replicas: 1")
		rolledOut(1)
		w.setImage(d, "v2", "failed")
		Eventually(status).Should(Equal("2 pods, 1 updated, 1 available, MinimumReplicasAvailable=True, ProgressDeadlineExceeded=False"))
		Expect(w.running()).To(ConsistOf("v1 ready", "v2 CrashLoopBackOff"))
		w.setImage(d, "v3", "ready")
		rolledOut(1)
		Expect(w.running()).To(ConsistOf("v3 ready"))
	})

	It("counts a Pod that is made unready, unless its own annotation says otherwise", func() {
		deploy("replicas: 2")
		rolledOut(2)
		w.setFate(&w.pods()[0], "unready")
		Eventually(status).Should(HavePrefix("2 pods, 2 updated, 1 available, MinimumReplicasUnavailable=False"))
		w.setFate(d, "ready")
		rolledOut(2)
	})

	It("starts no rollout while paused, but scales", func() {
		deploy("replicas: 1")
		rolledOut(1)
		w.patch(d, `spec: {paused: true, replicas: 2}`)
		w.setImage(d, "v2", "ready")
		Eventually(status).Should(Equal("2 pods, 0 updated, 2 available, MinimumReplicasAvailable=True, DeploymentPaused=Unknown"))
		w.patch(d, `spec: {paused: false}`)
		rolledOut(2)
	})

	It("adopts what its orphan deletion left", func() {
		deploy("replicas: 1")
		rolledOut(1)
		pod := w.pods()[0]
		w.remove(d, orphan)
		w.settlesOn()
		deploy("replicas: 1")
		rolledOut(1)
		Expect(w.pods()).To(ConsistOf(HaveField("UID", pod.UID)))
	})

	It("says why its Pods are refused", func() {
		w.patch(w.namespace, `metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}`)
		Eventually(func() error {
			return w.Create(w.ctx, parse[corev1.Pod](`{metadata: {name: probe}, spec: {containers: [{name: app, image: app}]}}`), client.DryRunAll)
		}).ShouldNot(Succeed())
		deploy("replicas: 1")
		Eventually(live(w, d)).Should(HaveField("Status.Conditions", ContainElement(HaveField("Message", ContainSubstring("violates PodSecurity")))))
		w.patch(w.namespace, `metadata: {labels: {pod-security.kubernetes.io/enforce: null}}`)
		rolledOut(1)
	})

	It("does not come back in a namespace that is being deleted", func() {
		deploy("replicas: 2")
		rolledOut(2)
		w.remove(w.namespace, background)
		Eventually(w.exists).WithArguments(w.namespace).Should(BeFalse())
		Expect(w.pods()).To(BeEmpty())
		Expect(history()).To(BeEmpty())
	})
})
