package cluster_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/fakes/cluster"
)

var _ = Describe("In trouble", Ordered, func() {
	const deployment = `{metadata: {name: %s}, spec: {selector: {matchLabels: {app: %[1]s}},
	  template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: app, image: v1}]}}}}`
	var w *world
	var app *appsv1.Deployment
	trouble := &cluster.Trouble{}
	ready := func(n int) OmegaMatcher { return HaveField("Status.ReadyReplicas", BeEquivalentTo(n)) }
	has := func(n int) OmegaMatcher { return HaveField("Status.Replicas", BeEquivalentTo(n)) }
	var isApp func(types.UID) bool
	BeforeAll(func() {
		DeferCleanup(runFakes, cluster.Options{})
		runFakes(cluster.Options{Trouble: trouble})
	})
	BeforeEach(func() {
		w = newWorld(apiserver)
		DeferCleanup(w.remove, w.namespace, background)
		DeferCleanup(trouble.StrikePods, cluster.PodTrouble{})
		app = create[appsv1.Deployment](w, deployment, "app")
		// The fakes call isApp while a patch decodes into app, so it reads a copy.
		appUID := app.UID
		isApp = func(uid types.UID) bool { return uid == appUID }
		Eventually(live(w, app)).Should(ready(1))
	})

	It("keeps only the chosen workload's Pods from being ready, until they recover", func() {
		trouble.StrikePods(cluster.PodTrouble{Strikes: isApp})
		other := create[appsv1.Deployment](w, deployment, "other")
		Eventually(live(w, app)).Should(ready(0))
		Eventually(live(w, other)).Should(ready(1))
		trouble.StrikePods(cluster.PodTrouble{})
		Eventually(live(w, app)).Should(ready(1))
	})

	It("can spare the Pods that have started", func() {
		trouble.StrikePods(cluster.PodTrouble{OnlyNew: true, Strikes: isApp})
		w.patch(app, `{"spec": {"replicas": 3}}`)
		Eventually(live(w, app)).Should(And(has(3), ready(1)))
	})

	It("spares the Pods that start after a crash", func() {
		trouble.StrikePods(cluster.PodTrouble{Crash: true, Strikes: isApp})
		Eventually(live(w, app)).Should(ready(0))
		w.patch(app, `{"spec": {"replicas": 3}}`)
		Eventually(live(w, app)).Should(And(has(3), ready(2)))
	})

	It("collects garbage only once the delay has ended", func() {
		owner := w.add("ConfigMap", "owner")
		dependent := w.add("ConfigMap", "dependent", ownedBy(owner))
		trouble.DelayGarbage(true)
		w.remove(owner, background)
		// The fakes have seen the deletion by the time that they have dealt with a later write.
		w.patch(app, `{"spec": {"replicas": 2}}`)
		Eventually(live(w, app)).Should(ready(2))
		Expect(w.exists(dependent)).To(BeTrue())
		trouble.DelayGarbage(false)
		Eventually(w.exists).WithArguments(dependent).Should(BeFalse())
	})
})
