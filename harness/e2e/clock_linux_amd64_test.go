package e2e

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reconform/reconform/reports"
)

const oldChild = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a-old}}"

func clockObject(rest string) string {
	return "{apiVersion: reconform.test/v1alpha1, kind: Clock, metadata: {name: clock}, " + rest + "}"
}

func advance(length string) string { return clockObject("spec: {advance: '" + length + "'}") }

// withTimeout is an assert file.
func withTimeout(seconds int, object string) string {
	return fmt.Sprintf("{apiVersion: kuttl.dev/v1beta1, kind: TestAssert, timeout: %d}\n---\n%s", seconds, object)
}

// The controllers' timers are longer than the suite's patience, so no spec passes in real time.
var _ = Describe("The clock", Label("clock"), func() {
	start := func(input files, args ...string) *run { return prepare(input, append(args, "--out=out")...).start() }
	ends := func(r *run, code int) *reports.Report {
		GinkgoHelper()
		Expect(r.wait()).To(Equal(code), r.output())
		return r.report()
	}
	moved := HaveField("Clock", Equal(&reports.Clock{Moved: true}))

	It("gives a controller an hour to recover in a replay, and no more", func() {
		replay := func(traits string) *run {
			return start(widgetSuite(traits, readyWidget), "test", "--replay=cases/widget:error-500:configmaps:1", "--timeout=20")
		}
		for _, traits := range []string{"backoff", "resync"} {
			By("passing one with " + traits)
			Expect(ends(replay(traits), 0)).To(And(moved, HaveField("Perturbation.Ran", 1)))
		}
		By("blaming one that never tries again")
		Expect(ends(replay("givesup"), 1).Perturbation.Findings).To(HaveExactElements(HaveField("Confirmed", true)))
	})

	It("leaves real waits, and says so, if a controller is no Go program", func() {
		suite := widgetSuite("givesup", readyWidget)
		suite["kuttl-test.yaml"] = strings.Replace(suite["kuttl-test.yaml"], "commands: [",
			`commands: [{script: "kubectl get namespaces; exec sleep 3600", background: true}, `, 1)
		replayed := start(suite, "test", "--replay=cases/widget:error-500:configmaps:1", "--timeout=5")
		suite["cases/widget/02-wait.yaml"] = advance("1h")
		advanced := start(suite, "test")

		report := ends(replayed, 1)
		Expect(report.Clock).To(HaveField("Reason", ContainSubstring("not a Go program")))
		Expect(report.Perturbation.Findings).To(HaveExactElements(
			HaveField("Failure.Message", ContainSubstring("had 5s to recover, in real time"))))
		Expect(named(ends(advanced, 1), "widget").Failure.Message).To(ContainSubstring("cannot be moved: it is not a Go program"))
	})

	It("is advanced by a Clock, again and again, and for that case alone", func() {
		suite := widgetSuite("ages", widgetChild)
		maps.Copy(suite, files{
			"cases/widget/02-wait.yaml":   advance("3m"),
			"cases/widget/02-errors.yaml": oldChild,
			"cases/widget/03-wait.yaml":   advance("3m"),
			"cases/widget/03-assert.yaml": oldChild + "\n---\n" + clockObject("status: {advanced: 6m}"),
			"cases/widget/04-wait.yaml":   advance("48h"),

			"cases/wrong/00-wait.yaml": advance("-1h"),

			// It runs after the first case, and its Widget is as new to the shell as to the controller.
			"cases/x-later/01-create.yaml": widget,
			"cases/x-later/01-assert.yaml": readyWidget,
			"cases/x-later/02-errors.yaml": oldChild,
			"cases/x-later/03-wait.yaml":   advance("1s"),
			"cases/x-later/03-assert.yaml": fmt.Sprintf(`{apiVersion: kuttl.dev/v1beta1, kind: TestAssert, assertAll: [{celExpr: %q}],
				resourceRefs: [{apiVersion: shop.example.test/v1, kind: Widget, name: a, ref: a}]}`,
				fmt.Sprintf("timestamp(a.metadata.creationTimestamp) < timestamp('%s')", time.Now().Add(time.Hour).Format(time.RFC3339))),
		})
		report := ends(start(suite, "test", "--parallel=1"), 1)
		Expect(results(report)).To(Equal(map[string]reports.Result{"widget": reports.Pass, "wrong": reports.Fail, "x-later": reports.Pass}))
		Expect(named(report, "wrong").Failure.Message).To(ContainSubstring("spec.advance is -1h; it must be positive"))
	})

	It("is advanced under up by each kubectl apply, unless another case would feel it", func() {
		script := `kubectl create namespace kuttl-case-a; cd cases
			for i in 1 2; do kubectl apply -n kuttl-case-a -f clock.yaml; done
			kubectl get -n kuttl-case-a clock clock -o 'jsonpath=advanced by {.status.advanced}'
			kubectl create namespace kuttl-case-b
			kubectl apply -n kuttl-case-a -f clock.yaml`
		r := prepare(files{"cases/clock.yaml": "---\n" + advance("90m")}, "up", "--profile=applyset", "--", "sh", "-ec", script).start()
		Expect(r.wait()).To(Equal(1), r.output())
		Expect(r.output()).To(And(
			ContainSubstring("advanced by 3h"), ContainSubstring("also pass for the case in the namespace kuttl-case-b")))
	})

	It("is fast-forwarded for cases that share a controller, and a timeout counts on it", func() {
		suite := widgetSuite("ages", withTimeout(330, oldChild))
		suite["cases/hasty/01-create.yaml"], suite["cases/hasty/01-assert.yaml"] = widget, withTimeout(270, oldChild)
		suite["cases/held/00-create.yaml"] = "{apiVersion: v1, kind: ConfigMap, metadata: {name: held, finalizers: [example.test/forever]}}"
		suite["cases/held/01-delete.yaml"] = `{apiVersion: kuttl.dev/v1beta1, kind: TestStep,
			delete: [{apiVersion: v1, kind: ConfigMap, name: held}]}`
		suite["cases/held/01-assert.yaml"] = withTimeout(300, widget)
		report := ends(start(suite, "test", "--fast-forward"), 1)
		Expect(named(report, "held").Failure.Message).To(ContainSubstring("timed out waiting for resource deletion"))
		Expect(report).To(moved)
		Expect(results(report)).To(Equal(map[string]reports.Result{"widget": reports.Pass, "hasty": reports.Fail, "held": reports.Fail}))
	})

	It("is fast-forwarded or advanced for a scenario whose own subject reads the wall time", func() {
		subjectFile := fmt.Sprintf("{name: s, command: [%q, subject, widgets, ages], confine: true}", program("subject"))
		input := files{
			"subject.yaml":                 subjectFile,
			"shop/profile.yaml":            "{install: [../widgets.yaml]}",
			"widgets.yaml":                 widgetCRD,
			"shop/waits/01-create.yaml":    widget,
			"shop/waits/01-assert.yaml":    withTimeout(330, oldChild),
			"shop/advances/01-create.yaml": widget,
			"shop/advances/02-wait.yaml":   advance("6m"),
			"shop/advances/02-assert.yaml": oldChild,
		}
		Expect(ends(start(input, "run", "--scenarios=shop", "--subject=subject.yaml", "--fast-forward"), 0)).To(moved)
	})

	It("does what the guide's example says", func() {
		guide := got(os.ReadFile("../../docs/testing-your-controller.md"))
		m := regexp.MustCompile("(?s)## Letting time pass.*?```sh\n(.*?)```").FindStringSubmatch(string(guide))
		Expect(m).NotTo(BeNil())
		r := typed(m[1])
		Expect(r.wait()).To(Equal(0), r.output())
	})
})
