package e2e

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// withBrokenPlane gives the run a control plane that only says that it was started, and why it cannot go on.
func (r *run) withBrokenPlane() *run {
	const script = "#!/bin/sh\n: > \"$" + homeVariable + "/started\"\necho 'cannot open my data' >&2\nexit 1\n"
	for _, name := range []string{"etcd", "kube-apiserver"} {
		Expect(os.WriteFile(filepath.Join(r.home, name), []byte(script), 0o755)).To(Succeed())
	}
	r.cmd.Env = append(r.cmd.Env, "KUBEBUILDER_ASSETS="+r.home)
	return r
}

var _ = DescribeTable("Bad input is exit 2 with the cause, before the control plane starts",
	func(input files, flags []string, cause string) {
		r := prepare(suite(scenario("passes", "answer"), input), runSuite(flags...)...).withBrokenPlane().start()
		Expect(r.wait()).To(Equal(2))
		Expect(string(r.Err.Contents())).To(MatchRegexp(cause))
		Expect(filepath.Join(r.home, "started")).NotTo(BeAnExistingFile())
		r.expectNothingLeft()
	},
	Entry("an unknown profile", nil, []string{"--profile", "shoop"}, `shoop`),
	Entry("an unknown subject", nil, []string{"--subject", "nobody's"}, `nobody's`),
	Entry("an unknown flag", nil, []string{"--shards", "3"}, `--shards`),
	Entry("a mistyped field of the subject", files{"my subject.yaml": subjectFile + "knownFailure: []\n"}, nil, `my subject.yaml:5: .*knownFailure`),
	Entry("a mistyped field of a scenario", files{"my scenarios/shop/passes/scenario.yaml": "\nlevle: core\n"}, nil, `scenario.yaml:2: .*levle`), //nolint:misspell // The typo is the input.
	Entry("a missing binary", nil, []string{"--bin", "./no such program"}, `no such program`),
	Entry("a binary that cannot be run", nil, []string{"--bin", "./my subject.yaml"}, `permission denied`),
	Entry("an --out that is not ours", nil, []string{"--out", "/proc/out"}, `/proc/out`),
	Entry("an --out that is a file", nil, []string{"--out", "my subject.yaml"}, `not a directory`),
	Entry("a missing folder of scenarios", nil, []string{"--scenarios", "elsewhere"}, `elsewhere`),
	Entry("a filter that selects nothing", nil, []string{"--scenario", "nothing"}, `(?i)no scenario`),
	Entry("a filter that is no regular expression", nil, []string{"--scenario", "("}, `--scenario`),
	Entry("a shard counted from 1", nil, []string{"--shard", "3/3"}, `--shard`),
	Entry("a subject file past the size limit", files{"my subject.yaml": subjectFile + strings.Repeat("#\n", 1<<20)}, nil, `my subject.yaml.*limit`),
	Entry("a subject file nested too deeply", files{"my subject.yaml": "name: " + strings.Repeat("[", 20000)}, nil, `my subject.yaml.*depth`),
)

var _ = It("reports a control plane that cannot start, with its own last lines", func() {
	r := prepare(suite(scenario("passes", "answer")), runSuite()...).withBrokenPlane().start()
	Expect(r.wait()).To(Equal(2))
	Expect(filepath.Join(r.home, "started")).To(BeAnExistingFile())
	Expect(r.output()).To(ContainSubstring("cannot open my data"))
	r.expectNothingLeft()
})
