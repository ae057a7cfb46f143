package cluster_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/internal/walltime/walltimetest"
)

var _ = Describe("With a clock that jumps", Ordered, func() {
	const (
		day     = 24 * time.Hour
		jobPods = `template: {spec: {restartPolicy: Never, containers: [{name: app, image: v1}]}}`
	)
	var w *world
	clock := &walltimetest.Clock{}
	BeforeAll(func() {
		DeferCleanup(runFakes, cluster.Options{})
		runFakes(cluster.Options{Clock: clock})
	})
	BeforeEach(func() {
		w = newWorld(apiserver)
		DeferCleanup(clock.SetBack)
		DeferCleanup(w.remove, w.namespace, background)
	})
	onTheClock := func() OmegaMatcher { return BeTemporally("~", clock.Now(), time.Hour) }

	It("starts a CronJob's Job", func() {
		cronJob := create[batchv1.CronJob](w, `{metadata: {name: yearly}, spec: {schedule: "@yearly", jobTemplate: {spec: {%s}}}}`, jobPods)
		later := create[batchv1.Job](w, `{metadata: {name: later}, spec: {%s}}`, jobPods)
		Eventually(live(w, later)).Should(HaveField("Status.CompletionTime", Not(BeNil())))
		clock.Jump(366 * day)
		Eventually(live(w, cronJob)).Should(HaveField("Status.LastSuccessfulTime", HaveValue(HaveField("Time", onTheClock()))))
	})

	It("deletes a Job when its time to live is over, and not before", func() {
		job := create[batchv1.Job](w, `{metadata: {name: once}, spec: {ttlSecondsAfterFinished: 172800, %s}}`, jobPods)
		Eventually(live(w, job)).Should(HaveField("Status.CompletionTime", Not(BeNil())))
		clock.Jump(day)
		w.settlesOn("once")
		clock.Jump(day)
		w.settlesOn()
	})

	It("stamps conditions, and lets a rollout pass its deadline", func() {
		clock.Jump(day)
		budget := create[policyv1.PodDisruptionBudget](w, `{metadata: {name: web}, spec: {minAvailable: 1}}`)
		d := create[appsv1.Deployment](w, `{metadata: {name: web, annotations: {reconform.test/pods: unready}}, spec: {%s}}`, webPods)
		stamped := And(Not(BeEmpty()), HaveEach(HaveField("LastTransitionTime.Time", onTheClock())))
		Eventually(live(w, d)).Should(And(HaveField("Status.Replicas", int32(1)), HaveField("Status.Conditions", stamped)))
		Eventually(live(w, budget)).Should(HaveField("Status.Conditions", stamped))
		Expect(w.pods()).To(ConsistOf(HaveField("Status.Conditions", stamped)))
		clock.Jump(10 * time.Minute)
		Eventually(live(w, d)).Should(HaveField("Status.Conditions", ContainElement(HaveField("Reason", "ProgressDeadlineExceeded"))))
	})
})
