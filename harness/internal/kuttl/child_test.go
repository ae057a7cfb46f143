package kuttl

import (
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/sandbox"
)

func TestCommandsInheritTheUsersRuntimeSettings(t *testing.T) {
	g := NewWithT(t)
	t.Setenv("GOMAXPROCS", "7")
	t.Setenv("GOGC", "")
	g.Expect(os.Unsetenv("GOGC")).To(Succeed())
	workspace, err := proc.NewWorkspace()
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(workspace.Close()).To(Succeed()) })
	o := childOptions{scratch: t.TempDir(), host: &sandbox.Host{HostOptions: sandbox.HostOptions{Workspace: workspace}}}
	specFile, err := o.writeSpec()
	g.Expect(err).NotTo(HaveOccurred())

	// Each of these is put back when the test ends.
	t.Chdir(".")
	for _, variable := range slices.Concat(os.Environ(), tuning, []string{Variable + "=" + specFile, workspace.Marker()}) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	g.Expect(enter(specFile)).Error().NotTo(HaveOccurred())
	g.Expect(os.Environ()).To(ContainElements("GOMAXPROCS=7", workspace.Marker()))
	g.Expect(os.Environ()).NotTo(ContainElement(Or(HavePrefix("GOGC="), HavePrefix(Variable+"="))))
}
