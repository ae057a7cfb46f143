package e2e

import (
	"io/fs"
	"os"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reconform/reconform/reports"
)

var _ = It("runs a scenario of every shipped profile, alone in an empty directory", func() {
	list := prepare(nil, "list").start()
	Expect(list.wait()).To(Equal(0))
	var first []string
	seen := map[string]bool{}
	for _, row := range regexp.MustCompile(`(?m)^(\S+) +(\S+) +core\b`).FindAllStringSubmatch(list.output(), -1) {
		if !seen[row[1]] {
			seen[row[1]] = true
			first = append(first, row[1]+"/"+row[2])
		}
	}
	Expect(len(first)).To(BeNumerically(">=", 5))

	r := prepare(nil, "run", "--out", "out", "--timeout", patience.String(), "--scenario", "^("+strings.Join(first, "|")+")$").start()
	Expect(r.wait()).To(Equal(0))
	report := r.report()
	Expect(report.Scenarios).To(And(HaveLen(len(first)), HaveEach(HaveField("Result", reports.Pass))))
	Expect(report.Profiles).To(HaveEach(HaveField("Verdict", reports.VerdictPartial)), "one scenario does not make a profile a success")
	Expect(fs.Glob(os.DirFS(r.work), "*")).To(ConsistOf("out"))
	r.expectNothingLeft()
})
