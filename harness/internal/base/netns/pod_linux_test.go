package netns

import (
	"io"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/reconform/reconform/harness/internal/base/proc"
)

func TestAPodHasALinkAndTakesItsProcessesAlong(t *testing.T) {
	if err := CanContain(); err != nil {
		t.Skip(err)
	}
	workspace := must(proc.NewWorkspace())
	defer workspace.Close()
	link := &Link{Addresses: []netip.Addr{netip.MustParseAddr("198.18.0.7")}, Attach: func(io.ReadWriter) func() { return func() {} }}
	pod := must(StartPod(workspace, "db-0", Config{Dir: t.TempDir(), Link: link}))
	output, input, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	const script = `setsid sleep 600 & echo >/dev/null && grep -q 198.18.0.7 /proc/net/fib_trie && cat /etc/hostname || echo oops; wait`
	process := must(pod.Start(Command{
		Container: "main", Files: &Files{}, Program: "/in/the/image/sh", Args: []string{"sh", "-c", script},
		Env: []string{"PATH=/usr/bin:/bin"}, Stdio: [3]*os.File{must(os.Open(os.DevNull)), input, input},
	}))
	input.Close()
	line := make([]byte, len("db-0\n"))
	if _, err := io.ReadFull(output, line); string(line) != "db-0\n" {
		t.Errorf("it printed %q (%v)", line, err)
	}
	pod.Close()
	// The daemon has the pipe too, so this returns only when that has ended.
	_, _ = io.Copy(io.Discard, output)
	if code := process.Wait(); code != 137 {
		t.Errorf("it ended with %d", code)
	}
}

func TestAnOrdinaryUserHasPodsToo(t *testing.T) {
	const nobody = 65534
	if os.Geteuid() != 0 {
		t.Skip("the other tests have run as an ordinary user")
	}
	dir := must(os.MkdirTemp("", "reconform-user"))
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "test")
	if out, err := exec.Command("install", "-m755", must(os.Executable()), program).CombinedOutput(); err != nil || os.Chmod(dir, 0o777) != nil {
		t.Fatalf("%v: %s", err, out)
	}
	cmd := exec.Command(program, "-test.run=TestAPodHasALink")
	cmd.Dir, cmd.Env = dir, []string{"PATH=/usr/bin:/bin", "TMPDIR=" + dir}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
}
