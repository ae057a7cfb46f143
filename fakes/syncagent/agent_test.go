package syncagent

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reconform/reconform/fakes/syncagent/internal/api"
)

func haveFinalizers(n int) OmegaMatcher {
	return And(Not(BeNil()), HaveField("GetFinalizers()", HaveLen(n)))
}

func expectEvent(ctx context.Context, text string) {
	GinkgoHelper()
	Eventually(cluster.List).WithArguments(ctx, api.Events, "default", "").
		Should(ContainElement(HaveField("Object", HaveKeyWithValue("message", ContainSubstring(text)))))
}

// The scenarios hold any agent to the profile. These specs cover what only this one promises.
var _ = Describe("the sync agent", func() {
	It("syncs the entries after one that cannot work", func(ctx context.Context) {
		create(ctx, configMaps, "later", "data: {a: b}")
		create(ctx, tickets, "partly-broken", "spec: {settings: later}")
		eventually(ctx, down(configMaps, "later")).ShouldNot(BeNil())
		expectEvent(ctx, `related entry "broken": on the kcp side, resource gizmos of v1 is not served`)
	})

	It("keeps a related copy until the last primary that uses it goes", func(ctx context.Context) {
		create(ctx, configMaps, "shared", "data: {a: b}")
		create(ctx, tickets, "first", "spec: {settings: shared}")
		create(ctx, tickets, "second", "spec: {settings: shared}")
		eventually(ctx, up(configMaps, "shared")).Should(haveFinalizers(2))
		eventually(ctx, down(configMaps, "shared")).ShouldNot(BeNil())
		before, err := cluster.Get(ctx, down(configMaps, "shared"))
		Expect(err).NotTo(HaveOccurred())

		remove(ctx, up(tickets, "first"))
		Expect(cluster.Get(ctx, down(configMaps, "shared"))).To(HaveField("GetUID()", before.GetUID()))
		remove(ctx, up(tickets, "second"))
		Expect(cluster.Get(ctx, down(configMaps, "shared"))).To(BeNil())
		Expect(cluster.Get(ctx, up(configMaps, "shared"))).To(haveFinalizers(0))
	})

	It("lets go of an origin as soon as the primary stops referring to it", func(ctx context.Context) {
		create(ctx, configMaps, "dropped", "data: {a: b}")
		create(ctx, tickets, "fickle", "spec: {settings: dropped}")
		eventually(ctx, down(configMaps, "dropped")).ShouldNot(BeNil())

		Expect(cluster.Patch(ctx, up(tickets, "fickle"), map[string]any{"spec": nil})).Error().NotTo(HaveOccurred())
		eventually(ctx, up(configMaps, "dropped")).Should(haveFinalizers(0))
		Expect(cluster.Get(ctx, down(configMaps, "dropped"))).To(BeNil())
	})

	It("never takes another primary's copy", func(ctx context.Context) {
		create(ctx, tickets, "owner", "spec: {copy: contested}")
		eventually(ctx, down(cases, "contested")).ShouldNot(BeNil())
		create(ctx, tickets, "rival", "{metadata: {finalizers: ["+api.Finalizer+"]}, spec: {copy: contested}}")
		expectEvent(ctx, "workspace/contested belongs to another primary")

		remove(ctx, up(tickets, "rival"))
		Expect(cluster.Get(ctx, down(cases, "contested"))).To(HaveField("GetAnnotations()", HaveKeyWithValue(api.RemoteName, "owner")))
	})

	It("leaves a workspace alone until it binds the APIExport", func(ctx context.Context) {
		create(ctx, tickets, "early", "metadata: {annotations: {kcp.io/cluster: newcomer}}")
		create(ctx, tickets, "witness", "spec: {}")
		eventually(ctx, down(cases, "witness")).ShouldNot(BeNil())
		Expect(cluster.Get(ctx, up(tickets, "early"))).To(haveFinalizers(0))

		create(ctx, bindings, "newcomer", "{metadata: {annotations: {kcp.io/cluster: newcomer}}, spec: {reference: {export: {name: export}}}}")
		eventually(ctx, cases.Ref("newcomer", "early")).ShouldNot(BeNil())
	})

	It("names a missing flag and an unknown defect", func(ctx context.Context) {
		Expect(Reference().Run(ctx, []string{"--namespace=x"}, "")).To(MatchError(ContainSubstring("--kcp-kubeconfig")))
		Expect(partsWith("typo")).Error().To(MatchError(ContainSubstring(`no defect "typo"`)))
	})
})
