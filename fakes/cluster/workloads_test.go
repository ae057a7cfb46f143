package cluster_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var _ = Describe("Workloads", func() {
	var w *world
	BeforeEach(func() { w = newWorld(apiserver) })

	It("replaces no Pod whose owner's deletion its watch has yet to report", func() {
		set := create[appsv1.ReplicaSet](w, `{metadata: {name: web}, spec: {%s}}`,
			strings.Replace(webPods, "{labels:", fmt.Sprintf("{finalizers: [%s], labels:", hold), 1))
		Eventually(live(w, set)).Should(HaveField("Status.ReadyReplicas", BeEquivalentTo(1)))
		release := wire.hold("replicasets")
		w.remove(set, foreground)
		w.remove(&w.pods()[0], background) // as the garbage collector does
		Eventually(wire.in).WithArguments(w.namespace.Name).Should(ContainElement("GET replicasets/web"))
		release()
		w.settlesOn("web waits for foregroundDeletion")
		Expect(w.pods()).To(HaveLen(1))
		w.release(&w.pods()[0])
		w.settlesOn()
	})

	Describe("a StatefulSet", func() {
		var set *appsv1.StatefulSet
		status := func() (string, error) {
			now, err := live(w, set)()
			s := now.Status
			return fmt.Sprintf("observed %t, %d pods, %d ready, %d updated, one revision %t",
				s.ObservedGeneration == now.Generation, s.Replicas, s.ReadyReplicas, s.UpdatedReplicas, s.CurrentRevision == s.UpdateRevision), err
		}

		It("starts in order with bound claims, updates down to its partition, and scales down", func() {
			set = create[appsv1.StatefulSet](w, `{metadata: {name: db, annotations: {reconform.test/pods: unready}}, spec: {replicas: 3, %s,
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}`, webPods)
			Eventually(status).Should(Equal("observed true, 1 pods, 0 ready, 1 updated, one revision true"))
			w.setFate(set, "null")
			Eventually(status).Should(Equal("observed true, 3 pods, 3 ready, 3 updated, one revision true"))
			claim := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: "data-db-2"}}
			Expect(live(w, claim)()).To(HaveField("Status.Phase", corev1.ClaimBound))

			w.patch(set, `spec: {updateStrategy: {rollingUpdate: {partition: 2}}}`)
			w.setImage(set, "v2", "ready")
			Eventually(status).Should(Equal("observed true, 3 pods, 3 ready, 1 updated, one revision false"))
			w.remove(&w.pods()[0], background)
			Eventually(w.running).Should(HaveExactElements("v1 ready", "v1 ready", "v2 ready"))

			w.patch(set, `spec: {replicas: 2, updateStrategy: {rollingUpdate: {partition: 0}}}`)
			Eventually(status).Should(Equal("observed true, 2 pods, 2 ready, 2 updated, one revision true"))
			Expect(w.pods()).To(HaveExactElements(HaveField("Name", "db-0"), HaveField("Name", "db-1")))
			Expect(w.exists(claim)).To(BeTrue())
		})

		It("stops at a failing Pod, until that is deleted", func() {
			set = create[appsv1.StatefulSet](w, `{metadata: {name: db}, spec: {replicas: 2, %s}}`, webPods)
			Eventually(status).Should(Equal("observed true, 2 pods, 2 ready, 2 updated, one revision true"))
			w.setImage(set, "v2", "failed")
			Eventually(status).Should(Equal("observed true, 2 pods, 1 ready, 1 updated, one revision false"))
			Expect(w.running()).To(HaveExactElements("v1 ready", "v2 CrashLoopBackOff"))
			w.setImage(set, "v3", "ready")
			Eventually(status).Should(Equal("observed true, 2 pods, 1 ready, 0 updated, one revision false"))
			Expect(w.running()).To(HaveExactElements("v1 ready", "v2 CrashLoopBackOff"))
			w.remove(&w.pods()[1], background)
			Eventually(w.running).Should(HaveExactElements("v3 ready", "v3 ready"))
		})

		It("takes over the Pods of its predecessor, and knows that they are outdated", func() {
			const manifest = `{metadata: {name: db}, spec: {updateStrategy: {type: OnDelete}, %s}}`
			set = create[appsv1.StatefulSet](w, manifest, webPods)
			Eventually(w.running).Should(ConsistOf("v1 ready"))
			w.remove(set, orphan)
			w.settlesOn()
			set = create[appsv1.StatefulSet](w, manifest, strings.Replace(webPods, "v1", "v2", 1))
			Eventually(status).Should(Equal("observed true, 1 pods, 1 ready, 0 updated, one revision true"))
		})

		It("with OnDelete, updates only a Pod that is deleted", func() {
			set = create[appsv1.StatefulSet](w, `{metadata: {name: db}, spec: {replicas: 2, podManagementPolicy: Parallel, updateStrategy: {type: OnDelete}, %s}}`, webPods)
			Eventually(status).Should(Equal("observed true, 2 pods, 2 ready, 2 updated, one revision true"))
			w.setImage(set, "v2", "ready")
			Eventually(status).Should(Equal("observed true, 2 pods, 2 ready, 0 updated, one revision false"))
			w.remove(&w.pods()[0], background)
			Eventually(w.running).Should(HaveExactElements("v2 ready", "v1 ready"))
		})
	})

	It("runs a DaemonSet on one node", func() {
		set := create[appsv1.DaemonSet](w, `{metadata: {name: agent}, spec: {%s}}`, webPods)
		Eventually(live(w, set)).Should(HaveField("Status", appsv1.DaemonSetStatus{
			ObservedGeneration: 1, DesiredNumberScheduled: 1, CurrentNumberScheduled: 1, UpdatedNumberScheduled: 1, NumberReady: 1, NumberAvailable: 1,
		}))
		w.setImage(set, "v2", "unready")
		Eventually(live(w, set)).Should(HaveField("Status", appsv1.DaemonSetStatus{
			ObservedGeneration: 2, DesiredNumberScheduled: 1, CurrentNumberScheduled: 1, UpdatedNumberScheduled: 1, NumberUnavailable: 1,
		}))
		Expect(w.running()).To(ConsistOf("v2 Running"))
	})

	It("replaces a Pod that is relabelled out of a ReplicaSet, and lets it live", func() {
		create[appsv1.ReplicaSet](w, `{metadata: {name: web}, spec: {%s}}`, webPods)
		Eventually(w.running).Should(ConsistOf("v1 ready"))
		pod := &w.pods()[0]
		w.patch(pod, `metadata: {labels: {app: quarantine}}`)
		Eventually(w.running).Should(ConsistOf("v1 ready", "v1 ready"))
		Expect(live(w, pod)()).To(HaveField("OwnerReferences", BeEmpty()))
	})

	Describe("a Job", func() {
		var job *batchv1.Job
		run := func(fate, spec string) {
			GinkgoHelper()
			job = create[batchv1.Job](w, `{metadata: {name: task, annotations: {reconform.test/pods: %s}},
  spec: {template: {spec: {restartPolicy: OnFailure, containers: [{name: app, image: v1}]}}, %s}}`, fate, spec)
		}
		status := func() (string, error) {
			now, err := live(w, job)()
			s := now.Status
			line := fmt.Sprintf("%d active, %d succeeded[%s], %d failed", s.Active, s.Succeeded, s.CompletedIndexes, s.Failed)
			for _, c := range s.Conditions {
				line += fmt.Sprintf(", %s=%s", c.Type, c.Status)
			}
			return line, err
		}
		const complete = ", SuccessCriteriaMet=True, Complete=True"

		DescribeTable("ends", func(fate, spec, want string) {
			run(fate, spec)
			Eventually(status).Should(Equal(want))
		},
			Entry("complete", "ready", "", "0 active, 1 succeeded[], 0 failed"+complete),
			Entry("after its completions", "ready", "completions: 3, parallelism: 2", "0 active, 3 succeeded[], 0 failed"+complete),
			Entry("as a work queue", "ready", "parallelism: 2", "0 active, 2 succeeded[], 0 failed"+complete),
			Entry("with every index", "ready", "completions: 4, parallelism: 3, completionMode: Indexed", "0 active, 4 succeeded[0-3], 0 failed"+complete),
			Entry("failed", "failed", "", "0 active, 0 succeeded[], 1 failed, FailureTarget=True, Failed=True"),
		)

		It("tries seven Pods by default, without Kubernetes' ten minutes of waiting", func() {
			job = create[batchv1.Job](w, `{metadata: {name: task, annotations: {reconform.test/pods: failed}},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: v1}]}}}}`)
			Eventually(status).Should(Equal("0 active, 0 succeeded[], 7 failed, FailureTarget=True, Failed=True"))
			Expect(w.pods()).To(HaveLen(7))
		})

		It("runs while held back, is suspended and resumed, and completes when let go", func() {
			run("unready", "")
			Eventually(status).Should(Equal("1 active, 0 succeeded[], 0 failed"))
			w.patch(job, `spec: {suspend: true}`)
			Eventually(status).Should(Equal("0 active, 0 succeeded[], 0 failed, Suspended=True"))
			w.setFate(job, "ready")
			w.patch(job, `spec: {suspend: false}`)
			Eventually(status).Should(Equal("0 active, 1 succeeded[], 0 failed, Suspended=False" + complete))
		})
	})

	Describe("a Pod", func() {
		const containers = `containers: [{name: app, image: v1}]`
		DescribeTable("meets its fate", func(fate, restartPolicy, want string) {
			create[corev1.Pod](w, `{metadata: {name: pod, annotations: {reconform.test/pods: %s}}, spec: {restartPolicy: %s, %s}}`, fate, restartPolicy, containers)
			Eventually(w.running).Should(ConsistOf("v1 " + want))
		},
			Entry(nil, "ready", "Never", "ready"),
			Entry(nil, "unready", "Always", "Running"),
			Entry(nil, "failed", "Always", "CrashLoopBackOff"),
			Entry(nil, "failed", "Never", "Failed"),
			Entry(nil, "succeeded", "Never", "Succeeded"),
		)

		It("is held back by a mistyped fate, which it names", func() {
			pod := create[corev1.Pod](w, `{metadata: {name: pod, annotations: {reconform.test/pods: unredy}}, spec: {%s}}`, containers)
			Eventually(live(w, pod)).Should(HaveField("Status.Message", ContainSubstring(`"unredy", and must be ready, unready`)))
			Expect(w.running()).To(ConsistOf("v1 Running"))
			Expect(warnings).To(gbytes.Say("unredy"))
		})

		It("waits for its readiness gate, and keeps a status that a test writes", func() {
			pod := create[corev1.Pod](w, `{metadata: {name: pod}, spec: {readinessGates: [{conditionType: example.com/gate}], %s}}`, containers)
			Eventually(w.running).Should(ConsistOf("v1 Running"))
			write := func(kind corev1.PodConditionType, status corev1.ConditionStatus) {
				patch := fmt.Appendf(nil, `{"status": {"conditions": [{"type": %q, "status": %q}]}}`, kind, status)
				Expect(w.Status().Patch(w.ctx, pod, client.RawPatch("application/strategic-merge-patch+json", patch))).To(Succeed())
			}
			write("example.com/gate", corev1.ConditionTrue)
			Eventually(w.running).Should(ConsistOf("v1 ready"))
			write(corev1.PodReady, corev1.ConditionFalse)
			create[corev1.Pod](w, `{metadata: {name: sentinel}, spec: {containers: [{name: app, image: v2}]}}`)
			Eventually(w.running).Should(ConsistOf("v1 Running", "v2 ready"))
		})

		It("does not sit out its grace period on a node", func() {
			pod := create[corev1.Pod](w, `{metadata: {name: pod}, spec: {nodeName: node, terminationGracePeriodSeconds: 3600, %s}}`, containers)
			w.remove(pod, background)
			w.settlesOn()
		})
	})

	Describe("a Service", func() {
		endpoints := func() (lines []string) {
			var list discoveryv1.EndpointSliceList
			Expect(w.List(w.ctx, &list, client.MatchingLabels{discoveryv1.LabelServiceName: "web"})).To(Succeed())
			for _, slice := range list.Items {
				for _, e := range slice.Endpoints {
					lines = append(lines, fmt.Sprintf("%s:%d ready=%t", e.Addresses[0], *slice.Ports[0].Port, *e.Conditions.Ready))
				}
			}
			return lines
		}
		legacy := func() *unstructured.Unstructured {
			return parse[unstructured.Unstructured](`{apiVersion: v1, kind: Endpoints, metadata: {name: web}}`)
		}

		It("lists its Pods by their ports and readiness, until it goes", func() {
			service := create[corev1.Service](w, `{metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80, targetPort: http}]}}`)
			const pod = `{metadata: {name: %s, labels: {app: %s}}, spec: {containers: [{name: app, image: v1, ports: [{name: http, containerPort: %d}]}]}}`
			a, b := create[corev1.Pod](w, pod, "a", "web", 8080), create[corev1.Pod](w, pod, "b", "web", 9090)
			create[corev1.Pod](w, pod, "c", "other", 8080)
			Eventually(w.running).Should(HaveEach("v1 ready"))
			w.setFate(a, "ready")
			w.setFate(b, "unready")
			Eventually(endpoints).Should(ConsistOf(a.Status.PodIP+":8080 ready=true", b.Status.PodIP+":9090 ready=false"))
			Expect(a.Status.PodIP).NotTo(Equal(b.Status.PodIP))

			w.remove(b, background)
			Eventually(endpoints).Should(ConsistOf(a.Status.PodIP + ":8080 ready=true"))
			Eventually(live(w, legacy())).Should(HaveField("Object", HaveKeyWithValue("subsets",
				ConsistOf(HaveKeyWithValue("addresses", ConsistOf(HaveKeyWithValue("ip", a.Status.PodIP)))))))
			w.remove(service, background)
			Eventually(endpoints).Should(BeEmpty())
			Eventually(w.exists).WithArguments(legacy()).Should(BeFalse())
		})

		It("leaves a test's own endpoints alone", func() {
			own := create[unstructured.Unstructured](w, `{apiVersion: v1, kind: Endpoints, metadata: {name: web}, subsets: [{addresses: [{ip: 192.0.2.1}]}]}`)
			create[discoveryv1.EndpointSlice](w, `{metadata: {name: own, labels: {kubernetes.io/service-name: web}},
  addressType: IPv4, ports: [{port: 81}], endpoints: [{addresses: [192.0.2.1], conditions: {ready: true}}]}`)
			create[corev1.Service](w, `{metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}`)
			d := create[appsv1.Deployment](w, `{metadata: {name: web}, spec: {%s}}`, webPods)
			Eventually(live(w, d)).Should(HaveField("Status.ReadyReplicas", BeEquivalentTo(1)))
			Eventually(endpoints).Should(ConsistOf("192.0.2.1:81 ready=true", HaveSuffix(":80 ready=true")))
			Expect(live(w, legacy())()).To(HaveField("Object", own.Object))
		})
	})
})
