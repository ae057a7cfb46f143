package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"strings"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/reports"
)

// complain is the widgets controller with the trait vocal. It logs every Secret of the cluster,
// buries that under lines about another case, and says only in an Event why it does nothing.
func (c *widgets) complain(ctx context.Context, widget *unstructured.Unstructured) error {
	if widget.GetName() == "bomb" {
		debug.SetTraceback("all")
		var counts map[string]int
		counts[widget.GetName()]++ //nolint:staticcheck // The panic is the point.
	}
	for _, secret := range must(c.core.CoreV1().Secrets("").List(ctx, metav1.ListOptions{})).Items {
		fmt.Printf("%s/%s: read %s with password=%s\n", widget.GetNamespace(), widget.GetName(), secret.Name, secret.Data["password"])
	}
	fmt.Print(strings.Repeat("rc-abcdefgh/other: reconciled\n", 300))
	_, err := c.core.CoreV1().Events(widget.GetNamespace()).Create(ctx, &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{GenerateName: "widget-"},
		InvolvedObject: corev1.ObjectReference{Kind: "Widget", Namespace: widget.GetNamespace(), Name: widget.GetName()},
		Type:           corev1.EventTypeWarning, Reason: "NoIssuer", Message: "no issuer for " + widget.GetName(),
	}, metav1.CreateOptions{})
	return err
}

func secretWith(name, password string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: Secret\nmetadata: {name: %s, namespace: default}\nstringData: {password: %s}\n", name, password)
}

func widgetNamed(name, text string) string { return strings.Replace(text, "name: a", "name: "+name, 1) }

var _ = Describe("The explanation of a failure", Label("explanations"), func() {
	Context("under a shared controller", Ordered, ContinueOnFailure, func() {
		var report *reports.Report
		var everything string
		var r *run
		long := strings.Repeat("0123456789", 100)
		failure := func(name string) *reports.Failure { return named(report, name).Failure }

		BeforeAll(func() {
			suite := widgetSuite("vocal", "", "manifestDirs: [manifests]", "timeout: 6", "parallel: 8", "reportFormat: XML")
			delete(suite, "cases/widget/01-create.yaml")
			suite["manifests/secrets.yaml"] = secretWith("installed", "from-a-manifest")
			for _, name := range []string{"rabbitmq", "orders"} {
				suite["cases/"+name+"/01-create.yaml"] = secretWith("own-"+name, "made-by-"+strings.ToUpper(name)) + "---\n# The input.\n" + widgetNamed(name, widget)
				suite["cases/"+name+"/01-assert.yaml"] = widgetNamed(name, readyWidget)
			}
			suite["cases/rabbitmq/00-secret.yaml"] = secretWith("product", "rabbitmq")
			suite["cases/script/01-assert.yaml"] = "apiVersion: kuttl.dev/v1beta1\nkind: TestAssert\ncommands:\n- script: 'test -e \"$HOME/ran\" && sleep 60; touch \"$HOME/ran\"; echo 2 of 3 are ready; false'"
			suite["cases/long/01-create.yaml"] = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}"
			suite["cases/long/01-assert.yaml"] = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {text: '" + long + "'}}"
			r = prepare(suite, "test", "--out", "out").start()
			Expect(r.wait()).To(Equal(1), r.output())
			report, everything = r.report(), r.output()
			for _, name := range append([]string{"../kuttl-report.xml"}, reportFiles...) {
				everything += string(got(os.ReadFile(r.path("out/" + name))))
			}
		})

		It("hides the Secrets of other cases and of the manifests", func() {
			Expect(everything).To(ContainSubstring("read installed with password=[redacted]"))
			Expect(everything).NotTo(MatchRegexp(`from-a-manifest|made-by-|password=rabbitmq`))
		})

		It("leaves paths and names that hold a Secret's value", func() {
			Expect(failure("rabbitmq").Message).To(HavePrefix("cases/rabbitmq/01-assert.yaml:1: Widget rabbitmq: status"))
		})

		It("shows the case's own lines, and says that the log is shared", func() {
			Expect(failure("orders")).To(And(HaveField("SharedLog", true), HaveField("Log", HaveEach(ContainSubstring("/orders: read")))))
		})

		It("says what the controller reported, and groups the failures that share it", func() {
			Expect(failure("orders").Message).To(HaveSuffix("the controller reported:\n  Warning Event NoIssuer, on Widget orders: no issuer for orders"))
			Expect(everything).To(ContainSubstring("The next 2 failures share a cause:\n    Warning Event NoIssuer, on Widget: no issuer for <name>"))
		})

		It("heads a script's failure with its own output", func() {
			Expect(failure("script").Message).To(Equal("cases/script/01-assert.yaml:4: the script failed: 2 of 3 are ready"))
		})

		It("is also in the file that kuttl writes for reportFormat: XML", func() {
			Expect(os.ReadFile(r.path("kuttl-report.json"))).To(ContainSubstring("no issuer for orders"))
		})

		It("keeps a long value whole", func() {
			Expect(failure("long").Values).To(ConsistOf(HaveField("Expected", ContainSubstring(long))))
		})
	})

	It("leads with a panic and the controller's own frame, and is written though nobody reads the output", func() {
		suite := widgetSuite("vocal", widgetNamed("bomb", readyWidget))
		suite["cases/widget/01-create.yaml"] = widgetNamed("bomb", widget)
		r := prepare(suite, "test", "--out", "out")
		r.cmd.Path, r.cmd.Args = got(exec.LookPath("sh")), append([]string{"sh", "-c", `{ "$@" 2>&1; echo $? >status; } | true`, "sh"}, r.cmd.Args...)
		r.start().wait()
		Expect(os.ReadFile(r.path("status"))).To(BeEquivalentTo("1\n"), "%d would be SIGPIPE", 128+syscall.SIGPIPE)
		Expect(named(r.report(), "widget").Failure.Message).To(MatchRegexp(
			`^panic: assignment to entry in nil map\n  in its own code: \S+\(\*widgets\)\.complain \(\S+explanations_linux_test.go:\d+\)\n(?s:.*)exited unexpectedly`))
	})

	It("leaves no earlier report when nothing is selected", func() {
		suite := widgetSuite("vocal", "")
		suite["out/report.json"] = greenReport
		r := prepare(suite, "test", "--out", "out", "--test", "nothing").start()
		Expect(r.wait()).To(Equal(2))
		Expect(os.ReadDir(r.path("out"))).To(BeEmpty())
	})
})
