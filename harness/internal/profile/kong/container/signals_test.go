//go:build container

package container

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
)

var _ = DescribeTable("A run that is ended early removes its own container, and no other",
	func(ctx SpecContext, signal syscall.Signal) {
		bystander, err := Start(ctx, image, "")
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func(ctx SpecContext) { Expect(bystander.Stop(ctx)).To(Succeed()) })
		before := containers(ctx)

		// The subject starts after Kong, and leaves the scenario waiting.
		dir := GinkgoT().TempDir()
		subject := `{name: idle, command: [sh, -c, 'touch "$STARTED" && exec sleep 3600', '{{ .Kong.URL }}']}`
		Expect(os.WriteFile(filepath.Join(dir, "idle.yaml"), []byte(subject), 0o600)).To(Succeed())
		cmd := exec.Command(os.Getenv("RECONFORM_BIN"), "run", "--subject", "idle.yaml", "--timeout", "10m",
			"--kong", "container", "--kong-image", image, "--scenario", "accepted-consumer-is-programmed")
		cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{Setpgid: true}
		cmd.Env = append(os.Environ(), "STARTED="+filepath.Join(dir, "started"))
		run, err := gexec.Start(cmd, GinkgoWriter, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { run.Kill() })
		Eventually(filepath.Join(dir, "started"), 4*time.Minute).Should(BeAnExistingFile())
		Expect(containers(ctx)).To(Equal(before + 1))

		Expect(syscall.Kill(-cmd.Process.Pid, signal)).To(Succeed())
		Eventually(run, time.Minute).Should(gexec.Exit())
		Eventually(ctx, containers, time.Minute).Should(Equal(before))
		Expect(call(bystander, "GET", "/", "")).To(ContainSubstring(`"database":"off"`))
	},
	Entry("after Ctrl-C", syscall.SIGINT),
	Entry("after SIGTERM", syscall.SIGTERM),
	Entry("after SIGKILL", syscall.SIGKILL),
)
