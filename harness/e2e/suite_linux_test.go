package e2e

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// patience bounds every wait. It is long, as no spec is a test of speed.
const patience = 4 * time.Minute

// root holds the programs and each run's directory, where any user can reach them.
var root string

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "subject" {
		actAsSubject(os.Args[2:])
	}
	os.Exit(m.Run())
}

func TestBinary(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(patience)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "reconform from outside")
}

var _ = BeforeSuite(func() {
	root = got(os.MkdirTemp("", "reconform e2e "))
	DeferCleanup(os.RemoveAll, root)
	Expect(os.Chmod(root, 0o755)).To(Succeed())

	if built := os.Getenv("RECONFORM_BIN"); built != "" {
		install(built, "reconform")
	} else {
		stdout(exec.Command("go", "build", "-o", program("reconform"), "../cmd/reconform"))
	}
	install(got(os.Executable()), "subject")
	assets := stdout(exec.Command(program("reconform"), "setup"))
	for _, name := range []string{"etcd", "kube-apiserver", "kubectl"} {
		install(filepath.Join(assets, name), name)
	}
})

func program(name string) string { return filepath.Join(root, name) }

func install(from, name string) {
	source := got(os.Open(from))
	defer source.Close()
	target := got(os.OpenFile(program(name), os.O_WRONLY|os.O_CREATE, 0o755))
	got(io.Copy(target, source))
	Expect(target.Close()).To(Succeed())
}

func stdout(cmd *exec.Cmd) string {
	GinkgoHelper()
	cmd.Stderr = GinkgoWriter
	return strings.TrimSpace(string(got(cmd.Output())))
}

func got[T any](v T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return v
}
