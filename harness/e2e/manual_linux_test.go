package e2e

import (
	"os"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// typed runs shell commands in an empty directory, with reconform on the PATH.
func typed(script string) *run {
	r := prepare(nil)
	r.cmd.Path, r.cmd.Args = "/bin/sh", []string{"sh", "-ec", script}
	r.cmd.Env = append(r.cmd.Env, "PATH="+root+":/usr/bin:/bin")
	return r.start()
}

var _ = It("does what the guide's first suite says", func() {
	guide := got(os.ReadFile("../../docs/testing-your-controller.md"))
	m := regexp.MustCompile("(?s)## From nothing.*?```sh\n(.*?)```\\s+That fails, with `(.*?)`").FindStringSubmatch(string(guide))
	Expect(m).NotTo(BeNil())
	script, message := strings.Replace(m[1], "--timeout 2", "--timeout 10", 1), m[2] // For a busy machine.

	failing, mended := typed(script), typed(strings.Replace(script, "readyReplicas: 3", "readyReplicas: 2", 1))
	Expect(failing.wait()).To(Equal(1))
	Expect(failing.output()).To(ContainSubstring(message))
	Expect(mended.wait()).To(Equal(0))
})
