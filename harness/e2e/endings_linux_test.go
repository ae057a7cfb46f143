package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reconform/reconform/reports"
)

// startHeld returns a run whose first scenario has passed, whose second waits
// with a clinging subject, and whose third has not begun.
func startHeld(more ...files) *run {
	GinkgoHelper()
	r := prepare(suite(append(more,
		scenario("a-passes", "answer"),
		scenario("b-waits", "cling", held),
		scenario("c-is-next", "answer"),
		files{"out/report.json": greenReport},
	)...), runSuite("--parallel", "1")...).start()
	r.note("kubeconfig")
	r.awaitOutput("a-passes")
	Expect(r.processes()).To(ContainElements(
		ContainSubstring("/kube-apiserver "), ContainSubstring("/etcd "), ContainSubstring("subject cling"), HavePrefix("sleep"),
	))
	return r
}

var _ = Describe("A run that is ended early", func() {
	DescribeTable("writes an incomplete report and leaves nothing",
		func(signal syscall.Signal, wholeGroup bool) {
			r := startHeld()
			target := r.cmd.Process.Pid
			if wholeGroup {
				target = -target
			}
			Expect(syscall.Kill(target, signal)).To(Succeed())
			Expect(r.wait()).To(Equal(2))
			report := r.report()
			Expect(report.Verdict).To(Equal(reports.VerdictIncomplete))
			Expect(results(report)).To(HaveKeyWithValue("a-passes", reports.Pass))
			Expect(results(report)).NotTo(ContainElement(reports.Fail))
			Expect(results(report)).NotTo(HaveKeyWithValue("b-waits", reports.Pass))
			Expect(os.ReadFile(r.path("out/junit.xml"))).To(ContainSubstring(`<error message="The run is incomplete`))
			r.expectNothingLeft()
		},
		Entry("after Ctrl-C", syscall.SIGINT, true),
		Entry("after SIGTERM", syscall.SIGTERM, false),
	)

	It("leaves nothing after SIGKILL, not even an earlier run's report", func() {
		r := startHeld()
		Expect(syscall.Kill(-r.cmd.Process.Pid, syscall.SIGKILL)).To(Succeed())
		r.wait()
		r.expectNothingLeft()
		Expect(r.path("out/report.json")).NotTo(BeAnExistingFile())
	})

	It("blames steps past the limits and a dead control plane, not the subject", func() {
		r := startHeld(
			scenario("a-is-large", "answer", files{"01-large.yaml": strings.Repeat("#\n", 9<<20)}),
			scenario("a-is-deep", "answer", files{"01-deep.yaml": configMap("deep") + "data: " + strings.Repeat("[", 5000) + strings.Repeat("]", 5000)}),
		)
		r.kill("kube-apiserver")
		Expect(r.wait()).To(Equal(2))
		report := r.report()
		for _, name := range []string{"large", "deep"} {
			Expect(named(report, "a-is-"+name)).To(And(HaveField("Result", reports.Error), HaveField("Reason", MatchRegexp(`01-%s.yaml:\d+: .*limit`, name))))
		}
		Expect(named(report, "b-waits")).To(And(HaveField("Result", reports.Error), HaveField("Reason", ContainSubstring("kube-apiserver"))))
		Expect(results(report)).NotTo(ContainElement(reports.Fail))
		r.expectNothingLeft()
	})

	It("blames a full disk, not the subject", func() {
		r := prepare(suite(scenario("a-fills-the-disk", "fill-disk"), scenario("b-is-next", "answer")), runSuite("--parallel", "1")...)
		r.onSmallDisk().start()
		Expect(r.wait()).To(Equal(2))
		report := r.report()
		Expect(named(report, "a-fills-the-disk")).To(And(HaveField("Result", reports.Error), HaveField("Reason", ContainSubstring("no space left"))))
		Expect(results(report)).NotTo(ContainElement(reports.Fail))
		r.expectNothingLeft()
	})
})

const smallDiskMiB = 256

// onSmallDisk mounts a tmpfs over the run's TMPDIR, in namespaces of its own.
func (r *run) onSmallDisk() *run {
	GinkgoHelper()
	mounted := func(command ...string) *exec.Cmd {
		script := fmt.Sprintf(`mount -t tmpfs -o size=%dm small "$TMPDIR" && exec "$@"`, smallDiskMiB)
		cmd := exec.Command("unshare", append([]string{"--map-root-user", "--mount", "sh", "-c", script, "sh"}, command...)...)
		cmd.Dir, cmd.Env, cmd.SysProcAttr = r.cmd.Dir, r.cmd.Env, &syscall.SysProcAttr{Setpgid: true}
		return cmd
	}
	if output, err := mounted("true").CombinedOutput(); err != nil {
		Skip("this needs unshare and user namespaces: " + err.Error() + ": " + string(output))
	}
	r.cmd = mounted(r.cmd.Args...)
	return r
}
