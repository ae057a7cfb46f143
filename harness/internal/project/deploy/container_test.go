package deploy

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/reconform/reconform/harness/internal/project"
)

func TestAReadOnlyRootStaysSo(t *testing.T) {
	f := newFixture(t)
	text := strings.Replace(manifests, "        image: op\n", "        image: op\n        securityContext: {readOnlyRootFilesystem: true}\n", 1)
	// This program links envtest, which makes a folder as it starts.
	f.Expect(f.start(f.load(text, "env: {XDG_CACHE_HOME: /unpacked}", project.Options{}))).To(Succeed())
	f.Expect(f.ask("/write?/tmp/scratch")).To(ContainSubstring("read-only file system"))
	f.Expect(f.ask("/write?/unpacked/scratch")).To(Equal("written"))
	f.Expect(f.ask("/write?/dev/termination-log")).To(Equal("written"))
}

func TestAWithheldTokenIsNotMounted(t *testing.T) {
	f := newFixture(t)
	text := strings.Replace(manifests, "kind: ServiceAccount\n", "kind: ServiceAccount\nautomountServiceAccountToken: false\n", 1)
	err := f.start(f.load(text, "args: [--read=/var/run/secrets/kubernetes.io/serviceaccount/token]", project.Options{}))
	f.Expect(err).To(MatchError(ContainSubstring("serviceaccount/token: no such file")))
}

func TestTheApiserverHasItsNames(t *testing.T) {
	f := newFixture(t)
	f.Expect(f.start(f.load(manifests, "args: [$(HOSTNAME), $(KUBERNETES_SERVICE_HOST)]", project.Options{}))).To(Succeed())
	f.Expect(f.ask("/get?https://kubernetes.default.svc/version")).To(ContainSubstring("Unauthorized"))
	// The kubelet knows the Service's variables, and not those of the image and the runtime.
	f.Expect(f.ask("/flags")).To(HaveSuffix("[$(HOSTNAME) 127.0.0.1]"))
	// A name is reported as it was written, without the search domains.
	f.Expect(f.ask("/get?http://vendor.example")).To(ContainSubstring("lookup vendor.example"))
	f.Expect(f.ask("/dial?198.18.0.4:1")).To(ContainSubstring("unreachable"))
	f.Eventually(f.Process.Reaches).WithArguments(time.Time{}).Should(
		ConsistOf(HaveField("Target", "the host vendor.example"), HaveField("Target", "the address 198.18.0.4:1")))
}
