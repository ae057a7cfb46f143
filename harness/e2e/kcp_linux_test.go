package e2e

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reconform/reconform/reports"
)

// withBrokenKcp gives the run a ./kcp that tells its version, but dies when it is started. It prints its users' tokens first.
func (r *run) withBrokenKcp() *run {
	const script = `#!/bin/sh
[ "$1" = --version ] && exec echo 'kcp version v1.34.2+kcp-v0.30.3'
echo "$@" > "$` + homeVariable + `/flags"
cut -d, -f1 tokens.csv | head -n 1 | tr -d '\n' > "$` + homeVariable + `/token"
cat tokens.csv
echo 'no default route' >&2
exit 1
`
	Expect(os.WriteFile(r.path("kcp"), []byte(script), 0o755)).To(Succeed())
	return r
}

var _ = Describe("--kcp", func() {
	const onlyOnKcp = "rejected-claim-stops-the-related-object"

	It("reports a kcp that dies, with its last lines but not its token", func() {
		r := prepare(nil, "run", "--scenario", onlyOnKcp, "--kcp", "./kcp", "--out", "out").withBrokenKcp().start()
		Expect(r.wait()).To(Equal(2))
		report := got(reports.Read(r.path("out/report.json")))
		Expect(report.Versions.Kcp).To(Equal("v0.30.3"))
		Expect(report.Incomplete).To(MatchRegexp(`(?s)kcp died \(exit status 1\).*system:masters.*no default route`))
		Expect(r.output() + report.Incomplete).NotTo(ContainSubstring(r.note("token")))
		Expect(r.note("flags")).To(And(ContainSubstring("--bind-address=127.0.0.1"), ContainSubstring("--etcd-servers=http://127.0.0.1:")))
		r.expectNothingLeft()
	})

	It("is named as the reason for a skip", func() {
		r := prepare(nil, "run", "--scenario", onlyOnKcp, "--out", "out").start()
		Expect(r.wait()).To(Equal(2), "nothing ran")
		report := got(reports.Read(r.path("out/report.json")))
		Expect(report.Versions.Kcp).To(Equal(reports.StandIn))
		Expect(named(report, onlyOnKcp)).To(And(HaveField("Result", reports.Skip), HaveField("Reason", ContainSubstring("real kcp (--kcp)"))))
	})

	DescribeTable("is refused before the control plane starts",
		func(cause string, flags ...string) {
			r := prepare(nil, append([]string{"run"}, flags...)...).withBrokenKcp().withBrokenPlane().start()
			Expect(r.wait()).To(Equal(2))
			Expect(r.output()).To(MatchRegexp(cause))
			Expect(filepath.Join(r.home, "started")).NotTo(BeAnExistingFile())
		},
		Entry("with no such file", `--kcp ./kpc: .*no such file`, "--kcp", "./kpc"),
		Entry("with an empty path", `the path is empty`, "--kcp", ""),
		Entry("for a profile without kcp", `none of the selected scenarios uses kcp`, "--kcp", "./kcp", "--profile", "applyset"),
		Entry("with replays", `only on the stand-in`, "--kcp", "./kcp", "--perturb", "all"),
	)
})
