package e2e

import (
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reconform/reconform/reports"
)

var _ = DescribeTable("The scenarios and the subject file of an earlier release pass", Label("stored"), func(profile, subject string, scenarios int) {
	r := prepare(nil, "run", "--scenarios=scenarios/"+profile, "--subject=subjects/"+subject, "--timeout=1m", "--out=out")
	Expect(os.CopyFS(r.work, os.DirFS("../testdata/b916fcc"))).To(Succeed())
	Expect(r.start().wait()).To(Equal(0), r.output())
	Expect(r.report().Scenarios).To(And(HaveLen(scenarios), HaveEach(HaveField("Result", reports.Pass))))
},
	Entry("with a Controller, a Fault, an Invariant, a Source and a Write", "applyset", "reference-applyset.yaml", 2),
	Entry("with a Kong", "flattened-errors", "reference-ingress.yaml", 1),
)
