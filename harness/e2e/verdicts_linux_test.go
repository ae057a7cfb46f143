package e2e

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reconform/reconform/reports"
)

const (
	widget      = "{apiVersion: shop.example.test/v1, kind: Widget, metadata: {name: a}}"
	readyWidget = "{apiVersion: shop.example.test/v1, kind: Widget, metadata: {name: a}, status: {ready: true}}"
	widgetChild = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a-c}}"
	widgetCRD   = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.shop.example.test}, spec: {
  group: shop.example.test, scope: Namespaced, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true,
  subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`
)

func sized(size string) string {
	return strings.Replace(widget, "}}", "}, spec: {size: '"+size+"'}}", 1)
}

func sizedChild(size string) string {
	return strings.Replace(widgetChild, "}}", "}, data: {size: '"+size+"'}}", 1)
}

// widgetSuite has one case, which creates a Widget and makes an assert, if one is given. Like most suites, it lets kuttl clean up.
func widgetSuite(traits, assert string, settings ...string) files {
	suite := files{
		"kuttl-test.yaml": fmt.Sprintf("apiVersion: kuttl.dev/v1beta1\nkind: TestSuite\ncrdDir: crds\ntestDirs: [cases]\ncommands: [{command: \"'%s' subject widgets %s\", background: true}]\n%s",
			program("subject"), traits, strings.Join(settings, "\n")),
		"crds/widgets.yaml":           widgetCRD,
		"cases/widget/01-create.yaml": widget,
	}
	if assert != "" {
		suite["cases/widget/01-assert.yaml"] = assert
	}
	return suite
}

var _ = Describe("The verdict of reconform test", Label("verdicts"), func() {
	test := func(suite files, code int, args ...string) *run {
		GinkgoHelper()
		r := prepare(suite, append([]string{"test", "--out", "out"}, args...)...).start()
		Expect(r.wait()).To(Equal(code), r.output())
		return r
	}
	findings := func(r *run) []reports.Finding { return r.report().Perturbation.Findings }
	confirmed := func(text string) OmegaMatcher {
		return ContainElement(And(HaveField("Confirmed", true), HaveField("Failure.Message", ContainSubstring(text))))
	}
	// A true finding is waited out for a whole timeout before it counts as confirmed.
	const short = "--timeout=6"

	It("compares states before kuttl cleans up", func() {
		Expect(findings(test(widgetSuite("fragile", readyWidget), 1, "--perturb=crash", short))).To(And(
			confirmed("a-d is missing"), HaveExactElements(HaveField("ID", "cases/widget:crash:configmaps:1"))))
	})

	DescribeTable("hides a state from the controller until the next step has overwritten it", func(traits string, code int, found OmegaMatcher) {
		suite := widgetSuite(traits, widgetChild)
		suite["cases/widget/01-create.yaml"], suite["cases/widget/02-up.yaml"], suite["cases/widget/03-down.yaml"] = sized("1"), sized("3"), sized("2")
		suite["cases/widget/02-assert.yaml"] = sizedChild("3")
		r := test(suite, code, "--replay=cases/widget:watch-span:widgets.shop.example.test:2", short)
		Expect(r.report().Perturbation.Ran).To(Equal(1))
		Expect(findings(r)).To(found)
	},
		Entry("and finds one that depends on it", "grows", 1, confirmed(`data.size is "2", and "3" after a clean run`)),
		Entry("and passes one that does not", "plain", 0, BeEmpty()),
	)

	It("ends a replay that has rejoined the clean run, unless it is the first of its step", func() {
		suite := widgetSuite("amnesic", readyWidget)
		suite["cases/widget/01-create.yaml"], suite["cases/widget/02-up.yaml"], suite["cases/widget/02-assert.yaml"] = sized("1"), sized("3"), sizedChild("3")
		// Each of the three crashes in the first step would fail the second.
		p := test(suite, 1, "--perturb=crash", "--timeout=3").report().Perturbation
		Expect(p.Ran).To(Equal(4))
		Expect(p.Findings).To(HaveExactElements(And(HaveField("Confirmed", true), HaveField("Failure.Step", "2-up"), HaveField("SameCause", BeEmpty()))))
	})

	twoWidgets := func(traits string) files {
		suite := widgetSuite(traits, readyWidget)
		suite["cases/widget/02-create.yaml"], suite["cases/widget/02-assert.yaml"] = strings.Replace(widget, "name: a", "name: b", 1), strings.Replace(readyWidget, "name: a", "name: b", 1)
		return suite
	}

	DescribeTable("lets the replays of different steps share a run", func(kind string) {
		r := test(twoWidgets("plain"), 0, "--perturb="+kind, "--verbose")
		p, cleanRuns := r.report().Perturbation, 2
		Expect(p.Ran).To(And(Equal(p.Planned), BeNumerically(">", strings.Count(r.output(), "=== cases/widget: kuttl")-cleanRuns)))
	}, Entry("for errors", "error"), Entry("for stale lists", "stale"))

	It("blames the fault of a shared run that fails alone", func() {
		p := test(twoWidgets("fragile"), 1, "--perturb=crash", "--timeout=3").report().Perturbation
		Expect(p.Ran).To(Equal(6))
		Expect(p.Findings).To(HaveExactElements(
			And(HaveField("ID", "cases/widget:crash:configmaps:1"), HaveField("Confirmed", true), HaveField("SameCause", BeEmpty())),
			And(HaveField("ID", "cases/widget:crash:configmaps:3"), HaveField("Confirmed", true), HaveField("SameCause", BeEmpty())),
		))
	})

	It("does not end a replay while an Invariant waits for a later step", func() {
		suite := widgetSuite("plain", readyWidget)
		suite["cases/widget/00-sometime.yaml"] = `{apiVersion: reconform.test/v1alpha1, kind: Invariant, metadata: {name: sized},
			spec: {objects: {apiVersion: v1, kind: ConfigMap, name: a-c}, sometime: "has(object.data)"}}`
		suite["cases/widget/02-up.yaml"], suite["cases/widget/02-assert.yaml"] = sized("3"), sizedChild("3")
		Expect(test(suite, 0, "--perturb=crash").report().Perturbation.Ran).To(Equal(3))
	})

	It("clears a fixed namespace that kuttl never cleans up", func() {
		r := test(widgetSuite("fragile", readyWidget, "namespace: fixed", "startControlPlane: true"), 1, "--perturb=crash", short)
		Expect(findings(r)).To(confirmed("a-d is missing"))
	})

	It("judges an Invariant before kuttl deletes it", func() {
		suite := widgetSuite("slow", readyWidget)
		suite["cases/widget/00-never.yaml"] = `{apiVersion: reconform.test/v1alpha1, kind: Invariant, metadata: {name: no-child},
			spec: {objects: {apiVersion: v1, kind: ConfigMap, name: a-c}, never: "true"}}`
		Expect(test(suite, 1).output()).To(ContainSubstring("the Invariant no-child is Violated"))
	})

	DescribeTable("shows a second clean run that fails", func(flag string) {
		Expect(test(widgetSuite("once", readyWidget), 1, flag, short).output()).To(And(
			ContainSubstring("failed when it was run again"), ContainSubstring("status")))
	}, Entry("before all replays", "--perturb=all"), Entry("before one replay", "--replay=cases/widget:crash:s,configmaps:1"))

	It("decides nothing if the budget lets no replay run", func() {
		r := test(widgetSuite("plain", readyWidget), 2, "--perturb=all", "--budget=1ns")
		Expect(r.report().Incomplete).To(ContainSubstring("no replay ran within the budget"))
		lines := strings.Split(strings.TrimSpace(string(r.Out.Contents())), "\n")
		Expect(lines[len(lines)-1]).To(ContainSubstring("budget"))
	})

	It("waits for a restarted controller to lead again", func() {
		Expect(findings(test(widgetSuite("lease,forgetful", readyWidget), 1, "--perturb=crash", short))).To(confirmed("a-c"))
	})

	DescribeTable("raises no false alarm", func(traits, flag string) {
		p := test(widgetSuite(traits, widgetChild), 0, flag, "--skip-delete").report().Perturbation
		Expect(p.Ran).To(And(BeNumerically(">", 0), Equal(p.Planned)))
	},
		Entry("for a controller with a Lease", "lease", "--perturb=crash"),
		Entry("for one that lists and then watches", "plain", "--perturb=watch"),
	)

	It("warns of a recovered panic and of a hot loop", func() {
		r := test(widgetSuite("panic,hot", readyWidget), 0)
		Expect(named(r.report(), "widget").Warnings).To(ConsistOf(HaveField("Kind", "panic"), HaveField("Kind", "hot-loop")))
		Expect(r.output()).To(And(ContainSubstring("index out of range"), ContainSubstring("status.pass")))
	})

	It("fails on a warning with --strict", func() {
		Expect(named(test(widgetSuite("panic", readyWidget), 1, "--strict").report(), "widget").Failure.Message).To(ContainSubstring("panicked"))
	})

	It("lets the controller see a last step that has no assert", func() {
		Expect(test(widgetSuite("slow,fatal", ""), 1).output()).To(ContainSubstring("exited unexpectedly: exit status 3"))
	})

	It("deletes the namespace of a subject that is started for each case", func() {
		r := test(files{
			"idle.yaml":                 `{name: idle, command: [sleep, "3600"]}`,
			"cases/held/00-create.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: held, finalizers: [example.test/forever]}}",
		}, 1, "cases", "--subject=idle.yaml", "--timeout=3")
		Expect(r.output()).To(ContainSubstring("is held by the finalizer example.test/forever"))
	})
})
