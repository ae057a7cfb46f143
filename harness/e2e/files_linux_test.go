package e2e

import (
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// greenReport begins as reconform's own do.
const greenReport = "{\n  \"apiVersion\": \"reconform.test/v1alpha1\",\n  \"verdict\": \"success\"\n}\n"

var _ = DescribeTable("A file of the user's that is in the way is named, and stays", Label("files"), func(name string, args ...string) {
	r := prepare(files{name: "mine", "out/report.json": greenReport, "cases/a/00-assert.yaml": ""}, args...).withBrokenPlane().start()
	Expect(r.wait()).To(Equal(2))
	Expect(r.output()).To(MatchRegexp("in the way.*: " + strings.TrimSuffix(name, "/01-create.yaml")))
	Expect(os.ReadFile(r.path(name))).To(BeEquivalentTo("mine"))
	Expect(r.path("out/report.json")).NotTo(BeAnExistingFile())
},
	Entry("of check, with a typo", "out/index.html", "check", "--out=out", "--check=updat"),
	Entry("of check's cases", "out/findings/a/01-create.yaml", "check", "--out=out"),
	Entry("of up's cases", "out/findings/a/01-create.yaml", "up", "--out=out", "--project=.", "--perturb=all", "--", "true"),
	Entry("of run", "out/summary.md", "run", "--out=out"),
	Entry("of test", "out/junit.xml", "test", "cases", "--out=out"),
	Entry("of kuttl's report", "kuttl-report.xml", "test", "cases", "--out=out", "--report=xml"),
	Entry("of a merge", "out/badge.svg", "report", "merge", "--out=out", "nowhere"),
)

var _ = It("keeps the secrets of flags out of an operator's failure to start", Label("files"), func() {
	const script = "#!/bin/sh\necho \"cannot use $TOKEN in $MODE $*\" >&2\nexit 1\n"
	r := prepare(files{"deploy/op.yaml": operator("op") + "---\n" + widgetCRD, "op": script},
		"check", "--bin=op", "--no-isolation", "--parallel=1", "--out=out",
		"--env=TOKEN=swordfish", "--env=MODE=panic", "--arg=--password=hunter2")
	Expect(os.Chmod(r.path("op"), 0o755)).To(Succeed())
	Expect(r.start().wait()).To(Equal(2))
	everything := r.output()
	for _, name := range reportFiles {
		everything += string(got(os.ReadFile(r.path("out/" + name))))
	}
	Expect(everything).To(ContainSubstring("cannot use [redacted] in panic"))
	Expect(everything).NotTo(MatchRegexp("swordfish|hunter2"))
})
