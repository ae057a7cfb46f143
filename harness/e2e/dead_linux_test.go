package e2e

import (
	"regexp"
	"slices"
	"strings"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reconform/reconform/reports"
)

// manyFields gives a plan in which one error is less than a tenth of the histories.
const manyFields = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.shop.example.test}
spec:
  group: shop.example.test
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {size: {type: string, enum: [a, b, c, d]}, a: {type: integer}, b: {type: integer}, c: {type: integer}}}
          status: {type: object, x-kubernetes-preserve-unknown-fields: true}
`

// kill ends those of the run's own processes that run a program.
func (r *run) kill(program string) {
	GinkgoHelper()
	killed := 0
	for pid, line := range r.processes() {
		if strings.Contains(line, "/"+program+" ") && syscall.Kill(pid, syscall.SIGKILL) == nil {
			killed++
		}
	}
	Expect(killed).NotTo(BeZero(), "the run has no "+program)
}

var progress = regexp.MustCompile(`(\d+) of (\d+) histories.* [1-9]\d* to confirm`)

// onlyConfirms reports whether all histories have run, and a suspicion is left.
func (r *run) onlyConfirms() bool {
	return slices.ContainsFunc(progress.FindAllStringSubmatch(r.output(), -1), func(m []string) bool { return m[1] == m[2] })
}

var _ = Describe("A check whose control plane dies", Label("dead"), func() {
	start := func(traits string, args ...string) *run {
		GinkgoHelper()
		input := files{"deploy/op.yaml": widgetOperator(traits, manyFields), "config/samples/widget.yaml": widget}
		input["reconform.yaml"] = "realTime: true\n" // Only a real wait leaves the time to kill a program in the middle of it.
		return prepare(input, append([]string{"check", "--bin", program("subject"), "--out=out", "--budget=10m"}, args...)...).start()
	}

	It("lets no error refute a suspected bug, and confirms it on another plane", func() {
		// The operator does not watch its children, so the confirmation waits in vain for a deleted one to come back.
		r := start("plain", "--check=drift", "--patience=1s", "--parallel=2")
		Eventually(r.onlyConfirms).Should(BeTrue())
		r.kill("kube-apiserver")
		Expect(r.wait()).To(Equal(1), r.output())
		report := got(reports.Read(r.path("out/report.json")))
		Expect(report.Findings).To(ContainElement(HaveField("Level", reports.Bug)))
		Expect(report.Coverage.Errors).To(ContainElement(ContainSubstring("kube-apiserver died")))
		r.expectNothingLeft()
	})

	It("keeps the bug that it has confirmed, goes on with another plane, and names the death", func() {
		r := start("panic", "--check=panic", "--parallel=1", "--patience=1s")
		r.awaitOutput(`\nbug +panic`)
		r.kill("etcd")
		Expect(r.wait()).To(Equal(1), r.output())
		report := got(reports.Read(r.path("out/report.json")))
		Expect(report.Coverage.Ran).To(Equal(report.Coverage.Planned), "the history that it struck is run again")
		Expect(report.Coverage.Errors).To(ContainElement(ContainSubstring("etcd died")))
		Expect(r.output()).To(And(ContainSubstring("etcd died"), Not(ContainSubstring("ran out"))))
		r.expectNothingLeft()
	})
})
